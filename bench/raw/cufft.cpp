// cuFFT on its own, with its default work area.
#include <memory>

#include <lamina/cuda.hpp>

#include "backends/cuda/context.hpp"
#include "bench/raw/engines.hpp"
#include "fft/engines/cufft/library.hpp"

namespace lamina::bench {
namespace {

using backend::cuda::ContextGuard;
using detail::cufft::library;

cufftType cufft_type(const DenseTransform& transform) {
    if (!transform.is_real) return transform.is_double ? CUFFT_Z2Z : CUFFT_C2C;
    if (transform.direction == fft::Direction::forward) return transform.is_double ? CUFFT_D2Z : CUFFT_R2C;
    return transform.is_double ? CUFFT_Z2D : CUFFT_C2R;
}

// A plan has one batch stride, and a middle axis needs two. Such a transform therefore takes a call for each index of
// the outer batch, in which neighbouring threads read neighbouring elements.
class CufftPlan {
public:
    explicit CufftPlan(const RawJob& job)
        : job_(job),
          context_(cuda::native_context(job.queue.device())),
          signal_(static_cast<std::byte*>(cuda::native_pointer(job.queue, job.signal))),
          spectrum_(static_cast<std::byte*>(cuda::native_pointer(job.queue, job.spectrum))) {
        const ContextGuard guard(context_);
        library().cufftCreate(&handle_);
    }
    CufftPlan(const CufftPlan&) = delete;
    CufftPlan& operator=(const CufftPlan&) = delete;
    ~CufftPlan() {
        if (const ContextGuard guard{context_, std::nothrow}) destroy_.unchecked(handle_);
    }

    void make() const {
        const ContextGuard guard(context_);
        const DenseTransform& transform = job_.transform;
        std::vector<long long> lengths(transform.lengths.begin(), transform.lengths.end());
        const bool is_middle = transform.inner > 1;
        // cuFFT ignores the strides unless it is also given these extents, of which it needs no value for one axis.
        long long* const extents = is_middle ? lengths.data() : nullptr;
        const long long distance = is_middle ? 1 : 0;
        std::size_t work_bytes = 0;
        library().cufftMakePlanMany64(handle_, static_cast<int>(lengths.size()), lengths.data(), extents,
                                      transform.inner, distance, extents, transform.inner, distance,
                                      cufft_type(transform), is_middle ? transform.inner : transform.batch,
                                      &work_bytes);
        library().cufftSetStream(handle_, cuda::native_stream(job_.queue));
    }

    void enqueue() const {
        const ContextGuard guard(context_);
        const std::size_t calls = job_.transform.inner > 1 ? job_.transform.batch : 1;
        for (std::size_t call = 0; call < calls; ++call) {
            void* const signal = signal_ + job_.signal.size() / calls * call;
            void* const spectrum = spectrum_ + job_.spectrum.size() / calls * call;
            if (job_.transform.direction == fft::Direction::forward) {
                execute(signal, spectrum, CUFFT_FORWARD);
            } else {
                execute(spectrum, signal, CUFFT_INVERSE);
            }
        }
    }

private:
    void execute(void* in, void* out, int sign) const {
        using C = cufftComplex;
        using Z = cufftDoubleComplex;
        switch (cufft_type(job_.transform)) {
            case CUFFT_C2C:
                return library().cufftExecC2C(handle_, static_cast<C*>(in), static_cast<C*>(out), sign);
            case CUFFT_Z2Z:
                return library().cufftExecZ2Z(handle_, static_cast<Z*>(in), static_cast<Z*>(out), sign);
            case CUFFT_R2C:
                return library().cufftExecR2C(handle_, static_cast<float*>(in), static_cast<C*>(out));
            case CUFFT_D2Z:
                return library().cufftExecD2Z(handle_, static_cast<double*>(in), static_cast<Z*>(out));
            case CUFFT_C2R:
                return library().cufftExecC2R(handle_, static_cast<C*>(in), static_cast<float*>(out));
            case CUFFT_Z2D:
                return library().cufftExecZ2D(handle_, static_cast<Z*>(in), static_cast<double*>(out));
        }
    }

    RawJob job_;
    CUcontext context_;
    std::byte* signal_;
    std::byte* spectrum_;
    const decltype(detail::cufft::Library::cufftDestroy)& destroy_ = library().cufftDestroy;
    cufftHandle handle_ = 0;
};

}  // namespace

RawTransform plan_raw_cufft(const RawJob& job) {
    const auto plan = std::make_shared<const CufftPlan>(job);
    plan->make();
    return [plan] { plan->enqueue(); };
}

}  // namespace lamina::bench
