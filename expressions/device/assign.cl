// Stores each element of an expression. It follows tile.cl.

LAMINA_KERNEL evaluate(PARAMETERS) {
    FIND_TABLE;
    const Tile tile = tile_at(&table, TILE_NUMBER);
    for (int y = Y_LANE; y < tile.rows; y += Y_LANES) {
        BEGIN_ROW
        LAMINA_GLOBAL char* row = output + tile.corners[0] + y * table.operands[0].y_stride;
        INDEPENDENT_ELEMENTS
        for (int x = X_LANE; x < tile.columns; x += X_LANES) {
            COMPUTE_ELEMENT
            store(row + x * OUTPUT_STRIDE, first_part, last_part);
        }
    }
}
