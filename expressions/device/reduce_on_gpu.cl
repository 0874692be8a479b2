// Reduces a tile with a thread for each lane, and then a tree in shared memory. It follows tile.cl.

LAMINA_KERNEL evaluate(PARAMETERS) {
    LAMINA_SHARED Result totals[PARTS][ACCUMULATORS];
    FIND_TABLE;
    const Tile tile = tile_at(&table, TILE_NUMBER);
    Result first = IDENTITY;
    Result last = IDENTITY;
    for (int y = Y_LANE; y < tile.rows; y += Y_LANES) {
        BEGIN_ROW
        for (int x = X_LANE; x < tile.columns; x += X_LANES) {
            COMPUTE_ELEMENT
            first = COMBINE(first, first_part);
            if (PARTS == 2) last = COMBINE(last, last_part);
        }
    }

    // Each step halves the lanes, down to one for each result. A lane is read only after its last write.
    const int thread = (int)lamina_thread(0);
    const int results = table.x.is_reduced ? 1 : X_LANES;
    for (int rest = X_LANES * Y_LANES / 2; rest >= results; rest /= 2) {
        if (LANE >= rest && LANE < 2 * rest) {
            totals[0][thread] = first;
            if (PARTS == 2) totals[PARTS - 1][thread] = last;
        }
        lamina_barrier();
        if (LANE < rest) {
            first = COMBINE(first, totals[0][thread + rest]);
            if (PARTS == 2) last = COMBINE(last, totals[PARTS - 1][thread + rest]);
        }
    }
    if (LANE < results && LANE < tile.columns) store(output + tile.corners[0] + LANE * OUTPUT_STRIDE, first, last);
}
