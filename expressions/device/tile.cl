// What the kernels of expressions share: their arguments, and finding a tile. tiling.hpp describes tiles, and
// source.cpp writes the macros and types that are used here and not defined.

typedef struct {
    lamina_index offset;  // this and the strides are in bytes
    lamina_index x_stride;
    lamina_index y_stride;
    lamina_index outer_strides[OUTER_AXES];
} Walk;

typedef struct {
    lamina_index length;
    lamina_index span;
    lamina_index tiles;
    lamina_index lane_bits;  // a tile has 2^lane_bits lanes along this axis
    lamina_index is_reduced;
} Side;

// launch.cpp writes this, word by word.
typedef struct {
    Side x;
    Side y;
    lamina_index tile_count;
    lamina_index outer_lengths[OUTER_AXES];
    Walk operands[OPERANDS];
    SCALAR_MEMBERS
} Table;

#if TABLE_IS_IN_MEMORY
#define PARAMETERS LAMINA_GLOBAL const Table* stored_table, LAMINA_GLOBAL char* output INPUT_PARAMETERS
#define FIND_TABLE const Table table = *stored_table
#else
#define PARAMETERS const Table table, LAMINA_GLOBAL char* output INPUT_PARAMETERS
#define FIND_TABLE
#endif

typedef struct {
    int columns;  // both are 0 for the threads past the last tile
    int rows;
    lamina_index corners[OPERANDS];
} Tile;

// A thread divides only here, once for all its elements, and Count has 32 bits unless there are 2^32 tiles.
LAMINA_FUNCTION Tile tile_at(const Table* table, lamina_index number) {
    Count rest = (Count)number;
    const lamina_index across = rest % (Count)table->x.tiles;
    rest /= (Count)table->x.tiles;
    const lamina_index down = rest % (Count)table->y.tiles;
    rest /= (Count)table->y.tiles;
    const lamina_index x = across * table->x.span;
    const lamina_index y = down * table->y.span;

    Tile tile;
    const int exists = number < table->tile_count;
    tile.columns = exists ? (int)(table->x.length - x < table->x.span ? table->x.length - x : table->x.span) : 0;
    tile.rows = exists ? (int)(table->y.length - y < table->y.span ? table->y.length - y : table->y.span) : 0;
#pragma unroll
    for (int operand = 0; operand < OPERANDS; ++operand) {
        tile.corners[operand] = table->operands[operand].offset +
                                (operand == 0 && table->x.is_reduced ? across : x) * table->operands[operand].x_stride +
                                (operand == 0 && table->y.is_reduced ? down : y) * table->operands[operand].y_stride;
    }
#pragma unroll
    for (int axis = 0; axis < OUTER_AXES; ++axis) {
        const lamina_index place = axis == OUTER_AXES - 1 ? rest : rest % (Count)table->outer_lengths[axis];
        rest /= (Count)table->outer_lengths[axis];
#pragma unroll
        for (int operand = 0; operand < OPERANDS; ++operand) {
            tile.corners[operand] += place * table->operands[operand].outer_strides[axis];
        }
    }
    return tile;
}

// A CPU gives a whole tile to one thread, whose loops its compiler vectorises. On a GPU, neighbouring threads take
// neighbouring elements, and a block takes as many tiles as it has threads for.
#if IS_CPU
#define X_LANES 1
#define Y_LANES 1
#define LANE 0
#define TILE_NUMBER lamina_block(0)
#else
#define X_LANES (1 << table.x.lane_bits)
#define Y_LANES (1 << table.y.lane_bits)
#define LANE ((int)lamina_thread(0) & (X_LANES * Y_LANES - 1))
#define TILE_NUMBER (lamina_global_id(0) >> (table.x.lane_bits + table.y.lane_bits))
#endif
#define X_LANE (LANE & (X_LANES - 1))
#define Y_LANE (LANE >> table.x.lane_bits)

// An output may be one of the inputs, which the compiler would take for a dependence between elements.
#if IS_CPU && defined(__clang__)
#define INDEPENDENT_ELEMENTS _Pragma("clang loop vectorize(assume_safety)")
#else
#define INDEPENDENT_ELEMENTS
#endif

LAMINA_FUNCTION void store(LAMINA_GLOBAL char* target, Result first, Result last) {
#ifdef OUTPUT_PAIR
    OUTPUT_PAIR pair;
    pair.x = first;
    pair.y = last;
    *(LAMINA_GLOBAL OUTPUT_PAIR*)target = pair;
#else
    ((LAMINA_GLOBAL Stored*)target)[0] = (Stored)first;
    if (PARTS == 2) ((LAMINA_GLOBAL Stored*)target)[1] = (Stored)last;
#endif
}
