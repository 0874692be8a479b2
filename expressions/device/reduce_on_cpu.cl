// Reduces a tile in one thread, with a row of accumulators that the compiler takes as vectors. It follows tile.cl.

LAMINA_KERNEL evaluate(PARAMETERS) {
    FIND_TABLE;
    const Tile tile = tile_at(&table, TILE_NUMBER);
    const int lanes = 1 << table.x.lane_bits;
    Result first[ACCUMULATORS];
    Result last[ACCUMULATORS];
    for (int lane = 0; lane < lanes; ++lane) {
        first[lane] = IDENTITY;
        if (PARTS == 2) last[lane] = IDENTITY;
    }

    for (int y = 0; y < tile.rows; ++y) {
        BEGIN_ROW
        for (int start = 0; start < tile.columns; start += lanes) {
            const int count = tile.columns - start < lanes ? tile.columns - start : lanes;
            for (int lane = 0; lane < count; ++lane) {
                const int x = start + lane;
                COMPUTE_ELEMENT
                first[lane] = COMBINE(first[lane], first_part);
                if (PARTS == 2) last[lane] = COMBINE(last[lane], last_part);
            }
        }
    }

    for (int rest = table.x.is_reduced ? lanes / 2 : 0; rest > 0; rest /= 2) {
        for (int lane = 0; lane < rest; ++lane) {
            first[lane] = COMBINE(first[lane], first[lane + rest]);
            if (PARTS == 2) last[lane] = COMBINE(last[lane], last[lane + rest]);
        }
    }
    for (int x = 0; x < (table.x.is_reduced ? 1 : tile.columns); ++x) {
        store(output + tile.corners[0] + x * OUTPUT_STRIDE, first[x], PARTS == 2 ? last[x] : first[x]);
    }
}
