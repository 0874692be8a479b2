// Finds the extreme of a tile and its position, and writes them as a Candidate. It follows tile.cl, and has the
// structure of the two reductions beside it. BEYOND is < or >.

typedef struct {
    CONSTANT_MEMBERS
} Constants;

#define NOWHERE ((lamina_index)0x7FFFFFFFFFFFFFFFL)

// A NaN beats every number, and of two equals the earlier wins.
LAMINA_FUNCTION int beats(Result value, lamina_index position, Result best, lamina_index best_position) {
    const int is_nan = value != value;
    const int is_tie = (value == best) | (is_nan & (best != best));
    return is_tie ? position < best_position : (value BEYOND best) | is_nan;
}

#define CONSIDER(value, position, best, best_position) \
    if (beats(value, position, best, best_position)) { best = value; best_position = position; }
#define STORE_CANDIDATE(column, value, position) \
    { *(LAMINA_GLOBAL Result*)&ELEMENT(0, column) = value; ELEMENT(0, column).parts[1] = position; }

#if IS_CPU
TILED_KERNEL {
    BEGIN_TILE
    const int result_count = table.x.is_reduced ? 1 : tile.columns;
    Result values[ACCUMULATORS];
    lamina_index positions[ACCUMULATORS];
    for (int x = 0; x < result_count; ++x) {
        values[x] = IDENTITY;
        positions[x] = NOWHERE;
    }
    FOR_EACH_ROW {
        BEGIN_ROW
        FOR_EACH_COLUMN {
            COMPUTE_ELEMENT
            const int slot = table.x.is_reduced ? 0 : x;
            if (!(values[slot] BEYOND results[0])) CONSIDER(results[0], position, values[slot], positions[slot])
        }
    }
    for (int x = 0, y = 0; x < result_count; ++x) STORE_CANDIDATE(x, values[x], positions[x])
}
#else
TILED_KERNEL {
    LAMINA_SHARED Result values[ACCUMULATORS];
    LAMINA_SHARED lamina_index positions[ACCUMULATORS];
    BEGIN_TILE
    Result best = IDENTITY;
    lamina_index best_position = NOWHERE;
    FOR_EACH_ROW {
        BEGIN_ROW
        FOR_EACH_GROUP {
            LOAD_GROUPS
            FOR_EACH_MEMBER {
                COMPUTE_ELEMENT
                CONSIDER(results[0], position, best, best_position)
            }
        }
    }

    const int thread = (int)lamina_thread(0);
    const int result_count = table.x.is_reduced ? 1 : X_LANES;
    for (int rest = X_LANES * Y_LANES / 2; rest >= result_count; rest /= 2) {
        if (LANE >= rest && LANE < 2 * rest) {
            values[thread] = best;
            positions[thread] = best_position;
        }
        lamina_barrier();
        if (LANE < rest) CONSIDER(values[thread + rest], positions[thread + rest], best, best_position)
    }
    const int y = 0;
    if (LANE < result_count && LANE < tile.columns) STORE_CANDIDATE(LANE, best, best_position)
}
#endif
