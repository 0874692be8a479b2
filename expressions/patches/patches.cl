// Gathering patches and adding them back, in runs along the last axis. index.hpp describes the index, and kernel.cpp
// defines the macros and types that are used here and not defined.

#define LAST (RANK - 1)

typedef struct {
    lamina_index length;
    lamina_index image_stride;  // strides and offsets are in bytes
    lamina_index patch_stride;
    lamina_index patch_length;  // these three are unused on a batch axis
    lamina_index cell_length;
    lamina_index cells;
} Axis;

// kernel.cpp writes this, word by word.
typedef struct {
    lamina_index runs;
    lamina_index lane_bits;  // 2^lane_bits threads share a run
    lamina_index count;
    lamina_index count_stride;
    lamina_index image_offset;
    lamina_index patches_offset;
    lamina_index corners_at;  // these three count the words of the index's allocation
    lamina_index starts_at;
    lamina_index members_at;
    Axis axes[RANK];
    Axis batch[BATCH_AXES];
} Table;

#if IS_CPU
#define LANES 1
#else
#define LANES (1 << table.lane_bits)
#endif
#define LANE (lamina_thread(0) & (LANES - 1))
#define PART(array, offset, part) ((LAMINA_GLOBAL Part*)((array) + (offset)))[part]

typedef struct {
    lamina_index image;
    lamina_index patches;
} Offsets;

// Gives the lowest digit of a number in base `extent`, and drops it.
LAMINA_FUNCTION lamina_index take_digit(Count* number, lamina_index extent) {
    const Count digit = *number % (Count)extent;
    *number /= (Count)extent;
    return digit;
}

LAMINA_FUNCTION Offsets in_batch(const Table* table, Offsets offsets, Count number) {
#pragma unroll
    for (int axis = BATCH_AXES - 1; axis >= 0; --axis) {
        const lamina_index digit = axis == 0 ? (lamina_index)number : take_digit(&number, table->batch[axis].length);
        offsets.image += digit * table->batch[axis].image_stride;
        offsets.patches += digit * table->batch[axis].patch_stride;
    }
    return offsets;
}

#if GATHERS

LAMINA_KERNEL move_patches(const Table table, LAMINA_GLOBAL const lamina_index* index, LAMINA_GLOBAL char* image,
                           LAMINA_GLOBAL char* patches) {
    if (lamina_global_id(0) >> table.lane_bits >= table.runs) return;
    Count run = (Count)(lamina_global_id(0) >> table.lane_bits);
    Offsets row = {table.image_offset, table.patches_offset};
#pragma unroll
    for (int axis = LAST - 1; axis >= 0; --axis) {
        const lamina_index digit = take_digit(&run, table.axes[axis].patch_length);
        row.image += digit * table.axes[axis].image_stride;
        row.patches += digit * table.axes[axis].patch_stride;
    }
    const lamina_index patch = take_digit(&run, table.count);
    row = in_batch(&table, row, run);
    row.patches += patch * table.count_stride;
#pragma unroll
    for (int axis = 0; axis < RANK; ++axis) {
        row.image += index[table.corners_at + patch * RANK + axis] * table.axes[axis].image_stride;
    }

    for (lamina_index x = LANE; x < table.axes[LAST].patch_length; x += LANES) {
        for (int part = 0; part < PARTS; ++part) {
            PART(patches, row.patches + x * PATCH_STEP, part) = PART(image, row.image + x * IMAGE_STEP, part);
        }
    }
}

#else

// Whether a patch holds the image's row at `position`. If so, `offset` is moved to where the image's x = 0 would be.
LAMINA_FUNCTION int find_row(const Table* table, LAMINA_GLOBAL const lamina_index* corner, const lamina_index* position,
                             lamina_index* offset) {
    int has_row = 1;
#pragma unroll
    for (int axis = 0; axis < RANK; ++axis) {
        const lamina_index within = position[axis] - corner[axis];
        if (axis != LAST) has_row &= within >= 0 && within < table->axes[axis].patch_length;
        *offset += within * table->axes[axis].patch_stride;
    }
    return has_row;
}

LAMINA_KERNEL move_patches(const Table table, LAMINA_GLOBAL const lamina_index* index, LAMINA_GLOBAL char* image,
                           LAMINA_GLOBAL char* patches) {
    if (lamina_global_id(0) >> table.lane_bits >= table.runs) return;
    Count run = (Count)(lamina_global_id(0) >> table.lane_bits);
    Offsets row = {table.image_offset, table.patches_offset};
    lamina_index cell = take_digit(&run, table.axes[LAST].cells);
    const lamina_index cell_begin = cell * table.axes[LAST].cell_length;
    const lamina_index cell_end = cell_begin + table.axes[LAST].cell_length;
    lamina_index cell_step = table.axes[LAST].cells;
    lamina_index position[RANK] = {0};
#pragma unroll
    for (int axis = LAST - 1; axis >= 0; --axis) {
        position[axis] = take_digit(&run, table.axes[axis].length);
        row.image += position[axis] * table.axes[axis].image_stride;
        cell += (Count)position[axis] / (Count)table.axes[axis].cell_length * cell_step;
        cell_step *= table.axes[axis].cells;
    }
    row = in_batch(&table, row, run);
    const lamina_index first_member = table.members_at + index[table.starts_at + cell];
    const lamina_index end_member = table.members_at + index[table.starts_at + cell + 1];

#if IS_CPU
    // Patch by patch, so that the inner loop is a plain sum of two rows.
    for (lamina_index member = first_member; member < end_member; ++member) {
        LAMINA_GLOBAL const lamina_index* corner = index + table.corners_at + index[member] * RANK;
        lamina_index source = row.patches + index[member] * table.count_stride;
        if (!find_row(&table, corner, position, &source)) continue;
        const lamina_index patch_end = corner[LAST] + table.axes[LAST].patch_length;
        const lamina_index end = patch_end < cell_end ? patch_end : cell_end;
        for (lamina_index x = corner[LAST] > cell_begin ? corner[LAST] : cell_begin; x < end; ++x) {
            for (int part = 0; part < PARTS; ++part) {
                PART(image, row.image + x * IMAGE_STEP, part) += PART(patches, source + x * PATCH_STEP, part);
            }
        }
    }
#else
    // Element by element, so that the total stays in registers.
    for (lamina_index x = cell_begin + LANE; x < cell_end && x < table.axes[LAST].length; x += LANES) {
        Part total[PARTS];
        for (int part = 0; part < PARTS; ++part) total[part] = PART(image, row.image + x * IMAGE_STEP, part);
        for (lamina_index member = first_member; member < end_member; ++member) {
            LAMINA_GLOBAL const lamina_index* corner = index + table.corners_at + index[member] * RANK;
            lamina_index source = row.patches + index[member] * table.count_stride;
            if (x < corner[LAST] || x >= corner[LAST] + table.axes[LAST].patch_length) continue;
            if (!find_row(&table, corner, position, &source)) continue;
            for (int part = 0; part < PARTS; ++part) total[part] += PART(patches, source + x * PATCH_STEP, part);
        }
        for (int part = 0; part < PARTS; ++part) PART(image, row.image + x * IMAGE_STEP, part) = total[part];
    }
#endif
}

#endif
