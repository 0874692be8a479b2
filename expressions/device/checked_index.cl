// The check of an index, for a program that has one. `report` is the queue's BadIndex.
#ifndef HAS_CHECKED_INDEX
#define HAS_CHECKED_INDEX
LAMINA_FUNCTION lamina_index checked_index(lamina_index index, lamina_index extent, lamina_index if_bad,
                                           int is_unsigned, LAMINA_GLOBAL char* report) {
    const lamina_index from_start = index < 0 && !is_unsigned ? index + extent : index;
    if ((lamina_u64)from_start < (lamina_u64)extent) return from_start;
    if (lamina_atomic_exchange_i32((LAMINA_GLOBAL lamina_i32*)report, 1) == 0) {
        ((LAMINA_GLOBAL lamina_i32*)report)[1] = is_unsigned;
        ((LAMINA_GLOBAL lamina_index*)report)[1] = index;
        ((LAMINA_GLOBAL lamina_index*)report)[2] = extent;
    }
    return if_bad;
}
#endif
