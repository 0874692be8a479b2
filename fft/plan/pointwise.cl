// The element-wise steps of composed transforms, of which the host picks one. It follows tile.cl.

typedef struct {
    Part0 factor;
    Part0 sign;  // of the transform's exponent
    lamina_index signal_length;
} Constants;

#ifdef WANT_scale
// Multiplies real or complex numbers by the factor.
TILED_KERNEL {
    BEGIN_TILE
    FOR_EACH_ROW FOR_EACH_GROUP {
        LOAD_GROUPS
        FOR_EACH_MEMBER FOR_EACH_PART(0) MEMBER(0).parts[part] = MEMBER(1).parts[part] * constants.factor;
        STORE_GROUP
    }
}
#else

typedef Element0 Complex;
#define RE parts[0]
#define IM parts[1]

LAMINA_FUNCTION Complex make(Part0 re, Part0 im) {
    const Complex value = {{re, im}};
    return value;
}

LAMINA_FUNCTION Complex times(Complex left, Complex right) {
    return make(left.RE * right.RE - left.IM * right.IM, left.RE * right.IM + left.IM * right.RE);
}

// magnitude * exp(sign i pi k^2 / n). The angle is reduced to [-pi, pi] in integers, where that is exact.
LAMINA_FUNCTION Complex chirp_at(lamina_index k, lamina_index n, Part0 sign, Part0 magnitude) {
    const lamina_index residue = (lamina_index)((lamina_u64)k * (lamina_u64)k % (lamina_u64)(2 * n));
    const Part0 angle = sign * PI * ((Part0)(residue > n ? residue - 2 * n : residue) / (Part0)n);
    return make(magnitude * cos(angle), magnitude * sin(angle));
}

// Element k of the input's row.
#define INPUT(k) make(ELEMENT(1, (k) - tile.start[0]).RE, ELEMENT(1, (k) - tile.start[0]).IM)

TILED_KERNEL {
    BEGIN_TILE
    const lamina_index n = constants.signal_length;
    FOR_EACH_ROW FOR_EACH_COLUMN {
        const lamina_index k = tile.start[0] + x;
#if defined(WANT_symmetrise)
        // Makes a plane Hermitian in place: each value and its mirror image become their mean. NumPy's inverse real
        // transform drops just the part that this removes.
        const lamina_index row = COORDINATE(1);
        const lamina_index to_mirror = (k == 0 ? 0 : table.x.length - 2 * k) * table.operands[0].x_stride +
                                       (row == 0 ? 0 : table.y.length - 2 * row) * table.operands[0].y_stride;
        if (to_mirror < 0) continue;
        const Complex value = ELEMENT(0, x), mirror = AT(0, OFFSET(0, x) + to_mirror);
        const Complex mean = make(value.RE / 2 + mirror.RE / 2, value.IM / 2 - mirror.IM / 2);
        AT(0, OFFSET(0, x) + to_mirror) = make(mean.RE, -mean.IM);
        ELEMENT(0, x) = to_mirror == 0 ? make(value.RE, 0) : mean;
#elif defined(WANT_mirror)
        // The whole spectrum of a real signal, from its first half.
        const Complex value = INPUT(2 * k > n ? n - k : k);
        ELEMENT(0, x) = make(value.RE, 2 * k > n ? -value.IM : value.IM);
#elif defined(WANT_chirp)
        // The input times the chirp and the factor, and zeros past the signal's length.
        ELEMENT(0, x) = k < n ? times(INPUT(k), chirp_at(k, n, constants.sign, constants.factor)) : make(0, 0);
#elif defined(WANT_chirp_filter)
        // The conjugate chirp at lags from 1 - n to n - 1, wrapped round one row. It has no input.
        const lamina_index lag = 2 * k < table.x.length ? k : table.x.length - k;
        ELEMENT(0, x) = lag < n ? chirp_at(lag, n, -constants.sign, constants.factor) : make(0, 0);
#else
        ELEMENT(0, x) = times(ELEMENT(0, x), INPUT(k));
#endif
    }
}
#endif
