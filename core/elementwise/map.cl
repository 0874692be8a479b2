// Sets each element of the output from the same element of the inputs. Its user defines COMPUTE_ELEMENT, which sets
// MEMBER(0); CONSTANT_MEMBERS; and if anything is the same along a row, BEGIN_ROW.

typedef struct {
    CONSTANT_MEMBERS
} Constants;

TILED_KERNEL {
    BEGIN_TILE
    FOR_EACH_ROW {
#ifdef BEGIN_ROW
        BEGIN_ROW
#endif
// The output may be one of the inputs, which the compiler would take for a dependence between elements. Given this
// hint, the compiler of Intel's CPU runtime (2026.2) crashes on some loops that call hypot or another such function.
#if IS_CPU && defined(__clang__) && !defined(__INTEL_LLVM_COMPILER)
#pragma clang loop vectorize(assume_safety)
#endif
        FOR_EACH_GROUP {
            LOAD_GROUPS
            FOR_EACH_MEMBER { COMPUTE_ELEMENT }
            STORE_GROUP
        }
    }
}
