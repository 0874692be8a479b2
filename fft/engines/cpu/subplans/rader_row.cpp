// Puts a row in Rader's order, convolves it, and puts it back.
#include "fft/engines/cpu/subplans/rader_row.hpp"

#include <array>
#include <cstring>

#include "fft/engines/cpu/tables.hpp"

namespace lamina::detail::cpu {
namespace {

template <class Real>
class RaderRow final : public Subplan {
public:
    RaderRow(const RaderOrder& order, double scale, SubplanPointer forward, SubplanPointer back)
        : inputs_(order.inputs.begin(), order.inputs.end()),
          outputs_(order.outputs.size()),
          buffer_bytes_(skewed<std::byte>(std::ssize(inputs_) * point_bytes)),
          scale_(static_cast<Real>(scale)),
          forward_(std::move(forward)),
          back_(std::move(back)) {
        for (std::int32_t place = 0; const Index output : order.outputs) outputs_[output - 1] = place++;
    }

    Needs needs(int workers) const override {
        Needs both = forward_->needs(workers) | back_->needs(workers);
        both.scratch_bytes += 2 * buffer_bytes_;
        return both;
    }

    void run(const std::byte* input, std::byte* output, RunContext context) const override {
        std::byte* signal = context.scratch;
        std::byte* spectrum = signal + buffer_bytes_;
        context.scratch += 2 * buffer_bytes_;
        pick(input, inputs_, signal, context.prefetcher);
        forward_->run(signal, spectrum, context);
        for (const int part : {0, 1}) {
            reinterpret_cast<Real*>(output)[part] =
                scale_ * add_first_input(reinterpret_cast<const Real*>(input)[part],
                                         reinterpret_cast<Real*>(spectrum)[part], std::ssize(inputs_) + 1);
        }
        back_->run(spectrum, signal, context);
        pick(signal, outputs_, output + point_bytes, context.prefetcher);
    }

private:
    static constexpr auto point_bytes = 2 * Index{sizeof(Real)};

    // There is an even number of places.
    static void pick(const std::byte* source, const Table<std::int32_t>& places, std::byte* target,
                     Prefetcher& prefetcher) {
        Prefetcher::Progress progress(prefetcher);
        for (auto place = places.begin(), end = places.end(); place != end; place += 2, target += 2 * point_bytes) {
            std::array<std::byte, 2 * point_bytes> pair;
            std::memcpy(pair.data(), source + place[0] * point_bytes, point_bytes);
            std::memcpy(pair.data() + point_bytes, source + place[1] * point_bytes, point_bytes);
            std::memcpy(target, pair.data(), pair.size());
            progress.advance(1);
        }
    }

    Table<std::int32_t> inputs_;   // for each point of the convolution, the input that it is
    Table<std::int32_t> outputs_;  // for each output but the first, the point of the convolution that it is
    Index buffer_bytes_;
    Real scale_;
    SubplanPointer forward_;
    SubplanPointer back_;
};

}  // namespace

template <class Real>
SubplanPointer rader_row(const RaderOrder& order, double scale, SubplanPointer forward, SubplanPointer back) {
    return std::make_unique<RaderRow<Real>>(order, scale, std::move(forward), std::move(back));
}

template SubplanPointer rader_row<float>(const RaderOrder&, double, SubplanPointer, SubplanPointer);
template SubplanPointer rader_row<double>(const RaderOrder&, double, SubplanPointer, SubplanPointer);

}  // namespace lamina::detail::cpu
