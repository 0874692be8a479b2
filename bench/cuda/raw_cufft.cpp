// cuFFT on its own, with its default work area.
#include <array>
#include <memory>

#include "bench/cuda/raw_engines.hpp"
#include "fft/engines/cufft/library.hpp"

namespace lamina::bench {

RawTransform raw_cufft(const RawJob& job) {
    using detail::cufft::library;
    const std::shared_ptr<cufftHandle> plan(new cufftHandle(0), [](const cufftHandle* handle) {
        library().cufftDestroy.unchecked(*handle);
        delete handle;
    });
    library().cufftCreate(plan.get());
    std::array lengths{job.length, job.length, job.length};
    std::size_t work_bytes = 0;
    library().cufftMakePlanMany64(*plan, 3, lengths.data(), nullptr, 1, 0, nullptr, 1, 0, CUFFT_D2Z, 1, &work_bytes);
    library().cufftSetStream(*plan, job.stream);
    return [plan, job] {
        library().cufftExecD2Z(*plan, reinterpret_cast<double*>(job.signal),
                               reinterpret_cast<cufftDoubleComplex*>(job.spectrum));
    };
}

}  // namespace lamina::bench
