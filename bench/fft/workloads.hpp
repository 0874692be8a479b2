// The transforms that are timed.
#pragma once

#include <string>
#include <vector>

#include <lamina/dims.hpp>

namespace lamina::bench {

enum class Kind { complex, from_real, to_real };
enum class Precision { f32, f64 };

// Unscaled and out of place, on packed arrays of shape (outer, lengths..., inner). `lengths` are transformed.
struct Workload {
    Kind kind;
    Precision precision;
    Index outer;
    std::vector<Index> lengths;
    Index inner = 1;

    // Such as "c64 16x[512x512]", with the transformed axes in brackets.
    std::string name() const;

    Index real_bytes() const { return precision == Precision::f32 ? 4 : 8; }
    Shape signal_shape() const;
    // Over (outer, lengths..., inner), in elements of that array.
    std::vector<Index> input_strides() const { return strides(kind == Kind::to_real); }
    std::vector<Index> output_strides() const { return strides(kind == Kind::from_real); }
    Index input_element_bytes() const { return real_bytes() * (kind == Kind::from_real ? 1 : 2); }
    Index output_element_bytes() const { return real_bytes() * (kind == Kind::to_real ? 1 : 2); }
    Index input_bytes() const { return outer * input_strides().front() * input_element_bytes(); }
    Index output_bytes() const { return outer * output_strides().front() * output_element_bytes(); }

private:
    std::vector<Index> strides(bool is_halved) const;
};

struct Group {
    std::string name;
    std::vector<Workload> workloads;
};

// "large": a million points and up. "small": 128 to 50,000 points in a call. "middle": the sizes between.
std::vector<Group> groups();

}  // namespace lamina::bench
