// What every element-wise kernel is written with. tiling.hpp describes tiles, and kernel_builder.cpp defines the
// macros that are used here and not defined. A body declares its type Constants, of members that are no more than
// 8-byte aligned, and then its kernel:
//
//     TILED_KERNEL {
//         BEGIN_TILE
//         FOR_EACH_ROW FOR_EACH_COLUMN ELEMENT(0, x).parts[0] = constants.factor * ELEMENT(1, x).parts[0];
//     }
//
// Operand 0 is the output. Operand n has the types Part<n> and Element<n>.

typedef struct {
    lamina_index offset;  // this and the strides are in bytes
    lamina_index x_stride;
    lamina_index y_stride;
    lamina_index outer_strides[OUTER_AXES];
} Operand;

typedef struct {
    lamina_index length;
    lamina_index span;
    lamina_index tiles;
    lamina_index lane_bits;  // a tile has 2^lane_bits lanes along this axis
    lamina_index is_reduced;
} TiledAxis;

// kernel_builder.cpp writes this, word by word.
typedef struct {
    TiledAxis x;
    TiledAxis y;
    lamina_index group;  // 1 or GROUP
    lamina_index tile_count;
    lamina_index outer_lengths[OUTER_AXES];
    Operand operands[OPERANDS];
} Table;

typedef struct {
    int columns;  // both are 0 for the threads past the last tile
    int rows;
    lamina_index start[2 + OUTER_AXES];  // the index of its first element along x, y and each outer axis
    lamina_index corners[OPERANDS];
} Tile;

// A GPU divides 64-bit numbers several times more slowly than 32-bit ones.
LAMINA_FUNCTION lamina_index quotient(lamina_index number, lamina_index divisor) {
    return ((number | divisor) >> 32) == 0 ? (lamina_index)((lamina_u32)number / (lamina_u32)divisor) : number / divisor;
}

// A thread finds its tile once for all its elements. Count has 32 bits unless there are 2^32 tiles.
LAMINA_FUNCTION Tile tile_at(const Table* table, lamina_index number) {
    Count rest = (Count)number;
    const lamina_index across = rest % (Count)table->x.tiles;
    rest /= (Count)table->x.tiles;
    const lamina_index down = rest % (Count)table->y.tiles;
    rest /= (Count)table->y.tiles;

    Tile tile;
    const lamina_index x = tile.start[0] = across * table->x.span;
    const lamina_index y = tile.start[1] = down * table->y.span;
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
        tile.start[2 + axis] = axis == OUTER_AXES - 1 ? rest : rest % (Count)table->outer_lengths[axis];
        rest /= (Count)table->outer_lengths[axis];
#pragma unroll
        for (int operand = 0; operand < OPERANDS; ++operand) {
            tile.corners[operand] += tile.start[2 + axis] * table->operands[operand].outer_strides[axis];
        }
    }
    return tile;
}

// Each operand's types, and its step along x in elements if that is part of the text.
#define ANY_STEP 2
#define DECLARE_OPERAND(n, Type, count, alignment, step)                                                         \
    enum { PARTS##n = count, STEP##n = step };                                                                   \
    typedef Type Part##n;                                                                                        \
    typedef struct __attribute__((may_alias, aligned(alignment))) { Type parts[count]; } Element##n;             \
    typedef struct __attribute__((may_alias, aligned(GROUP > 1 ? GROUP * count * sizeof(Type) : alignment))) {   \
        Element##n members[GROUP];                                                                               \
    } Group##n;
EACH_OPERAND(DECLARE_OPERAND)

#define POINTER_PARAMETER(n, Type, count, alignment, step) , LAMINA_GLOBAL char* memory##n
#if ARGUMENTS_ARE_IN_MEMORY
#define ARGUMENTS_PARAMETER LAMINA_GLOBAL const Arguments* stored
#define BEGIN_TILE const Arguments arguments = *stored; const Tile tile = tile_at(&table, TILE_NUMBER);
#else
#define ARGUMENTS_PARAMETER const Arguments arguments
#define BEGIN_TILE const Tile tile = tile_at(&table, TILE_NUMBER);
#endif
#define TILED_KERNEL                                                        \
    typedef struct { Constants of_body; Table of_tiling; } Arguments;       \
    LAMINA_KERNEL KERNEL_NAME(ARGUMENTS_PARAMETER EACH_OPERAND(POINTER_PARAMETER))
#define constants arguments.of_body
#define table arguments.of_tiling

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

#define UNROLLED _Pragma("unroll")
#define FOR_EACH_ROW for (int y = Y_LANE; y < tile.rows; y += Y_LANES)
#define FOR_EACH_COLUMN for (int x = X_LANE; x < tile.columns; x += X_LANES)
#define FOR_EACH_PART(n) UNROLLED for (int part = 0; part < PARTS##n; ++part)

// Within row y of the tile: where a column of operand n is, and its element. COORDINATE is for any axis but x.
#define X_STRIDE(n) (STEP##n == ANY_STEP ? table.operands[n].x_stride : STEP##n * (lamina_index)sizeof(Element##n))
#define OFFSET(n, column) (tile.corners[n] + y * table.operands[n].y_stride + (column) * X_STRIDE(n))
#define AT(n, offset) (*(LAMINA_GLOBAL Element##n*)(memory##n + (offset)))
#define ELEMENT(n, column) AT(n, OFFSET(n, column))
#define COORDINATE(axis) (tile.start[axis] + ((axis) == 1 ? y : 0))
// For an operand that the pass stands still in: its first byte. For one with no memory: the member's offset.
#define ORIGIN(n) (memory##n + tile.corners[n])
#define MEMBER_OFFSET(n) OFFSET(n, COLUMN)

// Rows in groups of neighbours. Within FOR_EACH_GROUP, LOAD_GROUPS comes first and STORE_GROUP last, and between them
// FOR_EACH_MEMBER visits each element as MEMBER(n). A group that is whole, dense and aligned moves in one access.
#if GROUP == 1
#define FOR_EACH_GROUP FOR_EACH_COLUMN
#define LOAD_GROUPS
#define FOR_EACH_MEMBER
#define MEMBER(n) ELEMENT(n, x)
#define COLUMN x
#define STORE_GROUP
#else
#define FOR_EACH_GROUP for (int x = X_LANE * (int)table.group; x < tile.columns; x += X_LANES * (int)table.group)
#define FOR_EACH_MEMBER UNROLLED for (int member = 0; member < GROUP; ++member) if (member < members)
#define MEMBER(n) group##n.members[member]
#define COLUMN (x + member)
#define WHOLE_GROUP(n) (*(LAMINA_GLOBAL Group##n*)&ELEMENT(n, x))
#define IS_ONE_ACCESS(n) \
    (members == GROUP && X_STRIDE(n) == sizeof(Element##n) && (size_t)&ELEMENT(n, x) % sizeof(Group##n) == 0)
#define LOAD_GROUP(n)                                                                     \
    Group##n group##n;                                                                    \
    if (n > 0 && IS_ONE_ACCESS(n)) group##n = WHOLE_GROUP(n);                             \
    else if (n > 0) FOR_EACH_MEMBER group##n.members[member] = ELEMENT(n, COLUMN);
#define LOAD_GROUPS \
    const int members = tile.columns - x < (int)table.group ? tile.columns - x : (int)table.group; \
    EACH_LOADED_OPERAND(LOAD_GROUP)
#define STORE_GROUP \
    if (IS_ONE_ACCESS(0)) WHOLE_GROUP(0) = group0; else FOR_EACH_MEMBER ELEMENT(0, COLUMN) = MEMBER(0);
#endif
