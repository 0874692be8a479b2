// The element-wise steps of composed transforms. The host defines LAMINA_REAL, LAMINA_PI and LAMINA_MAX_LOOPS.
typedef LAMINA_REAL real;

// Nested loops over two arrays, outermost first, with strides and offsets in bytes. pointwise.cpp has the same layout.
typedef struct {
    lamina_index loop_count;
    lamina_index element_count;
    lamina_index input_offset;
    lamina_index output_offset;
    lamina_index signal_length;
    lamina_index sign;  // of the transform's exponent
    lamina_index lengths[LAMINA_MAX_LOOPS];
    lamina_index input_strides[LAMINA_MAX_LOOPS];
    lamina_index output_strides[LAMINA_MAX_LOOPS];
} Walk;

// Not float2 or double2, because an array of complex numbers need only be aligned as its parts are.
typedef struct {
    real re;
    real im;
} Complex;

typedef struct {
    lamina_index k;          // along the last loop
    lamina_index input_row;  // where k is 0
    lamina_index output;
} Point;

LAMINA_FUNCTION Point locate(const Walk* walk, lamina_index element) {
    Point point = {0, walk->input_offset, walk->output_offset};
    for (lamina_index loop = walk->loop_count - 1; loop >= 0; --loop) {
        // Division is dear, and the outermost loop needs none.
        const lamina_index outer = loop == 0 ? 0 : element / walk->lengths[loop];
        const lamina_index index = element - outer * walk->lengths[loop];
        element = outer;
        point.output += index * walk->output_strides[loop];
        if (loop == walk->loop_count - 1) {
            point.k = index;
        } else {
            point.input_row += index * walk->input_strides[loop];
        }
    }
    return point;
}

LAMINA_FUNCTION Complex make(real re, real im) {
    const Complex value = {re, im};
    return value;
}

LAMINA_FUNCTION Complex times(Complex left, Complex right) {
    return make(left.re * right.re - left.im * right.im, left.re * right.im + left.im * right.re);
}

// magnitude * exp(sign i pi k^2 / n). The angle is reduced to [-pi, pi] in integers, where that is exact.
LAMINA_FUNCTION Complex chirp_at(lamina_index k, lamina_index n, lamina_index sign, real magnitude) {
    const lamina_index residue = (lamina_index)((lamina_u64)k * (lamina_u64)k % (lamina_u64)(2 * n));
    const real angle = LAMINA_PI * ((real)(sign * (residue > n ? residue - 2 * n : residue)) / (real)n);
    return make(magnitude * cos(angle), magnitude * sin(angle));
}

#define PARAMETERS LAMINA_GLOBAL const char *input, LAMINA_GLOBAL char *output, const Walk walk, const real factor
#define FOR_EACH_ELEMENT \
    for (lamina_index at = lamina_global_id(0); at < walk.element_count; at += lamina_blocks(0) * lamina_threads(0))
#define INPUT(point, k) \
    (*(LAMINA_GLOBAL const Complex*)(input + (point).input_row + (k) * walk.input_strides[walk.loop_count - 1]))
#define OUTPUT(point) (*(LAMINA_GLOBAL Complex*)(output + (point).output))

// Multiplies reals by the factor, in place.
LAMINA_KERNEL fft_scale(PARAMETERS) {
    FOR_EACH_ELEMENT { *(LAMINA_GLOBAL real*)(output + locate(&walk, at).output) *= factor; }
}

// The whole spectrum of a real signal, from its first half.
LAMINA_KERNEL fft_mirror(PARAMETERS) {
    FOR_EACH_ELEMENT {
        const Point point = locate(&walk, at);
        const bool is_mirrored = 2 * point.k > walk.signal_length;
        const Complex value = INPUT(point, is_mirrored ? walk.signal_length - point.k : point.k);
        OUTPUT(point) = make(value.re, is_mirrored ? -value.im : value.im);
    }
}

// The input times the chirp and the factor, and zeros past the signal's length.
LAMINA_KERNEL fft_chirp(PARAMETERS) {
    FOR_EACH_ELEMENT {
        const Point point = locate(&walk, at);
        Complex value = make(0, 0);
        if (point.k < walk.signal_length) {
            value = times(INPUT(point, point.k), chirp_at(point.k, walk.signal_length, walk.sign, factor));
        }
        OUTPUT(point) = value;
    }
}

// The conjugate chirp at lags from 1 - n to n - 1, wrapped round one row. It has no input.
LAMINA_KERNEL fft_chirp_filter(PARAMETERS) {
    FOR_EACH_ELEMENT {
        const Point point = locate(&walk, at);
        const lamina_index lag = 2 * point.k < walk.element_count ? point.k : walk.element_count - point.k;
        OUTPUT(point) = lag < walk.signal_length ? chirp_at(lag, walk.signal_length, -walk.sign, factor) : make(0, 0);
    }
}

// Multiplies the output by the input.
LAMINA_KERNEL fft_multiply(PARAMETERS) {
    FOR_EACH_ELEMENT {
        const Point point = locate(&walk, at);
        OUTPUT(point) = times(OUTPUT(point), INPUT(point, point.k));
    }
}
