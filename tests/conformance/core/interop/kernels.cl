// Kernels as a user would write them: one source for OpenCL and CUDA.

typedef struct {
    float gain;
    lamina_i32 bias;
} Calibration;

LAMINA_KERNEL calibrate(LAMINA_VIEW(in), LAMINA_VIEW(out), Calibration calibration, lamina_index extra) {
    const lamina_index i = lamina_global_id(0);
    if (i < out.size) LAMINA_AT(float, out, i) = LAMINA_AT(float, in, i) * calibration.gain + calibration.bias + extra;
}

// A block for each row.
LAMINA_KERNEL reverse_rows(LAMINA_VIEW(rows) LAMINA_DYNAMIC_SHARED_PARAMETER) {
    LAMINA_DYNAMIC_SHARED(lamina_c64, row);
    row[lamina_thread(0)] = LAMINA_AT2(lamina_c64, rows, lamina_block(1), lamina_thread(0));
    lamina_barrier();
    LAMINA_AT2(lamina_c64, rows, lamina_block(1), lamina_thread(0)) = row[lamina_threads(0) - 1 - lamina_thread(0)];
}

LAMINA_KERNEL number(LAMINA_GLOBAL float* out, float first) { out[lamina_global_id(0)] = first + lamina_global_id(0); }

LAMINA_KERNEL add_to(LAMINA_VIEW(sums), LAMINA_GLOBAL const float* terms) { LAMINA_AT(float, sums, 0) += terms[0]; }

LAMINA_KERNEL tally(LAMINA_GLOBAL float* total, LAMINA_GLOBAL lamina_u32* count) {
    lamina_atomic_add_f32(total, (float)lamina_atomic_add_u32(count, 1));
}
