// Comes before each of VkFFT's kernels, in OpenCL C and in CUDA. VkFFT wrote the kernel for one tile, on a grid of
// WALK_BLOCKS_X by WALK_BLOCKS_Y blocks. It is launched on one long row of blocks, which holds that grid once for each
// tile, so these macros give it back the block numbers that it expects, and move its two pointers to its tile.

#define WALK_LOOPS 5

// In bytes. Loop 0 is the fastest. Loop k advances once in periods[k] tiles, and adds its step when it does.
typedef struct {
    long first_tile;
    long periods[WALK_LOOPS];
    long input_offset;
    long input_steps[WALK_LOOPS];
    long output_offset;
    long output_steps[WALK_LOOPS];
    // If WALK_INPUT_PERIOD is defined, the last of each `row_tiles` tiles is partial. An element exists there only if its
    // offset in the tile, modulo the period, is below the end.
    long row_tiles;
    long input_end;
    long output_end;
} TileWalk;

#define WALK_BLOCK_ALONG(axis) \
    ((axis) == 0 ? walk_block() % WALK_BLOCKS_X : (axis) == 1 ? walk_block() / WALK_BLOCKS_X % WALK_BLOCKS_Y : 0)

#ifdef __OPENCL_VERSION__
static inline uint walk_block(void) { return (uint)get_group_id(0); }
#define get_group_id(axis) ((size_t)WALK_BLOCK_ALONG(axis))
#define get_global_id(axis) (get_group_id(axis) * get_local_size(axis) + get_local_id(axis))
#define WALK_MOVED(pointer, bytes) (__global void*)((__global char*)(pointer) + (bytes))
#define WALK_SCALED(value) ((value) * walk_scale)
#define WALK_ZERO 0
#else
__device__ inline unsigned walk_block() { return blockIdx.x; }
#define blockIdx make_uint3(WALK_BLOCK_ALONG(0), WALK_BLOCK_ALONG(1), 0)
#define WALK_MOVED(pointer, bytes) (decltype(pointer))((char*)(pointer) + (bytes))
#define WALK_SCALED(value) walk_scaled((value), walk_scale)
#define WALK_ZERO walk_zero(inputs)

template <class Element>
__device__ Element walk_zero(const Element*) {
    return {};
}

template <class Real>
__device__ Real walk_scaled(Real value, Real scale) {
    return value * scale;
}

template <class Complex, class Real>
__device__ Complex walk_scaled(Complex value, Real scale) {
    return {value.x * scale, value.y * scale};
}
#endif

#define WALK_EXISTS(pointer, index, period, end) (walk_is_whole || (long)(index) * sizeof(*pointer) % (period) < (end))
#define WALK_READ(index) inputs[index]
#define WALK_LOAD(index) (WALK_EXISTS(inputs, index, WALK_INPUT_PERIOD, walk.input_end) ? WALK_READ(index) : WALK_ZERO)
#define WALK_STORES(index) WALK_EXISTS(outputs, index, WALK_OUTPUT_PERIOD, walk.output_end)

// Most launches have one loop, and so divide nothing.
#define WALK_LOOP(loop)                                       \
    if (walk_tile >= walk.periods[loop]) {                    \
        const long turns = walk_tile / walk.periods[loop];    \
        walk_input_bytes += turns * walk.input_steps[loop];   \
        walk_output_bytes += turns * walk.output_steps[loop]; \
    }

#define WALK_TO_TILE                                                                                 \
    const long walk_tile = walk.first_tile + (long)(walk_block() / (WALK_BLOCKS_X * WALK_BLOCKS_Y)); \
    long walk_input_bytes = walk.input_offset + walk_tile * walk.input_steps[0];                     \
    long walk_output_bytes = walk.output_offset + walk_tile * walk.output_steps[0];                  \
    if (walk_tile >= walk.periods[1]) {                                                              \
        WALK_LOOP(1) WALK_LOOP(2) WALK_LOOP(3) WALK_LOOP(4)                                          \
    }                                                                                                \
    inputs = WALK_MOVED(inputs, walk_input_bytes);                                                   \
    outputs = WALK_MOVED(outputs, walk_output_bytes);
#define WALK_FIND_PARTIAL const int walk_is_whole = (walk_tile + 1) % walk.row_tiles != 0;
