// Prints engines, routes and explanations.
#include <ostream>

#include <lamina/fft/options.hpp>

namespace lamina::fft {

std::ostream& operator<<(std::ostream& stream, Engine engine) {
    switch (engine) {
        case Engine::automatic:
            return stream << "automatic";
        case Engine::vkfft:
            return stream << "vkfft";
        case Engine::cufft:
            return stream << "cufft";
        case Engine::cpu:
            return stream << "cpu";
    }
    return stream << static_cast<int>(engine);
}

std::ostream& operator<<(std::ostream& stream, Route route) {
    switch (route) {
        case Route::direct:
            return stream << "direct";
        case Route::sub_buffer:
            return stream << "sub_buffer";
        case Route::staged:
            return stream << "staged";
    }
    return stream << static_cast<int>(route);
}

std::ostream& operator<<(std::ostream& stream, const Explanation& explanation) {
    stream << "engine " << explanation.engine << ", input " << explanation.input << ", output " << explanation.output
           << ", " << explanation.scratch_bytes << " bytes of scratch, " << explanation.launches
           << (explanation.launches == 1 ? " launch, " : " launches, ") << explanation.passes
           << (explanation.passes == 1 ? " pass" : " passes");
    if (explanation.input_is_fused) stream << ", input fused";
    if (explanation.output_is_fused) stream << ", output fused";
    return explanation.reason.empty() ? stream : stream << ": " << explanation.reason;
}

}  // namespace lamina::fft
