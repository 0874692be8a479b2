// Follows tile_walk.cl in a kernel with formulas, and turns an index of VkFFT's into a position in the packed array.
// Real is defined before it.

#ifdef __OPENCL_VERSION__
#define FORMULA_FUNCTION static inline __attribute__((always_inline))
#else
#define FORMULA_FUNCTION static __device__ __forceinline__
#endif

FORMULA_FUNCTION Complex walk_complex(Real x, Real y) {
    Complex value;
    value.x = x;
    value.y = y;
    return value;
}

#define WALK_POSITION(bytes, Type, index) ((lamina_u64)(bytes) / sizeof(Type) + (index))
#define WALK_LOADED(Type, index) FORMULA_LOAD(WALK_POSITION(walk_input_bytes, Type, index), walk_complex(0, 0))
#define WALK_STORED(Type, index, value) FORMULA_STORE(WALK_POSITION(walk_output_bytes, Type, index), value)

// VkFFT moves a long real row in pairs, as if it were complex.
#define WALK_READ_COMPLEX(index) WALK_LOADED(Complex, index)
#define WALK_READ_REAL(index) WALK_LOADED(Real, index).x
#define WALK_READ_PAIR(index) walk_complex(WALK_READ_REAL(2 * (index)), WALK_READ_REAL(2 * (index) + 1))

#define WALK_WRITE_COMPLEX(index, value) WALK_STORED(Complex, index, value)
#define WALK_WRITE_REAL(index, value) WALK_STORED(Real, index, walk_complex(value, 0))
#define WALK_WRITE_PAIR(index, value) \
    (WALK_WRITE_REAL(2 * (index), (value).x), WALK_WRITE_REAL(2 * (index) + 1, (value).y))
