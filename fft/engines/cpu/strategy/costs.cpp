// The cost model. Its unit is one vector instruction, and its constants are fitted to measurements.
#include "fft/engines/cpu/strategy/costs.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "fft/engines/cpu/kernels/kernels.hpp"
#include "fft/engines/cpu/subplans/subplan.hpp"

namespace lamina::detail::cpu {
namespace {

// For each vector.
constexpr double load_and_store_cost = 3;
constexpr double product_cost = 3;
// Of a pass over more than eight rows a power of two apart, which all share one set of the first cache.
constexpr double crowding_cost = 2;
// For each kernel called.
constexpr double call_cost = 40;

double small_butterfly_cost(Index radix) {
    if (radix == 1) return 0;
    if (radix == 2) return 1;
    if (radix == 4) return 2.25;
    if (radix == 8) return 3.75;
    const auto points = static_cast<double>(radix);
    return (points - 1) * (points + 5) / (2 * points);
}

double butterfly_cost(Radix radix, const VectorUnit& unit) {
    double cost = small_butterfly_cost(radix.first) + small_butterfly_cost(radix.second);
    if (std::gcd(radix.first, radix.second) > 1) {
        cost += product_cost * (radix.first - 1) * (radix.second - 1) / radix.value();
    }
    // Constants and temporaries need registers too, and what does not fit is spilled.
    constexpr int reserved_registers = 6;
    const int spilled = std::max(0, radix.value() + reserved_registers - unit.registers);
    const double spill_cost = unit.largest_radix > unit.registers ? load_and_store_cost / 2 : 2 * load_and_store_cost;
    return cost + spill_cost * spilled / radix.value();
}

// A panel that outgrows a cache pays for each trip to the next.
double cache_cost(Index length) {
    const Index bytes = length * cache_line_bytes;
    if (bytes <= 16 * kibibyte) return 0;
    return bytes <= 256 * kibibyte ? 3 : 3 + 6 * std::log2(static_cast<double>(bytes) / (256 * kibibyte));
}

std::vector<Index> prime_factors(Index number) {
    std::vector<Index> factors;
    for (Index factor = 2; factor * factor <= number; ++factor) {
        for (; number % factor == 0; number /= factor) factors.push_back(factor);
    }
    if (number > 1) factors.push_back(number);
    return factors;
}

bool needs_convolution(Index length) { return length > 1 && prime_factors(length).back() > largest_odd_radix; }

// The lengths with small factors that can hold the convolution of Bluestein's algorithm, and are not much longer.
std::vector<Index> padded_lengths(Index length) {
    const Index least = 2 * length - 1;
    std::vector<Index> lengths;
    for (const Index odd : {1, 3, 5, 7, 9, 15, 21, 25, 27, 35, 45, 75}) {
        Index padded = odd;
        while (padded < least) padded *= 2;
        if (padded <= least + least / 3) lengths.push_back(padded);
    }
    return lengths;
}

template <class Recipe>
void keep_cheaper(Recipe& best, Recipe candidate) {
    if (candidate.cost < best.cost) best = std::move(candidate);
}

}  // namespace

MoveCosts CostModel::moves() const {
    const auto lanes = static_cast<double>(unit_.lanes);
    return {load_and_store_cost, load_and_store_cost + 1.5 * std::log2(lanes), 2 * load_and_store_cost * lanes};
}

const ColumnRecipe& CostModel::passes(Index length) {
    if (const auto known = passes_.find(length); known != passes_.end()) return known->second;
    ColumnRecipe best;
    const auto try_last_pass = [&](Index radix, double arithmetic) {
        if (length % radix != 0 || (radix == 1 && length > 1)) return;
        const auto points = static_cast<double>(length);
        ColumnRecipe recipe{.cost = 0};
        if (radix < length) {
            recipe = passes(length / radix);
            recipe.cost = recipe.cost * static_cast<double>(radix) + product_cost * points;
            if (recipe.radices.size() > 1) recipe.cost += 2 * call_cost * static_cast<double>(radix);
        }
        if (radix < length && radix > 8 && length % 64 == 0) arithmetic += crowding_cost;
        // Twiddles take registers, so the largest radix is best placed first, where there are none.
        const double order_bias = radix < length ? 0.01 * static_cast<double>(radix) : 0;
        recipe.cost += (arithmetic + load_and_store_cost + order_bias) * points;
        recipe.radices.push_back(radix);
        keep_cheaper(best, std::move(recipe));
    };
    for (const Radix radix : radices) {
        if (radix.value() <= unit_.largest_radix) try_last_pass(radix.value(), butterfly_cost(radix, unit_));
    }
    for (const Index prime : prime_factors(length)) {
        // This kernel is all fused products and loads, which have fewer ports than a mix with additions.
        if (prime <= largest_odd_radix && !has_own_kernel(prime)) {
            try_last_pass(prime, 1.5 * small_butterfly_cost(prime) + load_and_store_cost);
        }
    }
    return passes_[length] = std::move(best);
}

const ColumnRecipe& CostModel::column(Index length) {
    if (const auto known = columns_.find(length); known != columns_.end()) return known->second;
    const auto direct_cost = [this](Index points) {
        return passes(points).cost + cache_cost(points) * static_cast<double>(points);
    };
    const auto convolution_cost = [&](Index points) {
        return 2 * direct_cost(points) +
               (load_and_store_cost + product_cost) * static_cast<double>(2 * length + points);
    };
    ColumnRecipe best = passes(length);
    best.cost = direct_cost(length);
    constexpr Index least_rader_length = 37;
    if (length >= least_rader_length && prime_factors(length).size() == 1) {
        keep_cheaper(best, {.cost = convolution_cost(length - 1), .method = ColumnMethod::rader});
    }
    if (needs_convolution(length)) {
        for (const Index padded : padded_lengths(length)) {
            keep_cheaper(
                best, {.cost = convolution_cost(padded), .method = ColumnMethod::bluestein, .padded_length = padded});
        }
    }
    return columns_[length] = std::move(best);
}

RowRecipe CostModel::four_step(Index length) {
    // Lines that do not fill a last vector are copied to a panel and back.
    const auto sweep_cost = [this](Index points, Index lines, double extra) {
        const double each = column(points).cost + extra * static_cast<double>(round_up(points, lanes()));
        const double rest = lines % lanes() == 0 ? 0 : 2 * moves().copy * static_cast<double>(points) + 4 * call_cost;
        return each * static_cast<double>(divide_up(lines, lanes())) + rest + 4 * call_cost;
    };
    RowRecipe best;
    const auto try_split = [&](Index first, Index second) {
        const double cost =
            sweep_cost(first, second, moves().transpose + product_cost + 1) + sweep_cost(second, first, 0);
        // Of two splits that cost the same, the squarer has the smaller panels.
        double penalty = 0.01 * std::abs(std::log2(static_cast<double>(first) / static_cast<double>(second)));
        // Threads write parts of the same rows in the second step. If those are short, each thread's hardware
        // prefetcher keeps taking cache lines from the other.
        constexpr double contested_bytes = 4096;
        if (useful_workers(length * point_bytes(), 2) > 1)
            penalty += std::pow(contested_bytes / static_cast<double>(first * point_bytes()), 3);
        keep_cheaper(best, {.cost = cost * (1 + penalty), .first_length = first});
    };
    for (Index factor = 2; factor * factor <= length; ++factor) {
        if (length % factor != 0) continue;
        try_split(factor, length / factor);
        try_split(length / factor, factor);
    }
    return best;
}

RowRecipe CostModel::opened(Index length) {
    RowRecipe best;
    if (length * point_bytes() > tuning::longest_opened_row_bytes) return best;
    for (const Radix radix : radices) {
        const Index first = radix.value();
        const Index second = length / first;
        if (first > unit_.largest_radix || !can_open(first, lanes()) || length % first != 0 || second < lanes())
            continue;
        const double each = butterfly_cost(radix, unit_) + moves().transpose + product_cost;
        const ColumnRecipe& rest = column(second);
        const Index vectors = first / lanes();
        const double calls = rest.radices.size() == 1 ? call_cost / 2 : 3 * call_cost;
        const double cost = each * static_cast<double>(first * divide_up(second, lanes())) +
                            rest.cost * static_cast<double>(vectors) + calls;
        keep_cheaper(best, {.cost = cost, .method = RowMethod::opened, .first_length = first});
    }
    return best;
}

const RowRecipe& CostModel::row(Index length) {
    if (const auto known = rows_.find(length); known != rows_.end()) return known->second;
    RowRecipe best = four_step(length);
    keep_cheaper(best, opened(length));
    if (needs_convolution(length)) {
        for (const Index padded : padded_lengths(length)) {
            const auto vectors = static_cast<double>(2 * length + padded) / static_cast<double>(lanes());
            const double cost = 2 * row(padded).cost + 2 * (load_and_store_cost + product_cost) * vectors;
            keep_cheaper(best, {.cost = cost, .method = RowMethod::bluestein, .padded_length = padded});
        }
    }
    return rows_[length] = best;
}

}  // namespace lamina::detail::cpu
