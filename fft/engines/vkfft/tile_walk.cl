// Comes before each of VkFFT's kernels, in OpenCL C and in CUDA, and moves its two pointers to a tile.

#define WALK_LOOPS 5

// In bytes. Loop 0 is the fastest. Loop k advances once in periods[k] tiles, and adds its step when it does.
typedef struct {
    long first_tile;
    long periods[WALK_LOOPS];
    long input_offset;
    long input_steps[WALK_LOOPS];
    long output_offset;
    long output_steps[WALK_LOOPS];
} TileWalk;

#ifdef __OPENCL_VERSION__
#define WALK_BLOCK get_group_id(2)
#define WALK_MOVED(pointer, bytes) (__global void*)((__global char*)(pointer) + (bytes))
#define WALK_SCALED(value) ((value) * walk_scale)
#else
#define WALK_BLOCK blockIdx.z
#define WALK_MOVED(pointer, bytes) (decltype(pointer))((char*)(pointer) + (bytes))
#define WALK_SCALED(value) walk_scaled((value), walk_scale)

template <class Real>
__device__ Real walk_scaled(Real value, Real scale) {
    return value * scale;
}

template <class Complex, class Real>
__device__ Complex walk_scaled(Complex value, Real scale) {
    value.x *= scale;
    value.y *= scale;
    return value;
}
#endif

// Most launches have one loop, and so divide nothing.
#define WALK_LOOP(loop)                                  \
    if (tile >= walk.periods[loop]) {                    \
        const long turns = tile / walk.periods[loop];    \
        input_bytes += turns * walk.input_steps[loop];   \
        output_bytes += turns * walk.output_steps[loop]; \
    }

#define WALK_TO_TILE                                                          \
    {                                                                         \
        const long tile = walk.first_tile + (long)WALK_BLOCK;                 \
        long input_bytes = walk.input_offset + tile * walk.input_steps[0];    \
        long output_bytes = walk.output_offset + tile * walk.output_steps[0]; \
        if (tile >= walk.periods[1]) {                                        \
            WALK_LOOP(1) WALK_LOOP(2) WALK_LOOP(3) WALK_LOOP(4)               \
        }                                                                     \
        inputs = WALK_MOVED(inputs, input_bytes);                             \
        outputs = WALK_MOVED(outputs, output_bytes);                          \
    }

