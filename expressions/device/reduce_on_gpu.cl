// Reduces a tile with a thread for each lane, and then a tree in shared memory. It follows tile.cl.

typedef struct {
    CONSTANT_MEMBERS
} Constants;

TILED_KERNEL {
    LAMINA_SHARED Result totals[PARTS0][ACCUMULATORS];
    BEGIN_TILE
    Result total[PARTS0];
    FOR_EACH_PART(0) total[part] = IDENTITY;
    FOR_EACH_ROW {
        BEGIN_ROW
        FOR_EACH_GROUP {
            LOAD_GROUPS
            FOR_EACH_MEMBER {
                COMPUTE_ELEMENT
                FOR_EACH_PART(0) total[part] = COMBINE(total[part], results[part]);
            }
        }
    }

    // Each step halves the lanes, down to one for each result. A lane is read only after its last write.
    const int thread = (int)lamina_thread(0);
    const int result_count = table.x.is_reduced ? 1 : X_LANES;
    for (int rest = X_LANES * Y_LANES / 2; rest >= result_count; rest /= 2) {
        if (LANE >= rest && LANE < 2 * rest) FOR_EACH_PART(0) totals[part][thread] = total[part];
        lamina_barrier();
        if (LANE < rest) FOR_EACH_PART(0) total[part] = COMBINE(total[part], totals[part][thread + rest]);
    }
    const int y = 0;
    if (LANE < result_count && LANE < tile.columns) FOR_EACH_PART(0) ELEMENT(0, LANE).parts[part] = (Part0)total[part];
}
