// Strided copies and fills of `word`s, a type that the host defines along with the one kernel that it wants.

#define MOST_LOOPS 17
#define TILE 32

// The starts count bytes, since memory that a caller lent need not begin on a word.
#define SOURCE ((LAMINA_GLOBAL const word*)(source_base + source_start))
#define TARGET ((LAMINA_GLOBAL word*)(target_base + target_start))

// Innermost loop first. Strides count words.
typedef struct {
    lamina_index rank;
    lamina_index length[MOST_LOOPS];
    lamina_index source_stride[MOST_LOOPS];
    lamina_index target_stride[MOST_LOOPS];
} Walk;

// A GPU divides 64-bit numbers several times more slowly than 32-bit ones.
LAMINA_FUNCTION lamina_index quotient(lamina_index number, lamina_index divisor) {
    return ((number | divisor) >> 32) == 0 ? (lamina_index)((lamina_u32)number / (lamina_u32)divisor) : number / divisor;
}

// Adds the offsets of position `rest` in the loops from `first` outwards. A macro, because taking the address of a
// kernel's argument makes every thread copy it.
#define LOCATE(walk, first, rest, from, to)                                                          \
    for (int loop = first; loop < walk.rank; ++loop) {                                               \
        const lamina_index outer = loop + 1 < walk.rank ? quotient(rest, walk.length[loop]) : 0;     \
        const lamina_index position = rest - outer * walk.length[loop];                              \
        from += position * walk.source_stride[loop];                                                 \
        to += position * walk.target_stride[loop];                                                   \
        rest = outer;                                                                                \
    }

#ifdef WANT_strided_copy
LAMINA_KERNEL strided_copy(LAMINA_GLOBAL const char* source_base, lamina_index source_start,
                           LAMINA_GLOBAL char* target_base, lamina_index target_start, lamina_index count, Walk walk) {
    for (lamina_index item = lamina_global_id(0); item < count; item += lamina_blocks(0) * lamina_threads(0)) {
        lamina_index rest = item, from = 0, to = 0;
        LOCATE(walk, 0, rest, from, to)
        TARGET[to] = SOURCE[from];
    }
}
#endif

#ifdef WANT_transposing_copy
// Loop 0 is the fastest in the target and loop 1 in the source. A block has TILE threads along its first axis.
LAMINA_KERNEL transposing_copy(LAMINA_GLOBAL const char* source_base, lamina_index source_start,
                               LAMINA_GLOBAL char* target_base, lamina_index target_start, lamina_index tiles,
                               Walk walk) {
    LAMINA_SHARED word tile[TILE][TILE + 1];
    const lamina_index tiles_0 = (walk.length[0] + TILE - 1) / TILE;
    const lamina_index tiles_1 = (walk.length[1] + TILE - 1) / TILE;
    const lamina_index lane = lamina_thread(0);

    for (lamina_index item = lamina_block(0); item < tiles; item += lamina_blocks(0)) {
        const lamina_index row = quotient(item, tiles_0);
        lamina_index rest = quotient(row, tiles_1);
        const lamina_index first_0 = (item - row * tiles_0) * TILE;
        const lamina_index first_1 = (row - rest * tiles_1) * TILE;
        lamina_index from = first_0 * walk.source_stride[0] + first_1 * walk.source_stride[1];
        lamina_index to = first_0 * walk.target_stride[0] + first_1 * walk.target_stride[1];
        LOCATE(walk, 2, rest, from, to)

        for (lamina_index line = lamina_thread(1); line < TILE; line += lamina_threads(1)) {
            if (first_0 + line < walk.length[0] && first_1 + lane < walk.length[1]) {
                tile[line][lane] = SOURCE[from + line * walk.source_stride[0] + lane * walk.source_stride[1]];
            }
        }
        lamina_barrier();
        for (lamina_index line = lamina_thread(1); line < TILE; line += lamina_threads(1)) {
            if (first_0 + lane < walk.length[0] && first_1 + line < walk.length[1]) {
                TARGET[to + lane * walk.target_stride[0] + line * walk.target_stride[1]] = tile[lane][line];
            }
        }
        lamina_barrier();
    }
}
#endif

#ifdef WANT_strided_fill
typedef struct {
    word words[512 / sizeof(word)];
} Pattern;

// The walk's source is the pattern, repeated without end.
LAMINA_KERNEL strided_fill(Pattern pattern, lamina_index period, LAMINA_GLOBAL char* target_base,
                           lamina_index target_start, lamina_index count, Walk walk) {
    for (lamina_index item = lamina_global_id(0); item < count; item += lamina_blocks(0) * lamina_threads(0)) {
        lamina_index rest = item, from = 0, to = 0;
        LOCATE(walk, 0, rest, from, to)
        TARGET[to] = pattern.words[from - quotient(from, period) * period];
    }
}
#endif
