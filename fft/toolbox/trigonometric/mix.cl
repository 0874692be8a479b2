// Applies the runs of a recipe to lines. It follows tile.cl, and its types are those of mixer.hpp.
//
// It computes its cosines, so a plan holds no memory on the device.

typedef struct {
    lamina_index first, step;
} Progression;

typedef struct {
    struct {
        lamina_index count, term_count;
        Progression target;
        struct {
            Progression position, angle;
        } terms[2];
    } runs[RUNS];
    lamina_index goes_across;
    Part0 weights[RUNS][2];
    Part0 radians[2];
} Constants;

#define KTH(progression) (constants.runs[run].progression.first + k * constants.runs[run].progression.step)

TILED_KERNEL {
    BEGIN_TILE
    FOR_EACH_ROW FOR_EACH_COLUMN {
        const lamina_index k = constants.goes_across ? COORDINATE(1) : tile.start[0] + x;
        for (int run = 0; run < RUNS; ++run) {
            if (k >= constants.runs[run].count) continue;
            Part0 sum = 0;
            for (int term = 0; term < constants.runs[run].term_count; ++term) {
                const lamina_index angle = KTH(terms[term].angle);
                const Part0 value = (&ELEMENT(1, x))[KTH(terms[term].position)].parts[0];
                sum += constants.weights[run][term] * (angle == 0 ? value : value * cos((Part0)angle * constants.radians[0]));
            }
            (&ELEMENT(0, x))[KTH(target)].parts[0] = sum;
        }
    }
}
