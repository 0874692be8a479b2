// Integer and floating-point arithmetic. Of the instructions that a GPU approximates, sin and cos are as wrong as the
// PTX manual allows, and the others are as exact as the host's library.
#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "tests/support/cuda_sim/ptx/builder.hpp"
#include "tests/support/cuda_sim/ptx/warp.hpp"

namespace cuda_sim::ptx {
namespace {

__extension__ using Int128 = __int128;
__extension__ using Uint128 = unsigned __int128;

template <class T>
using Wider = std::conditional_t<sizeof(T) == 8, std::conditional_t<std::is_signed_v<T>, Int128, Uint128>,
                                 std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>>;

// What mul.wide gives.
template <class T>
using Doubled = std::conditional_t<sizeof(T) == 2, std::conditional_t<std::is_signed_v<T>, int, unsigned>,
                                   std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>>;

// A GPU does not trap on division by zero or on overflow.
template <class T>
T quotient(T a, T b) {
    if (b == 0) return static_cast<T>(-1);
    return static_cast<T>(std::is_signed_v<T> && b == static_cast<T>(-1) ? -a : a / b);
}

// The manual allows sin.approx and cos.approx an absolute error of 2^-20.5 for angles up to 2 pi, and of 2^-14.7 up to
// 100 pi. This adds all of it, with a sign that depends on the angle alone. An angle of zero is exact.
double with_allowed_error(double exact, double angle) {
    if (angle == 0) return exact;
    constexpr double rounding_to_float = 0x1p-25;
    const double error = std::exp2(std::abs(angle) <= 2 * std::numbers::pi ? -20.5 : -14.7) - rounding_to_float;
    const bool is_too_high = (std::bit_cast<std::uint64_t>(angle) >> 29) * 0x9E37'79B9'7F4A'7C15 >> 63 != 0;
    return std::clamp(is_too_high ? exact + error : exact - error, -1.0, 1.0);
}

template <class T>
Handler float_operation(const std::string& name) {
    if (name == "add") return lanewise<T, T, T>(std::plus<>{});
    if (name == "sub") return lanewise<T, T, T>(std::minus<>{});
    if (name == "mul") return lanewise<T, T, T>(std::multiplies<>{});
    if (name == "div") return lanewise<T, T, T>(std::divides<>{});
    if (name == "fma" || name == "mad") return lanewise<T, T, T, T>([](T a, T b, T c) { return std::fma(a, b, c); });
    if (name == "neg") return lanewise<T, T>(std::negate<>{});
    if (name == "abs") return lanewise<T, T>([](T a) { return std::abs(a); });
    if (name == "min") return lanewise<T, T, T>([](T a, T b) { return std::fmin(a, b); });
    if (name == "max") return lanewise<T, T, T>([](T a, T b) { return std::fmax(a, b); });
    if (name == "copysign") return lanewise<T, T, T>([](T sign, T a) { return std::copysign(a, sign); });
    if (name == "rcp") return lanewise<T, T>([](T a) { return 1 / a; });
    if (name == "sqrt") return lanewise<T, T>([](T a) { return std::sqrt(a); });
    if (name == "rsqrt") return lanewise<T, T>([](T a) { return 1 / std::sqrt(a); });
    if (name == "sin") return lanewise<T, T>([](double a) { return with_allowed_error(std::sin(a), a); });
    if (name == "cos") return lanewise<T, T>([](double a) { return with_allowed_error(std::cos(a), a); });
    if (name == "tanh") return lanewise<T, T>([](T a) { return std::tanh(a); });
    if (name == "ex2") return lanewise<T, T>([](T a) { return std::exp2(a); });
    if (name == "lg2") return lanewise<T, T>([](T a) { return std::log2(a); });
    return nullptr;
}

template <class T>
Handler integer_operation(const std::string& name) {
    if (name == "add") return lanewise<T, T, T>(std::plus<>{});
    if (name == "sub") return lanewise<T, T, T>(std::minus<>{});
    if (name == "mul") return lanewise<T, T, T>(std::multiplies<>{});
    if (name == "mad") return lanewise<T, T, T, T>([](T a, T b, T c) { return a * b + c; });
    if (name == "div") return lanewise<T, T, T>([](T a, T b) { return quotient(a, b); });
    if (name == "rem") return lanewise<T, T, T>([](T a, T b) { return a - quotient(a, b) * b; });
    if (name == "neg") return lanewise<T, T>(std::negate<>{});
    if (name == "abs") return lanewise<T, T>([](T a) { return a > 0 ? a : -a; });
    if (name == "min") return lanewise<T, T, T>([](T a, T b) { return std::min(a, b); });
    if (name == "max") return lanewise<T, T, T>([](T a, T b) { return std::max(a, b); });
    return nullptr;
}

Handler operation(const std::string& name, Type type) {
    if (type.is_float()) return for_float(type, [&]<class T>(T) { return float_operation<T>(name); });
    return for_integer(type, [&]<class T>(T) { return integer_operation<T>(name); });
}

// The low half, the high half or all of an integer product.
Handler product(const Statement& statement) {
    return for_integer(statement.type(), [&]<class T>(T) {
        if (statement.has("wide")) return lanewise<Doubled<T>, T, T>([](T a, T b) { return Doubled<T>{a} * b; });
        if (statement.has("hi")) return lanewise<T, T, T>([](T a, T b) { return Wider<T>{a} * b >> 8 * sizeof(T); });
        return integer_operation<T>("mul");
    });
}

// a + b or a - b, taking the carry in for addc, subc and madc, and giving it out for the .cc forms.
void emit_with_carry(Builder& builder, const Statement& statement, Type type, Operand a, Operand b) {
    const bool subtract = statement.name.starts_with("sub");
    const Operand carry = statement.name.ends_with('c') ? builder.carry() : builder.constant(0, u32);
    const Handler sum = for_bits(type, [&]<class T>(T) {
        return subtract ? lanewise<T, T, T, unsigned>([](T x, T y, unsigned c) { return x - y - c; })
                        : lanewise<T, T, T, unsigned>([](T x, T y, unsigned c) { return x + y + c; });
    });
    const Handler overflow = for_bits(type, [&]<class T>(T) {
        return subtract
                   ? lanewise<bool, T, T, unsigned>([](T x, T y, unsigned c) { return x < Wider<T>{y} + c; })
                   : lanewise<bool, T, T, unsigned>([](T x, T y, unsigned c) { return Wider<T>{x} + y + c > ~T{}; });
    });
    const Operand carry_out = builder.compute(u32, overflow, {a, b, carry});
    builder.assign(statement.terms[0], type, sum, {a, b, carry});
    if (statement.has("cc")) builder.copy(builder.carry(), u32, carry_out);
}

}  // namespace

bool emit_arithmetic(Builder& builder, const Statement& statement) {
    if (statement.types.size() != 1) return false;
    const std::string& name = statement.name;
    const Type type = statement.type();
    const Type result_type{type.kind, statement.has("wide") ? 2 * type.bytes : type.bytes};
    const bool carries = statement.has("cc") || name == "addc" || name == "subc" || name == "madc";
    const bool is_partial_product = statement.has("wide") || statement.has("hi");
    const Handler run = is_partial_product && name == "mul" ? product(statement) : operation(name, type);
    if (run == nullptr && !carries) return false;

    std::array<Operand, 3> sources;
    for (std::size_t i = 1; i < statement.terms.size(); ++i) {
        sources.at(i - 1) = builder.source(statement.terms[i], i == 3 ? result_type : type);
    }
    auto [a, b, c] = sources;
    const bool in_two_steps = name.starts_with("mad") && (carries || is_partial_product);
    if (in_two_steps) {
        a = builder.compute(result_type, product(statement), {a, b});
        b = c;
    }
    if (carries) {
        emit_with_carry(builder, statement, type, a, b);
    } else {
        builder.assign(statement.terms.at(0), result_type, in_two_steps ? operation("add", result_type) : run,
                       {a, b, c});
    }
    return true;
}

}  // namespace cuda_sim::ptx
