// Makes a half spectrum Hermitian in place, leaving what a complex-to-real transform should give unchanged.
//
// Only the planes at frequency 0 and, for an even length, n / 2 of the halved axis hold both a value and its mirror
// image. Each such pair becomes its mean. NumPy's transform drops just the part that this removes.

// Strides are in bytes. The mirror image is taken along rows and columns.
struct Planes {
    lamina_index batch, batch_stride;
    lamina_index planes, plane_stride;
    lamina_index rows, row_stride;
    lamina_index columns, column_stride;
};

template <class Complex>
LAMINA_FUNCTION void symmetrise(char* spectrum, Planes shape) {
    const lamina_index count = shape.batch * shape.planes * shape.rows * shape.columns;
    for (lamina_index i = lamina_global_id(0); i < count; i += lamina_blocks(0) * lamina_threads(0)) {
        const lamina_index column = i % shape.columns;
        const lamina_index row = i / shape.columns % shape.rows;
        const lamina_index plane = i / shape.columns / shape.rows;
        char* first = spectrum + plane / shape.planes * shape.batch_stride + plane % shape.planes * shape.plane_stride;
        Complex* value = (Complex*)(first + row * shape.row_stride + column * shape.column_stride);
        Complex* mirror = (Complex*)(first + (shape.rows - row) % shape.rows * shape.row_stride +
                                     (shape.columns - column) % shape.columns * shape.column_stride);
        if (value == mirror) {
            value->y = 0;
        } else if (value < mirror) {
            const Complex mean = {value->x / 2 + mirror->x / 2, value->y / 2 - mirror->y / 2};
            *value = mean;
            *mirror = {mean.x, -mean.y};
        }
    }
}

LAMINA_KERNEL symmetrise_f32(char* spectrum, Planes shape) { symmetrise<float2>(spectrum, shape); }
LAMINA_KERNEL symmetrise_f64(char* spectrum, Planes shape) { symmetrise<double2>(spectrum, shape); }
