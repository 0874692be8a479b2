// Reduces a tile in one thread, with a row of accumulators that the compiler takes as vectors. It follows tile.cl.

typedef struct {
    CONSTANT_MEMBERS
} Constants;

TILED_KERNEL {
    BEGIN_TILE
#if OPERANDS > 1
    // Along short rows, a vector across them would have to be gathered. One row after another adds in the same order.
    if (STEP1 == ANY_STEP && !table.x.is_reduced && table.operands[1].y_stride == sizeof(Element1)) {
        for (int x = 0; x < tile.columns; ++x) {
            Result total[PARTS0];
            FOR_EACH_PART(0) total[part] = IDENTITY;
            FOR_EACH_ROW {
                BEGIN_ROW
                COMPUTE_ELEMENT
                FOR_EACH_PART(0) total[part] = COMBINE(total[part], results[part]);
            }
            const int y = 0;
            FOR_EACH_PART(0) ELEMENT(0, x).parts[part] = (Part0)total[part];
        }
        return;
    }
#endif
    const int lanes = 1 << table.x.lane_bits;
    Result totals[PARTS0][ACCUMULATORS];
    for (int lane = 0; lane < lanes; ++lane) FOR_EACH_PART(0) totals[part][lane] = IDENTITY;

    FOR_EACH_ROW {
        BEGIN_ROW
        for (int start = 0; start < tile.columns; start += lanes) {
            const int count = tile.columns - start < lanes ? tile.columns - start : lanes;
            for (int lane = 0; lane < count; ++lane) {
                const int x = start + lane;
                COMPUTE_ELEMENT
                FOR_EACH_PART(0) totals[part][lane] = COMBINE(totals[part][lane], results[part]);
            }
        }
    }

    for (int rest = table.x.is_reduced ? lanes / 2 : 0; rest > 0; rest /= 2) {
        for (int lane = 0; lane < rest; ++lane) {
            FOR_EACH_PART(0) totals[part][lane] = COMBINE(totals[part][lane], totals[part][lane + rest]);
        }
    }
    for (int x = 0, y = 0; x < (table.x.is_reduced ? 1 : tile.columns); ++x) {
        FOR_EACH_PART(0) ELEMENT(0, x).parts[part] = (Part0)totals[part][x];
    }
}
