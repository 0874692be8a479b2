// OpenCL's half of the definitions that let one kernel source serve every backend.
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define LAMINA_HAS_DOUBLE 1
#endif

#define LAMINA_KERNEL __kernel void
#define LAMINA_FUNCTION static inline
#define LAMINA_GLOBAL __global
#define LAMINA_LOCAL __local
#define LAMINA_SHARED __local
#define LAMINA_DYNAMIC_SHARED_PARAMETER , __local float4* lamina_dynamic_shared
#define LAMINA_DYNAMIC_SHARED(T, name) __local T* name = (__local T*)lamina_dynamic_shared

typedef char lamina_i8;
typedef uchar lamina_u8;
typedef short lamina_i16;
typedef ushort lamina_u16;
typedef int lamina_i32;
typedef uint lamina_u32;
typedef long lamina_i64;
typedef ulong lamina_u64;
typedef long lamina_index;

#define lamina_thread(axis) ((lamina_index)get_local_id(axis))
#define lamina_block(axis) ((lamina_index)get_group_id(axis))
#define lamina_threads(axis) ((lamina_index)get_local_size(axis))
#define lamina_blocks(axis) ((lamina_index)get_num_groups(axis))
#define lamina_global_id(axis) ((lamina_index)get_global_id(axis))
#define lamina_barrier() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

#define make_float2(x, y) ((float2)((x), (y)))
#define make_double2(x, y) ((double2)((x), (y)))

#define lamina_bits_of_float(value) as_int(value)
#define lamina_float_of_bits(bits) as_float(bits)

// Half precision, held as its bits. These give what lamina/detail/half.hpp does, for NaN too, and need no extension.
LAMINA_FUNCTION float lamina_from_float16(lamina_u16 bits) {
    const float value = vload_half(0, (const __private half*)&bits);
    return (bits & 0x7FFF) > 0x7C00 ? lamina_float_of_bits(0x7FFFFFFF) : value;
}
LAMINA_FUNCTION lamina_u16 lamina_to_float16(float value) {
    lamina_u16 bits;
    vstore_half_rte(value, 0, (__private half*)&bits);
    return value != value ? (lamina_u16)0x7FFF : bits;
}
LAMINA_FUNCTION float lamina_from_bfloat16(lamina_u16 bits) { return lamina_float_of_bits((lamina_i32)((lamina_u32)bits << 16)); }
LAMINA_FUNCTION lamina_u16 lamina_to_bfloat16(float value) {
    const lamina_u32 bits = (lamina_u32)lamina_bits_of_float(value);
    return (lamina_u16)((bits & 0x7FFFFFFFU) > 0x7F800000U ? 0x7FFFU : (bits + 0x7FFFU + (bits >> 16 & 1U)) >> 16);
}

// Atomic operations on global memory. Each gives the value that was there. OpenCL adds only integers, so a real sum is
// tried again until no other thread has come between.
#define lamina_atomic_add_i32(pointer, value) atomic_add(pointer, (lamina_i32)(value))
#define lamina_atomic_add_u32(pointer, value) atomic_add(pointer, (lamina_u32)(value))
#define lamina_atomic_exchange_i32(pointer, value) atomic_xchg(pointer, (lamina_i32)(value))
#define LAMINA_DEFINE_REAL_ATOMIC_ADD(name, Real, Bits, compare_exchange)                             \
    LAMINA_FUNCTION Real name(volatile __global Real* pointer, Real value) {                          \
        for (Bits expected = 0;;) {                                                                   \
            const Bits sum = as_##Bits(as_##Real(expected) + value);                                  \
            const Bits found = compare_exchange((volatile __global Bits*)pointer, expected, sum);     \
            if (found == expected) return as_##Real(found);                                           \
            expected = found;                                                                         \
        }                                                                                             \
    }
LAMINA_DEFINE_REAL_ATOMIC_ADD(lamina_atomic_add_f32, float, uint, atomic_cmpxchg)
#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define lamina_atomic_add_i64(pointer, value) atom_add(pointer, (lamina_i64)(value))
#define lamina_atomic_add_u64(pointer, value) atom_add(pointer, (lamina_u64)(value))
#ifdef LAMINA_HAS_DOUBLE
LAMINA_DEFINE_REAL_ATOMIC_ADD(lamina_atomic_add_f64, double, ulong, atom_cmpxchg)
#endif
#else
// So that the compiler's log names the cause.
#define lamina_atomic_add_i64(pointer, value) this_device_lacks_cl_khr_int64_base_atomics
#define lamina_atomic_add_u64(pointer, value) this_device_lacks_cl_khr_int64_base_atomics
#define lamina_atomic_add_f64(pointer, value) this_device_lacks_cl_khr_int64_base_atomics
#endif
