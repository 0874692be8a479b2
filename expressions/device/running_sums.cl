// Replaces short lines with their running sums. Each element of the tile is the start of a line. It follows tile.cl.

typedef struct {
    lamina_index length;
    lamina_index stride;  // in bytes
} Constants;

TILED_KERNEL {
    BEGIN_TILE
    FOR_EACH_ROW FOR_EACH_COLUMN {
        Element0 total = ELEMENT(0, x);
        for (int point = 1; point < (int)constants.length; ++point) {
            const lamina_index offset = OFFSET(0, x) + point * constants.stride;
            FOR_EACH_PART(0) total.parts[part] += AT(0, offset).parts[part];
            AT(0, offset) = total;
        }
    }
}
