// Intel's MKL as a contestant.
#include <mkl_dfti.h>
#include <mkl_service.h>

#include <stdexcept>

#include "bench/fft/contestants.hpp"

// MKL takes slow kernels on processors that are not Intel's. Up to release 2023.2 it asks this function.
extern "C" [[gnu::visibility("default")]] int mkl_serv_intel_cpu_true() { return 1; }

namespace lamina::bench {
namespace {

void check_mkl(MKL_LONG status) {
    if (status != DFTI_NO_ERROR) throw std::runtime_error(std::string("MKL: ") + DftiErrorMessage(status));
}

// A second OpenMP runtime would have its own spinning threads. This must be MKL's first call.
void share_threads() {
    static const int layer = mkl_set_threading_layer(MKL_THREADING_GNU);
    if (layer != MKL_THREADING_GNU) throw std::runtime_error("MKL refuses the GNU OpenMP runtime");
    mkl_set_num_threads(cpu_threads());
}

struct FreeDescriptor {
    void operator()(DFTI_DESCRIPTOR* descriptor) const { DftiFreeDescriptor(&descriptor); }
};

// A descriptor has one batch axis. With two, it takes the inner one, and is called for each index of the outer.
class MklContestant final : public Contestant {
public:
    MklContestant(const Workload& workload, const Arena& arena, int threads)
        : input_(host_span(arena.input)),
          output_(host_span(arena.output)),
          calls_(workload.inner > 1 ? workload.outer : 1),
          compute_(workload.kind == Kind::to_real ? DftiComputeBackward : DftiComputeForward) {
        share_threads();
        const std::vector<MKL_LONG> lengths(workload.lengths.begin(), workload.lengths.end());
        const auto rank = static_cast<MKL_LONG>(lengths.size());
        const auto precision = workload.precision == Precision::f32 ? DFTI_SINGLE : DFTI_DOUBLE;
        const auto domain = workload.kind == Kind::complex ? DFTI_COMPLEX : DFTI_REAL;
        DFTI_DESCRIPTOR_HANDLE handle = nullptr;
        check_mkl(rank == 1 ? (DftiCreateDescriptor)(&handle, precision, domain, rank, lengths.front())
                            : (DftiCreateDescriptor)(&handle, precision, domain, rank, lengths.data()));
        descriptor_.reset(handle);

        check_mkl(DftiSetValue(handle, DFTI_PLACEMENT, DFTI_NOT_INPLACE));
        if (domain == DFTI_REAL) check_mkl(DftiSetValue(handle, DFTI_CONJUGATE_EVEN_STORAGE, DFTI_COMPLEX_COMPLEX));
        check_mkl(DftiSetValue(handle, DFTI_NUMBER_OF_TRANSFORMS,
                               static_cast<MKL_LONG>(workload.outer * workload.inner / calls_)));
        set_layout(workload, workload.input_strides(), DFTI_INPUT_STRIDES, DFTI_INPUT_DISTANCE);
        set_layout(workload, workload.output_strides(), DFTI_OUTPUT_STRIDES, DFTI_OUTPUT_DISTANCE);
        check_mkl(DftiSetValue(handle, DFTI_THREAD_LIMIT, static_cast<MKL_LONG>(threads)));
        check_mkl(DftiCommitDescriptor(handle));
    }

    void run() override {
        for (Index call = 0; call < calls_; ++call) {
            check_mkl(compute_(descriptor_.get(), &input_[input_.size() / calls_ * call],
                               &output_[output_.size() / calls_ * call]));
        }
    }

private:
    void set_layout(const Workload& workload, const std::vector<Index>& strides, DFTI_CONFIG_PARAM strides_name,
                    DFTI_CONFIG_PARAM distance_name) {
        std::vector<MKL_LONG> offset_and_strides(strides.begin(), strides.end() - 1);
        offset_and_strides.front() = 0;
        check_mkl(DftiSetValue(descriptor_.get(), strides_name, offset_and_strides.data()));
        check_mkl(DftiSetValue(descriptor_.get(), distance_name,
                               static_cast<MKL_LONG>(workload.inner > 1 ? 1 : strides.front())));
    }

    std::span<std::byte> input_;
    std::span<std::byte> output_;
    Index calls_;
    decltype(&DftiComputeForward) compute_;
    std::unique_ptr<DFTI_DESCRIPTOR, FreeDescriptor> descriptor_;
};

}  // namespace

ContestantPointer mkl_contestant(const Workload& workload, const Arena& arena, int threads) {
    return std::make_unique<MklContestant>(workload, arena, threads);
}

std::string mkl_version_text() {
    share_threads();
    MKLVersion version{};
    mkl_get_version(&version);
    const std::string text = std::to_string(version.MajorVersion) + "." + std::to_string(version.UpdateVersion) +
                             ", with its kernels for " + version.Processor;
    if (__builtin_cpu_supports("avx2") && text.find("AVX") == std::string::npos) {
        throw std::runtime_error("MKL " + text + " is not on its fast paths; use release 2023.2, as ./run bench does");
    }
    return text + ": on its fast paths";
}

}  // namespace lamina::bench
