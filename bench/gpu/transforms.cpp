// Transforms with the default engine, beside raw cuFFT, raw VkFFT and a plain copy.
#include <sstream>

#include "bench/gpu/known_transform.hpp"
#include "bench/gpu/sizes.hpp"
#include "bench/raw/engines.hpp"
#include "bench/support/device_comparison.hpp"

namespace lamina::bench {
namespace {

using fft::Direction;

// Where the signal and the spectrum lie. The raw engines always run on whole arrays.
enum class Placement {
    whole,
    slice,     // the signal is the second of three fields, as in the README
    pitched,   // each row is followed by a gap
    interior,  // inside a border of one element: two batch strides, and real data off a complex number's alignment
    reversed,  // each row runs backwards
};

bool cufft_can_take(Placement placement) {
    return placement != Placement::interior && placement != Placement::reversed;
}

std::optional<double> target_of(Placement placement) {
    if (placement == Placement::pitched) return std::nullopt;
    return cufft_can_take(placement) ? 1.05 : 0.75;
}

struct Workload {
    Sizes sizes;
    Axes axes;  // neighbours, in rising order
    Placement placement = Placement::whole;
};

template <class T>
Array<T> place(const Device& device, const Shape& shape, Placement placement) {
    constexpr Range inside{1, -1};
    switch (placement) {
        case Placement::slice:
            return Array<T>(device, {3, shape[0], shape[1], shape[2]})[1];
        case Placement::pitched:
            return Array<T>(device, {shape[0], shape[1], shape[2] + 16})(all, all, Range{0, shape[2]});
        case Placement::interior:
            return Array<T>(device, {shape[0] + 2, shape[1] + 2, shape[2] + 2})(inside, inside, inside);
        case Placement::reversed:
            return Array<T>(device, shape)(all, all, Range{.step = -1});
        case Placement::whole:
            break;
    }
    return {device, shape};
}

// One row of the table: the arrays, and each contestant once its answer has been checked.
template <class Signal>
class TransformRow {
public:
    using Bin = fft::Spectrum<Signal>;

    TransformRow(const Device& device, const Workload& workload, Direction direction)
        : queue_(device),
          workload_(workload),
          direction_(direction),
          shape_(shape_for(device, workload.sizes, sizeof(Signal))),
          // The raw engines destroy the input of a real inverse, so lamina may too.
          plan_(device, shape_, {.axes = workload.axes, .overwrite_input = destroys_input()}),
          known_(queue_, shape_, workload.axes),
          signal_(place<Signal>(device, shape_, workload.placement)),
          spectrum_(place<Bin>(device, plan_.spectrum_shape(),
                               workload.placement == Placement::slice ? Placement::whole : workload.placement)),
          raw_signal_(own_allocation<Signal>(device, shape_)),
          raw_spectrum_(own_allocation<Bin>(device, plan_.spectrum_shape())) {}

    DeviceContestants contestants() const {
        std::ostringstream notes;
        notes << plan_.explain(direction_, signal_, spectrum_);
        DeviceContestants result{queue_, shape_, ours(), {}, plain_copy()};
        for (const RawEngine& engine : raw_engines(queue_.device())) {
            try {
                result.peers.push_back(cufft_can_take(workload_.placement) ? raw(engine) : between_copies(engine));
                // The target for a view names cuFFT, which is listed first. Without it, VkFFT stands in.
                if (!cufft_can_take(workload_.placement)) break;
            } catch (const Error& error) {
                notes << "; without " << engine.name << ": " << error.what();
            }
        }
        result.notes = notes.str();
        return result;
    }

private:
    bool is_forward() const { return direction_ == Direction::forward; }
    bool destroys_input() const { return std::floating_point<Signal> && !is_forward(); }

    DenseTransform dense_transform() const {
        DenseTransform dense{.lengths = {},
                             .is_real = std::floating_point<Signal>,
                             .is_double = std::same_as<Bin, std::complex<double>>,
                             .direction = direction_};
        for (Index axis = 0; axis < 3; ++axis) {
            if (axis < workload_.axes[0]) {
                dense.batch *= shape_[axis];
            } else if (axis > workload_.axes[-1]) {
                dense.inner *= shape_[axis];
            } else {
                dense.lengths.push_back(shape_[axis]);
            }
        }
        return dense;
    }

    // What a raw engine's output is multiplied by to give lamina's.
    double raw_scale() const {
        double points = 1;
        for (const Index axis : workload_.axes) points *= static_cast<double>(shape_[axis]);
        return is_forward() ? 1 : 1 / points;
    }

    DeviceWork checked(DeviceWork work, const Array<Signal>& signal, const Array<Bin>& spectrum, double scale) const {
        known_.set_up(direction_, signal, spectrum);
        work.enqueue();
        if (!known_.is_right(direction_, signal, spectrum, scale)) throw Error("a wrong answer from " + work.name);
        if (destroys_input()) work.restore = [known = known_, spectrum] { known.write_spectrum(spectrum); };
        return work;
    }

    DeviceWork ours() const {
        const auto enqueue = [*this] {
            is_forward() ? plan_.forward(queue_, signal_, spectrum_) : plan_.inverse(queue_, spectrum_, signal_);
        };
        return checked({"lamina", enqueue}, signal_, spectrum_, 1);
    }

    RawTransform plan_raw(const RawEngine& engine) const {
        return engine.plan({queue_, dense_transform(), raw_signal_.buffer(), raw_spectrum_.buffer()});
    }

    DeviceWork raw(const RawEngine& engine) const {
        return checked({engine.name, plan_raw(engine)}, raw_signal_, raw_spectrum_, raw_scale());
    }

    DeviceWork between_copies(const RawEngine& engine) const {
        const auto enqueue = [*this, transform = plan_raw(engine)] {
            is_forward() ? copy(queue_, signal_, raw_signal_) : copy(queue_, spectrum_, raw_spectrum_);
            transform();
            is_forward() ? copy(queue_, raw_spectrum_, spectrum_) : copy(queue_, raw_signal_, signal_);
        };
        return checked({"copy, " + engine.name + ", copy back", enqueue}, signal_, spectrum_, raw_scale());
    }

    DeviceWork plain_copy() const {
        const Array<Signal> source(queue_.device(), shape_);
        const Array<Signal> target(queue_.device(), shape_);
        known_.set_up(Direction::forward, source, raw_spectrum_);
        return {"a plain copy", [queue = queue_, source, target] { copy(queue, source, target); }};
    }

    Queue queue_;
    Workload workload_;
    Direction direction_;
    Shape shape_;
    fft::Plan<Signal> plan_;
    KnownTransform<Signal> known_;
    Array<Signal> signal_;
    Array<Bin> spectrum_;
    Array<Signal> raw_signal_;
    Array<Bin> raw_spectrum_;
};

// Adds the forward transform and the inverse.
template <class Signal>
void add_transform(const std::string& work, const Workload& workload) {
    for (const Direction direction : {Direction::forward, Direction::inverse}) {
        const auto prepare = [=](const Device& device) -> std::optional<DeviceContestants> {
            constexpr bool is_double = std::same_as<fft::Spectrum<Signal>, std::complex<double>>;
            if (is_double && !device.info().has_double) return std::nullopt;
            return TransformRow<Signal>(device, workload, direction).contestants();
        };
        compare_on_device({"gpu/" + work + (direction == Direction::forward ? ", forward" : ", inverse"),
                           target_of(workload.placement), prepare});
    }
}

const bool transforms_added = [] {
    using c64 = std::complex<float>;
    using c128 = std::complex<double>;
    const Sizes cube{{512, 512, 512}, {32, 32, 32}};
    const Sizes rows{{256, 256, 1024}, {4, 8, 1024}};
    const Sizes real_rows{{256, 256, 2048}, {4, 4, 2048}};
    const Sizes middle{{2048, 256, 128}, {4, 256, 32}};

    add_transform<double>("headline/f64 cube, on a slice", {cube, {0, 1, 2}, Placement::slice});
    add_transform<c64>("headline/c64 rows", {rows, {2}});
    add_transform<c64>("headline/c64 middle axis", {middle, {1}});
    add_transform<c64>("headline/c64 rows of an interior block", {rows, {2}, Placement::interior});

    add_transform<double>("more/f64 cube of the README, on a slice",
                          {{{256, 256, 256}, {16, 16, 16}}, {0, 1, 2}, Placement::slice});
    add_transform<float>("more/f32 rows", {real_rows, {2}});
    add_transform<float>("more/f32 middle axis", {{{2048, 256, 256}, {4, 256, 32}}, {1}});
    add_transform<c64>("more/c64 planes", {{{64, 1024, 1024}, {4, 64, 128}}, {1, 2}});
    add_transform<c64>("more/c64 cube", {cube, {0, 1, 2}});
    add_transform<c128>("more/c128 rows of 1000", {{{128, 256, 1000}, {4, 4, 1000}}, {2}});
    add_transform<c64>("more/c64 pitched rows", {rows, {2}, Placement::pitched});
    add_transform<float>("more/f32 pitched planes", {{{128, 1024, 1024}, {4, 64, 128}}, {1, 2}, Placement::pitched});
    add_transform<float>("more/f32 rows of an interior block", {real_rows, {2}, Placement::interior});
    add_transform<c64>("more/c64 reversed rows", {rows, {2}, Placement::reversed});
    return true;
}();

}  // namespace
}  // namespace lamina::bench
