// Builds a Recording. The stand-ins for the driver's functions call it while VkFFT plans on this thread.
#pragma once

#include <clocale>
#include <deque>
#include <span>
#include <string_view>
#include <unordered_set>

#include "fft/engines/vkfft/recording.hpp"

namespace lamina::detail::vkfft {

// Gives the calling thread the "C" locale for a scope. Under a decimal comma, 1.2.26 writes kernels that are silently
// wrong, and 1.3.4 writes ones that do not compile.
class ClassicLocale : backend::Resource {
public:
    ClassicLocale();
    ~ClassicLocale() override;

private:
    locale_t classic_;
    locale_t previous_;
};

// Stands in for the C heap, and frees at its end what is still allocated. 1.3.4 leaks up to 180 KiB for each plan.
class TrackedHeap : backend::Resource {
public:
    ~TrackedHeap() override;

    // Takes charge of a block from malloc or calloc, which may be null.
    void* adopt(void* block);
    void release(void* block);

private:
    std::unordered_set<void*> blocks_;
};

class Recorder : backend::Resource {
public:
    // What VkFFT holds in place of the driver's handles.
    struct MemoryHandle {
        Slot slot;
        std::size_t bytes;
    };
    struct KernelHandle {
        KernelSource source;
        std::vector<Slot> arguments;
    };

    // It is the thread's current one while it lives.
    explicit Recorder(const Target& target);
    ~Recorder() override;
    static Recorder& current();

    const Target& target() const { return target_; }
    TrackedHeap& heap() { return heap_; }

    MemoryHandle& memory(Slot slot) { return memory_[slot]; }
    MemoryHandle& allocate(std::size_t bytes);
    void upload(const MemoryHandle& table, std::span<const std::byte> bytes);

    // VkFFT takes each program's one kernel before it makes the next program.
    void begin_program(std::string_view text) { program_text_ = text; }
    KernelHandle& take_kernel(std::string_view name);
    void launch(const KernelHandle& kernel, const Launch& launch);

    // Launches from here on are the transform's own.
    void end_setup() { in_setup_ = false; }
    // `padded_length` is that of the transform which VkFFT runs in place of the tile's.
    Recording finish(const Tile& tile, Index padded_length);

private:
    const Target& target_;
    ClassicLocale locale_;
    TrackedHeap heap_;
    std::deque<MemoryHandle> memory_;
    std::deque<KernelHandle> kernels_;
    std::string program_text_;
    bool in_setup_ = true;
    Recording recording_;
};

// Throws Unsupported.
[[noreturn]] void fail_to_generate(const Tile& tile, int vkfft_result);

}  // namespace lamina::detail::vkfft
