// Copies a square tile through shared memory: read along y, where the source is dense, and written along x.

typedef lamina_index Constants;

TILED_KERNEL {
    LAMINA_SHARED Element0 square[SIDE][SIDE + 1];
    BEGIN_TILE
    for (int x = Y_LANE; x < tile.columns; x += Y_LANES) {
        for (int y = X_LANE; y < tile.rows; y += X_LANES) square[x][y] = *(LAMINA_GLOBAL Element0*)&ELEMENT(1, x);
    }
    lamina_barrier();
    FOR_EACH_ROW FOR_EACH_COLUMN ELEMENT(0, x) = square[x][y];
}
