// What only CUDA's programs have: PTX, cubins, and shared memory beyond 48 KiB.
#include <elf.h>

#include <cstring>

#include "tests/support/subjects.hpp"

using namespace lamina;

namespace {

// With no zero at its end, as a file has none.
constexpr std::string_view store_ptx = R"(
    .version 7.0
    .target sm_52
    .address_size 64
    .visible .entry store(.param .u64 target, .param .u32 value) {
        .reg .b32 %value;
        .reg .b64 %address;
        ld.param.u64 %address, [target];
        ld.param.u32 %value, [value];
        st.u32 [%address], %value;
        ret;
    })";

Program load_text(const Device& device, std::string_view text) {
    return Program::load(device, std::as_bytes(std::span(text)));
}

}  // namespace

TEST_CASE("PTX that was written by hand runs") {
    const Queue queue(Device::open("cuda"));
    const Array<int> cells = zeros<int>(queue, {3});
    load_text(queue.device(), store_ptx).kernel("store").launch(queue, {}, pointer_to(cells[Range{1}]), 42);
    CHECK(to_vector(queue, cells) == std::vector{0, 42, 0});
}

TEST_CASE("arguments are checked against a loaded kernel's parameters") {
    const Queue queue(Device::open("cuda"));
    const Kernel store = load_text(queue.device(), store_ptx).kernel("store");
    const auto cell = pointer_to(Array<int>(queue.device(), {1}));
    CHECK_THROWS_AS(store.launch(queue, {}, cell), InvalidArgument);
    CHECK_THROWS_AS(store.launch(queue, {}, cell, 42.0), InvalidArgument);
    CHECK_THROWS_AS(store.launch(queue, {}, cell, cell), InvalidArgument);
}

TEST_CASE("bad PTX is refused with the driver's log") {
    std::string text(store_ptx);
    text.replace(text.find("st.u32"), 2, "stash");
    CHECK_REFUSES(load_text(Device::open("cuda"), text), CompileError, "CUDA_ERROR_INVALID_PTX (218)", "stash");
}

TEST_CASE("a binary that is cut short never reaches the driver") {
    const Device device = Device::open("cuda");
    Elf64_Ehdr header{};
    std::memcpy(header.e_ident, ELFMAG, SELFMAG);
    header.e_shoff = sizeof header;
    header.e_shnum = 1;
    header.e_shentsize = sizeof(Elf64_Shdr);
    const auto cubin = std::as_bytes(std::span(&header, 1));
    CHECK_REFUSES(Program::load(device, cubin), CompileError, "cut short at 64 bytes");
    CHECK_REFUSES(Program::load(device, cubin.first(10)), CompileError, "cut short at 10 bytes");

    // The magic number, version 1 and a header of 16 bytes, then the size of a body that is not there.
    const std::array<std::uint64_t, 2> fat_binary{0x0010'0001'BA55'ED50, 1000};
    CHECK_REFUSES(Program::load(device, std::as_bytes(std::span(fat_binary))), CompileError, "cut short at 16 bytes");
}

TEST_CASE("a kernel can have all the shared memory that its GPU gives on request") {
    REQUIRE(Device::open("cuda").info().backend == Backend::cuda);  // or the loop would check nothing
    for (const Device& device : Device::all()) {
        if (device.info().backend != Backend::cuda) continue;
        const Kernel kernel = Program::compile(device, R"(
            extern "C" __global__ void reach(int* out, int last) {
                extern __shared__ int tile[];
                if (threadIdx.x == 0) tile[last] = 7;
                __syncthreads();
                if (threadIdx.x == 1) *out = tile[last];
            })")
                                  .kernel("reach");
        const std::size_t bytes = kernel.attributes().max_dynamic_shared_bytes;
        CHECK(bytes >= 48 * 1024);
        CHECK(kernel.active_blocks(2, bytes) >= 1);
        const Queue queue(device);
        const Array<int> out(device, {1});
        kernel.launch(queue, {{1}, {2}, bytes}, pointer_to(out), static_cast<int>(bytes / sizeof(int) - 1));
        CHECK(to_vector(queue, out) == std::vector{7});
    }
}
