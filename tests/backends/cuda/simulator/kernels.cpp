// The simulator runs what NVRTC makes of a kernel as the host would run its source.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "tests/backends/cuda/simulator/breach.hpp"

using namespace lamina::test;

namespace {

// Applies each expression of `x` to each input, on the device and on the host.
#define EXPRESSION(expression)                                      \
    {                                                               \
#expression, [](T x) { return static_cast<T>(expression); } \
    }

template <class T>
struct Expression {
    std::string text;
    T (*on_host)(T);
};

template <class T, class Compare>
void check_expressions(const std::string& type, const std::vector<T>& inputs,
                       const std::vector<Expression<T>>& expressions, Compare agree) {
    std::string source = "typedef " + type + R"( T; extern "C" __global__ void apply(const T* in, T* out) {)";
    source += "const T x = in[threadIdx.x]; out += threadIdx.x;";
    for (const auto& expression : expressions) source += "*out = " + expression.text + "; out += blockDim.x;";

    const raw::ContextGuard guard(raw::primary_context(0));
    const raw::Module module(source + "}");
    const auto in = raw::upload(inputs);
    const auto out = raw::allocate(inputs.size() * expressions.size() * sizeof(T));
    REQUIRE(module.launch("apply", {.threads = static_cast<unsigned>(inputs.size())}, in.get(), out.get()) ==
            CUDA_SUCCESS);
    const std::vector<T> results = raw::download<T>(out.get(), inputs.size() * expressions.size());
    for (std::size_t i = 0; i < results.size(); ++i) {
        const Expression<T>& expression = expressions[i / inputs.size()];
        const T x = inputs[i % inputs.size()];
        INFO(expression.text << " of " << +x << " gave " << +results[i] << ", not " << +expression.on_host(x));
        CHECK(agree(results[i], expression.on_host(x)));
    }
}

template <class T>
void check_mathematics(const std::string& type) {
    using namespace std;  // the expressions are CUDA's too
    const T infinity = std::numeric_limits<T>::infinity();
    // The large ones take the slow path of the range reduction, which is a call with carries and local memory.
    const std::vector<T> inputs{0,      T(0.3),   T(-0.7), T(1.5),   T(-2.5), T(17.25),
                                T(3e5), T(-7e12), T(1e30), infinity, NAN};
    check_expressions<T>(
        type, inputs, {EXPRESSION(sin(x)),         EXPRESSION(cos(x)),         EXPRESSION(tan(x)),
                       EXPRESSION(exp(x)),         EXPRESSION(log(x)),         EXPRESSION(sqrt(x)),
                       EXPRESSION(cbrt(x)),        EXPRESSION(pow(x, T(1.7))), EXPRESSION(atan2(x, T(2))),
                       EXPRESSION(hypot(x, T(3))), EXPRESSION(tanh(x)),        EXPRESSION(erf(x)),
                       EXPRESSION(asin(x)),        EXPRESSION(expm1(x)),       EXPRESSION(round(x)),
                       EXPRESSION(floor(x)),       EXPRESSION(ceil(x)),        EXPRESSION(rint(x)),
                       EXPRESSION(fmod(x, T(3))),  EXPRESSION(fmin(x, T(1))),  EXPRESSION(copysign(T(2), x)),
                       EXPRESSION(1 / x),          EXPRESSION(isnan(x)),       EXPRESSION(fabs(x) < 1e6 ? int(x) : -1)},
        [](T got, T want) {
            if (std::isnan(want)) return std::isnan(got);
            return got == want || std::abs(got - want) <= 4 * std::numeric_limits<T>::epsilon() * std::abs(want);
        });
}

template <class T>
void check_integers(const std::string& type) {
    using Limits = std::numeric_limits<T>;
    const std::vector<T> inputs{0, 1, 2, 7, 100, T(-1), T(-100), Limits::max(), Limits::min(), Limits::max() / 3};
    check_expressions<T>(
        type, inputs,
        {EXPRESSION(x / 7), EXPRESSION(x % 10), EXPRESSION(x == 0 ? 0 : 120 / x), EXPRESSION(x == 0 ? 0 : 120 % x),
         EXPRESSION(x >> 3), EXPRESSION(x >> (x & 7)), EXPRESSION((x & 15) << 2), EXPRESSION(~x ^ (x | 5)),
         EXPRESSION(x / 4 * 3), EXPRESSION((x >> 2) & 7), EXPRESSION(x < 5 ? x : 5), EXPRESSION(short(x)),
         EXPRESSION((signed char)x), EXPRESSION(unsigned(x) << 5 | unsigned(x) >> 27), EXPRESSION(double(x) / 2),
         EXPRESSION(x > 1 && x != 7)},
        std::equal_to<>{});
}

#undef EXPRESSION

}  // namespace

TEST_CASE("the simulator's mathematical functions agree with the host's") {
    check_mathematics<float>("float");
    check_mathematics<double>("double");
}

TEST_CASE("the simulator's approximate sine and cosine are as wrong as the PTX manual allows, and no more") {
    const auto [largest_angle, allowed] =
        GENERATE(std::pair(6.28F, std::exp2(-20.5)), std::pair(314.0F, std::exp2(-14.7)));
    std::vector<float> angles(201);
    for (int i = 0; i < 201; ++i) angles[i] = largest_angle * static_cast<float>(i - 100) / 100;

    const raw::ContextGuard guard(raw::primary_context(0));
    const raw::Module module(R"(extern "C" __global__ void turn(const float* angles, float2* out) {
        out[threadIdx.x] = make_float2(__cosf(angles[threadIdx.x]), __sinf(angles[threadIdx.x]));
    })");
    const auto in = raw::upload(angles);
    const auto out = raw::allocate(2 * angles.size() * sizeof(float));
    REQUIRE(module.launch("turn", {.threads = 201}, in.get(), out.get()) == CUDA_SUCCESS);
    const std::vector<float> results = raw::download<float>(out.get(), 2 * angles.size());
    for (const std::size_t is_sine : {0, 1}) {
        std::vector<double> errors(angles.size());
        for (std::size_t i = 0; i < angles.size(); ++i) {
            const double angle = angles[i];
            errors[i] = results[2 * i + is_sine] - (is_sine == 1 ? std::sin(angle) : std::cos(angle));
        }
        CHECK(errors[100] == 0);
        for (const double worst : {std::ranges::max(errors), -std::ranges::min(errors)}) {
            CHECK(worst <= allowed);
            CHECK(worst > 0.9 * allowed);
        }
    }
}

TEST_CASE("the first simulated device gives a block as much shared memory as an H100 does") {
    int bytes = 0;
    raw::driver().cuDeviceGetAttribute(&bytes, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 0);
    CHECK(bytes == 227 << 10);
}

TEST_CASE("the simulator's integer operations agree with the host's") {
    check_integers<signed char>("signed char");
    check_integers<unsigned short>("unsigned short");
    check_integers<int>("int");
    check_integers<unsigned>("unsigned");
    check_integers<long long>("long long");
    check_integers<unsigned long long>("unsigned long long");
}

TEST_CASE("simulated lanes diverge, meet again and work together") {
    const raw::ContextGuard guard(raw::primary_context(0));
    const raw::Module module(R"(
        struct Job { int* steps; unsigned long long* total; unsigned* odd; char first; };
        __device__ __noinline__ int collatz(long long n) {
            int steps = 0;
            for (; n != 1; ++steps) n = n % 2 ? 3 * n + 1 : n / 2;
            return steps;
        }
        extern "C" __global__ void count(Job job) {
            __shared__ int of_warp[3];
            const int i = blockIdx.x * blockDim.x + threadIdx.x;
            int sum = job.steps[i] = collatz(job.first + i);
            const unsigned odd = __ballot_sync(~0u, sum & 1);
            for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_down_sync(~0u, sum, distance);
            if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = sum, atomicAdd(job.odd, __popc(odd));
            __syncthreads();
            if (threadIdx.x == 0) atomicAdd(job.total, of_warp[0] + of_warp[1] + of_warp[2]);
        })");
    std::vector<int> expected(5 * 96);
    for (std::size_t i = 0; i < expected.size(); ++i) {
        for (std::size_t n = 3 + i; n != 1; n = n % 2 == 1 ? 3 * n + 1 : n / 2) ++expected[i];
    }

    const auto steps = raw::allocate(expected.size() * sizeof(int));
    const auto total = raw::upload<long long>({0});
    const auto odd = raw::upload<int>({0});
    const struct {
        CUdeviceptr steps, total, odd;
        char first;
    } job{steps.get(), total.get(), odd.get(), 3};
    REQUIRE(module.launch("count", {.blocks = 5, .threads = 96}, job) == CUDA_SUCCESS);
    CHECK(raw::download<int>(steps.get(), expected.size()) == expected);
    CHECK(raw::download<long long>(total.get(), 1)[0] == std::reduce(expected.begin(), expected.end()));
    CHECK(raw::download<int>(odd.get(), 1)[0] == std::ranges::count_if(expected, [](int n) { return n % 2 == 1; }));
}

TEST_CASE("source that is not valid CUDA is refused by the real compiler") {
    // Valid C++, but a kernel may not call a function of the host.
    CHECK_REFUSES(raw::compile("__host__ int one() { return 1; } __global__ void k(int* p) { *p = one(); }"),
                  std::runtime_error, "test.cu", "error");
}
