// What is made of a device, and of a length on it.
#include "tests/unit/fft/engines/vkfft/samples.hpp"

namespace lamina::detail::vkfft {

TEST_CASE("VkFFT is told of 64 KiB of OpenCL local memory at most") {
    CHECK(gpu(1024).limits.shared_bytes == 64 << 10);
    CHECK(gpu(48).limits.shared_bytes == 48 << 10);
}

TEST_CASE("drivers with known faults are told from their neighbours") {
    const auto pocl = [](std::string_view version) {
        return OpenclDriver{"Portable Computing Language", version, intel_vendor, true};
    };
    CHECK(miscompiles_vkfft(pocl("OpenCL 3.0 PoCL 7.0  Linux, Release")));
    CHECK(miscompiles_vkfft(pocl("OpenCL 3.0 PoCL 7.1+debian  Linux")));
    CHECK_FALSE(miscompiles_vkfft(pocl("OpenCL 3.0 PoCL 6.0  Linux, LLVM 17.0.6")));

    const auto target_of = [](const OpenclDriver& driver) { return opencl_target(limits_with(32), driver); };
    const Target intel_cpu = target_of({"Intel(R) OpenCL", "OpenCL 3.0 LINUX", intel_vendor, true});
    CHECK(intel_cpu.has_faulty_radix_11_and_13);
    CHECK_FALSE(target_of({"Intel(R) OpenCL Graphics", "OpenCL 3.0", intel_vendor, false}).has_faulty_radix_11_and_13);
    CHECK_FALSE(target_of(pocl("OpenCL 3.0 PoCL 3.1")).has_faulty_radix_11_and_13);
}

TEST_CASE("a row is short if it fits in local memory, padded as Bluestein's algorithm may pad it") {
    CHECK(is_short_row(4096, Precision::f32, gpu()));
    CHECK_FALSE(is_short_row(4096, Precision::f64, gpu()));
    CHECK(is_short_row(2039, Precision::f32, gpu()));
    CHECK_FALSE(is_short_row(2104, Precision::f32, gpu()));
    CHECK_FALSE(is_short_row(1031, Precision::f64, gpu()));
    CHECK(is_short_row(6000, Precision::f32, gpu(48)));
    CHECK_FALSE(is_short_row(4096, Precision::f32, gpu(32, nvidia_vendor)));
}

TEST_CASE("three passes reach the cube of what one strided pass holds, if the length's factors allow") {
    CHECK(fits_three_passes(Index{1} << 27, gpu()));
    CHECK_FALSE(fits_three_passes(Index{1} << 28, gpu()));
    CHECK(fits_three_passes(Index{1} << 28, gpu(32, amd_vendor)));
    CHECK(fits_three_passes(169 * 169 * 169, gpu()));
    CHECK_FALSE(fits_three_passes(169 * 169 * 169 * 13, gpu()));
}

}  // namespace lamina::detail::vkfft
