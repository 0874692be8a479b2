// What a caller's kernel needs to take lamina's views. It follows the backend's prelude.

typedef struct {
    lamina_index size;  // in elements
    lamina_index rank;
    lamina_index offset;  // in bytes, as are the strides
    lamina_index shape[6];
    lamina_index strides[6];
} lamina_layout;

// Aligned as std::complex is. A float2 needs twice that, which a view does not promise.
typedef struct {
    float re, im;
} lamina_c64;
#ifdef LAMINA_HAS_DOUBLE
typedef struct {
    double re, im;
} lamina_c128;
#endif

LAMINA_FUNCTION lamina_index lamina_flat_offset(lamina_layout layout, lamina_index position) {
    lamina_index offset = position * layout.strides[0];
    if (layout.rank > 1) {
        offset = 0;
        for (int axis = 5; axis >= 0; --axis) {
            if (axis >= layout.rank) continue;
            offset += position % layout.shape[axis] * layout.strides[axis];
            position /= layout.shape[axis];
        }
    }
    return offset;
}

#define LAMINA_VIEW(name) LAMINA_GLOBAL char* name##_memory, lamina_layout name
#define LAMINA_BYTES_IN(T, name, bytes) (*(LAMINA_GLOBAL T*)(name##_memory + name.offset + (bytes)))
#define LAMINA_AT(T, name, position) LAMINA_BYTES_IN(T, name, lamina_flat_offset(name, position))
#define LAMINA_AT2(T, name, i, j) LAMINA_BYTES_IN(T, name, (i) * name.strides[0] + (j) * name.strides[1])
#define LAMINA_AT3(T, name, i, j, k) \
    LAMINA_BYTES_IN(T, name, (i) * name.strides[0] + (j) * name.strides[1] + (k) * name.strides[2])

// So that a compiler's log counts the caller's own lines.
#line 1
