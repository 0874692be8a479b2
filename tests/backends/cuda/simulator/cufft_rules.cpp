// The cuFFT stand-in keeps the manual's unkind rules.
#include <cmath>

#include "fft/engines/cufft/library.hpp"
#include "tests/backends/cuda/simulator/breach.hpp"

using namespace lamina::test;
using lamina::detail::cufft::library;

namespace {

// One packed real transform with no work area yet.
class RawPlan {
public:
    RawPlan(long long length, cufftType type) {
        library().cufftCreate(&handle);
        library().cufftSetAutoAllocation(handle, 0);
        library().cufftMakePlanMany64(handle, 1, &length, &length, 1, length, &length, 1, length, type, 1, &work_bytes);
    }
    RawPlan(const RawPlan&) = delete;
    RawPlan& operator=(const RawPlan&) = delete;
    ~RawPlan() { library().cufftDestroy.unchecked(handle); }

    cufftResult forward(CUdeviceptr input, CUdeviceptr output) const {
        return library().cufftExecR2C.unchecked(handle, reinterpret_cast<float*>(input),
                                                reinterpret_cast<cufftComplex*>(output));
    }
    void inverse(CUdeviceptr input, CUdeviceptr output) const {
        library().cufftExecC2R(handle, reinterpret_cast<cufftComplex*>(input), reinterpret_cast<float*>(output));
    }

    cufftHandle handle = 0;
    std::size_t work_bytes = 0;
};

}  // namespace

TEST_CASE("cuFFT refuses real data at an odd element") {
    const raw::ContextGuard guard(raw::primary_context(0));
    const RawPlan plan(4, CUFFT_R2C);
    const auto input = raw::upload<float>({9, 9, 1, 2, 3, 4});
    const auto output = raw::allocate(3 * sizeof(cufftComplex));
    CHECK(plan.forward(input.get() + sizeof(float), output.get()) == CUFFT_INVALID_VALUE);
    check_breach("alignment");
    REQUIRE(plan.forward(input.get() + 2 * sizeof(float), output.get()) == CUFFT_SUCCESS);
    CHECK(raw::download<float>(output.get(), 6) == std::vector<float>{10, 0, -2, 2, -2, 0});
}

TEST_CASE("cuFFT needs all of its work area, apart from the data, and writes to it") {
    const raw::ContextGuard guard(raw::primary_context(0));
    const RawPlan plan(256, CUFFT_R2C);
    const auto input = raw::upload(std::vector<float>(256));
    const auto output = raw::allocate(plan.work_bytes);
    const auto work = raw::upload(std::vector<char>(plan.work_bytes));
    const auto run_with = [&](CUdeviceptr area) {
        library().cufftSetWorkArea(plan.handle, reinterpret_cast<void*>(area));
        return plan.forward(input.get(), output.get());
    };
    CHECK(run_with(0) == CUFFT_INVALID_VALUE);
    check_breach("missing");
    CHECK(run_with(work.get() + 16) == CUFFT_INVALID_VALUE);
    check_breach("overruns");
    CHECK(run_with(output.get()) == CUFFT_INVALID_VALUE);
    check_breach("overlaps");
    REQUIRE(run_with(work.get()) == CUFFT_SUCCESS);
    CHECK(std::isnan(raw::download<float>(work.get(), 1)[0]));
}

TEST_CASE("cuFFT destroys the input of a complex-to-real transform, which must be Hermitian") {
    const raw::ContextGuard guard(raw::primary_context(0));
    const RawPlan plan(4, CUFFT_C2R);
    const auto output = raw::allocate(4 * sizeof(float));

    const auto hermitian = raw::upload<float>({10, 0, -2, 2, -2, 0});
    plan.inverse(hermitian.get(), output.get());
    CHECK(raw::download<float>(output.get(), 4) == std::vector<float>{4, 8, 12, 16});
    CHECK(std::isnan(raw::download<float>(hermitian.get(), 1)[0]));

    const auto imaginary_mean = raw::upload<float>({10, 1, -2, 2, -2, 0});
    plan.inverse(imaginary_mean.get(), output.get());
    CHECK(std::isnan(raw::download<float>(output.get(), 1)[0]));
}
