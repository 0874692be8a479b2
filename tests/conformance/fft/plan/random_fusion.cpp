// Random formulas, maps, layouts and lengths, against the same steps as separate calls on the host.
#include <utility>

#include "tests/support/fft/engines.hpp"
#include "tests/support/fft/oracle.hpp"
#include "tests/support/fft/random_views.hpp"

namespace lamina::test {
namespace {

struct Draws {
    int count;
    std::vector<Index> lengths;
    Index most_rank;
    Index most_elements;
};

// An array in guarded memory, and a packed copy of it on the host.
template <class T>
struct Twins {
    Twins(const Queue& queue, const Queue& host, const Placement& placement, const std::vector<T>& values)
        : memory(queue, placement.bytes), tested(placement.in<T>(memory)) {
        memory.set(tested, values);
        reference = to_device(host, memory.known(tested), placement.shape);
    }

    const Array<T>& operator[](bool is_tested) const { return is_tested ? tested : reference; }

    Guarded memory;
    Array<T> tested;
    Array<T> reference;
};

// One call. `Result` is the transform's own type of output, and `Stored` that of the caller's array.
template <class Signal, fft::Direction direction, class Stored>
class FusionTrial {
public:
    FusionTrial(const EngineSubject& subject, RandomViews& random, const Draws& draws)
        : subject_(subject),
          random_(random),
          shape_(random.shape(draws.lengths, draws.most_rank, draws.most_elements)) {
        options_.axes = random.axes(shape_);
        options_.norm = random.one_of<fft::Norm>({fft::Norm::backward, fft::Norm::ortho, fft::Norm::none});
    }

    void check() {
        const auto plan = subject_.plan<Signal>(shape_, options_);
        const Shape input_shape = is_forward ? shape_ : plan.spectrum_shape();
        const Shape output_shape = is_forward ? plan.spectrum_shape() : shape_;
        Twins<Stored> out = draw<Stored>(output_shape, Use::write);
        const Twins<Input> data = draw<Input>(input_shape, Use::read);
        const Twins<Real> window = draw<Real>(thinned(input_shape), Use::read);
        const Twins<std::int16_t> samples = draw<std::int16_t>(input_shape, Use::read);
        const Twins<Result> gain = draw<Result>(thinned(output_shape), Use::read);
        const Index load = random_.between(0, can_read_output ? 6 : 3);
        const Index store = random_.between(0, 4);
        CAPTURE(shape_, options_.axes, is_forward, sizeof(Input), sizeof(Result), sizeof(Stored), load, store,
                data.tested.strides(), out.tested.strides());

        const auto mirrored = [&](bool side) { return out[side].slice(-1, Range{.step = -1}); };
        const auto input = [&](bool side) -> Expression<detail::domain_of<Input>> {
            if constexpr (can_read_output) {
                if (load == 4) return out[side];
                if (load == 5) return out[side] * window[side] + real(out[side]);
                if (load == 6) return out[side] + 2 * mirrored(side);
            }
            if (load == 0) return data[side];
            if (load == 1) return data[side] * window[side];
            if (load == 2) return samples[side];
            return where(samples[side] < 0, conj(data[side]), samples[side] * window[side]) - 0.25;
        };
        const auto map = [&](bool side, const auto& bin) -> Expression<detail::domain_of<Stored>> {
            const auto narrowed = [](const auto& value) {
                if constexpr (detail::domain_of<Stored> == NumberKind::real) {
                    return real(value) + imag(value);
                } else {
                    return value;
                }
            };
            if (store == 0) return narrowed(bin);
            if (store == 1) return narrowed(bin * gain[side]);
            if (store == 2) return abs(bin);
            return narrowed(bin) + (store == 3 ? out[side] : mirrored(side));
        };

        const Array<Input> loaded(host_.device(), input_shape);
        const Array<Result> result(host_.device(), output_shape);
        const Array<Stored> wanted(host_.device(), output_shape);
        const fft::Plan<Signal> plain(host_.device(), shape_, options_);
        const auto tested_map = [&](auto bin) { return map(true, bin); };
        assign(host_, loaded, input(false));
        if constexpr (is_forward) {
            plain.forward(host_, loaded, result);
            plan.forward(subject_.queue, input(true), out.tested, tested_map);
        } else {
            plain.inverse(host_, loaded, result);
            plan.inverse(subject_.queue, input(true), out.tested, tested_map);
        }
        assign(host_, wanted, map(false, result));

        // Two results each have an error, and the formulas add a few roundings of their own.
        const double bound = 4 * error_bound<Signal>(transformed_points(shape_, options_.axes));
        CHECK(error_of(out.memory.take(out.tested), to_vector(host_, wanted), to_vector(host_, result)) <= bound);
        for (const Guarded* memory :
             {&std::as_const(out.memory), &data.memory, &window.memory, &samples.memory, &gain.memory}) {
            memory->check_unchanged();
        }
    }

private:
    static constexpr bool is_forward = direction == fft::Direction::forward;
    using Input = std::conditional_t<is_forward, Signal, fft::Spectrum<Signal>>;
    using Result = std::conditional_t<is_forward, fft::Spectrum<Signal>, Signal>;
    using Real = typename fft::Spectrum<Signal>::value_type;
    static constexpr bool can_read_output = std::same_as<Input, Result>;

    // Relative to the largest number before the map or after it, since a map may cancel most of a bin.
    static double error_of(const std::vector<Stored>& got, const std::vector<Stored>& wanted,
                           const std::vector<Result>& bins) {
        double worst = 0;
        double largest = 0;
        for (std::size_t at = 0; at < got.size(); ++at) {
            const double error = std::abs(got[at] - wanted[at]);
            worst = error <= worst || std::isnan(worst) ? worst : error;
            largest = std::max({largest, double{std::abs(wanted[at])}, double{std::abs(bins[at])}});
        }
        return worst == 0 ? 0 : worst / largest;
    }

    // A shape that broadcasts to the given one.
    Shape thinned(Shape shape) {
        for (Index axis = 0; axis < std::ssize(shape); ++axis) {
            if (random_.one_in(2)) shape[axis] = 1;
        }
        return shape;
    }

    template <class T>
    Twins<T> draw(const Shape& shape, Use use) {
        const Index count = detail::element_count(shape);
        const auto seed = static_cast<unsigned>(random_.between(1, 1 << 30));
        Placement placement{shape, {}, 0, count * sizeof(T)};
        if (!random_.one_in(3)) placement = random_.placement<T>(shape, use);
        if constexpr (std::is_integral_v<T>) {
            std::vector<T> values;
            for (const float value : random_values<float>(count, seed)) values.push_back(static_cast<T>(9 * value));
            return {subject_.queue, host_, placement, values};
        } else {
            return {subject_.queue, host_, placement, random_values<T>(count, seed)};
        }
    }

    const EngineSubject& subject_;
    RandomViews& random_;
    Queue host_{Device::open("host")};
    Shape shape_;
    fft::Options options_;
};

void check_random_fusion(const EngineSubject& subject, const Draws& draws) {
    using enum fft::Direction;
    for (int round = 0; round < draws.count * randomness().rounds; ++round) {
        const unsigned seed = randomness().seed + static_cast<unsigned>(round);
        CAPTURE(seed);
        RandomViews random(seed);
        switch (seed % (subject.device.info().has_double ? 7 : 5)) {
            case 0:
                FusionTrial<c64, forward, c64>(subject, random, draws).check();
                break;
            case 1:
                FusionTrial<float, forward, c64>(subject, random, draws).check();
                break;
            case 2:
                FusionTrial<float, inverse, float>(subject, random, draws).check();
                break;
            case 3:
                FusionTrial<float, forward, float>(subject, random, draws).check();
                break;
            case 4:
                FusionTrial<c64, inverse, float>(subject, random, draws).check();
                break;
            case 5:
                FusionTrial<c64, inverse, c128>(subject, random, draws).check();
                break;
            default:
                FusionTrial<double, inverse, c128>(subject, random, draws).check();
        }
    }
}

Draws short_draws(int count) { return {count, {1, 2, 3, 4, 5, 8, 9, 12, 16, 17, 35, 64}, 4, 6000}; }
// Beyond one block of the CPU engine, and one kernel of VkFFT.
Draws large_draws(int count) {
    return {count, {2, 3, 7, 40, 130, 263, 512, 19683, 40009, 65536, 81920, 131220}, 3, 300'000};
}

}  // namespace

TEST_CASE("random formulas, maps and layouts agree with separate calls, and change nothing else") {
    const auto subject = each_engine();
    check_random_fusion(subject, short_draws(subject.engine == fft::Engine::cpu ? 280 : 7));
    if (subject.engine == fft::Engine::cpu) check_random_fusion(subject, large_draws(42));
}

TEST_CASE("fused kernels stay within their arrays, and have no races", "[oclgrind]") {
    check_random_fusion(each_engine(), {3, {2, 4, 6, 9}, 2, 100});
}

TEST_CASE("hundreds of random fused calls agree with separate ones on every engine", "[.long]") {
    check_random_fusion(each_engine(), short_draws(140));
}

TEST_CASE("random fused calls of several passes agree with separate ones on every engine", "[.long]") {
    check_random_fusion(each_engine(), large_draws(28));
}

}  // namespace lamina::test
