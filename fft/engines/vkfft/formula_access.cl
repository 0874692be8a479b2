// One formula, for one element, in place of one of VkFFT's loads or stores. A kernel may hold this text twice, so each
// name goes through NAMED. formula_access.cpp defines what is used here and not defined, and undefines it afterwards.
//
// VkFFT is told of a packed array. A position in that is split into coordinates, which every operand's strides turn
// into an address. So the operands may be any views, and only the lengths of the inner axes are part of the text.

#define DECLARE_ELEMENT(n, Type, count, alignment) \
    typedef struct __attribute__((may_alias, aligned(alignment))) { Type parts[count]; } NAMED(Element##n);
EACH_OPERAND(DECLARE_ELEMENT)

// formula_access.cpp writes this, word by word. Offsets and strides are in bytes, and the fastest axis is first.
typedef struct {
    struct { CONSTANT_MEMBERS } scalars;
    struct { lamina_index offset; lamina_index strides[RANK]; } operands[OPERANDS];
} NAMED(Table);

#define constants table.scalars
#define MEMBER(n) member##n
#define MEMBER_OFFSET(n) offsets[n]
#define ORIGIN(n) (memory##n + offsets[n])
#define AT(n, offset) (*(LAMINA_GLOBAL NAMED(Element##n)*)(memory##n + (offset)))
#define FOR_EACH_PART(n) _Pragma("unroll") for (int part = 0; part < RESULT_PARTS; ++part)
#define POINTER_PARAMETER(n) , LAMINA_GLOBAL char* memory##n
#define DECLARE_MEMBER(n, Type, count, alignment) NAMED(Element##n) member##n;
#define LOAD_MEMBER(n) member##n = AT(n, offsets[n]);

// A store gets `value` as its bin, and a load returns its result there. A real number is the `x` of it.
FORMULA_FUNCTION Complex NAMED(at)(Count position, Complex value, const NAMED(Table) table EACH_ARRAY(POINTER_PARAMETER)) {
    const Count lengths[RANK] = {LENGTHS};
    lamina_index offsets[OPERANDS];
#pragma unroll
    for (int operand = 0; operand < OPERANDS; ++operand) offsets[operand] = table.operands[operand].offset;
#pragma unroll
    for (int axis = 0; axis < RANK; ++axis) {
        const lamina_index coordinate = axis == RANK - 1 ? position : position % lengths[axis];
        position /= lengths[axis];
#pragma unroll
        for (int operand = 0; operand < OPERANDS; ++operand) {
            offsets[operand] += coordinate * table.operands[operand].strides[axis];
        }
    }

    EACH_OPERAND(DECLARE_MEMBER)
    EACH_INPUT_ARRAY(LOAD_MEMBER)
#ifdef BIN
    BIN.parts[VALUE_PARTS - 1] = value.y;
    BIN.parts[0] = value.x;
#endif
    BEGIN_ROW
    COMPUTE_ELEMENT
#if IS_STORE
    AT(0, offsets[0]) = member0;
#else
    value.x = member0.parts[0];
    value.y = member0.parts[VALUE_PARTS - 1];
#endif
    return value;
}

#undef constants
