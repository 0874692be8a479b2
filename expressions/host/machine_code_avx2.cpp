// Generates the loop of a plain formula for x86-64 with AVX2. Such a loop waits for memory, so wider vectors would
// gain nothing.
#include <algorithm>
#include <cstddef>
#include <memory>

#include <xbyak/xbyak_util.h>

#include "core/support/bounded_cache.hpp"
#include "core/support/environment.hpp"
#include "expressions/host/machine_code.hpp"

namespace lamina::detail::expressions {
namespace {

using Xbyak::Reg64;
using Xbyak::Ymm;

constexpr int vector_bytes = 32;
constexpr int value_registers = 14;  // the other two are for temporaries
constexpr int pointer_registers = 9;
constexpr std::size_t most_instructions = 256;
constexpr std::size_t bytes_for_an_instruction = 256;
// Strided operands go one element at a time, which beats gathering them into vectors only for a short formula.
constexpr std::size_t most_strided_steps = 12;

// Thrown for a formula that turns out to be beyond this generator.
struct Declined {};

// Whether its parts take 16 bits in memory.
bool is_narrow(NumberType type) { return traits_of(type).part_size == 2; }

// Whether a step is in the result's lane, or only brings 16-bit integers into single precision.
bool keeps_to_lane(const Program& program, const Instruction& step, Lane lane) {
    if (step.kind == Instruction::Kind::primitive && step.primitive == Primitive::to_f32) {
        return lane == Lane::f32 && program.working_lane(step) == Lane::i32;
    }
    return step.lane == lane ||
           (lane == Lane::f32 && step.kind == Instruction::Kind::load && is_narrow(program.inputs[step.input]));
}

bool has_only_known_steps(const Pass& pass) {
    for (std::size_t operand = 0; operand < pass.tiling.shifts.size(); ++operand) {
        if (!known_step(pass, operand)) return false;
    }
    return true;
}

// Code that is writable while it is made, and then only executable.
class Code : public Xbyak::CodeGenerator {
public:
    explicit Code(const Program& program)
        : CodeGenerator((program.instructions.size() + 8) * bytes_for_an_instruction, Xbyak::DontSetProtectRWE) {}
};

// The instruction for the formula's precision: LAMINA_PACKED(vadd, ...) is vaddps or vaddpd.
#define LAMINA_PACKED(name, ...) (is_single_ ? code_.name##ps(__VA_ARGS__) : code_.name##pd(__VA_ARGS__))

class LoopWriter {
public:
    LoopWriter(Code& code, const Pass& pass, const BlockProgram& blocks)
        : code_(code), pass_(pass), program_(pass.program), blocks_(blocks) {}

    void write() {
        Xbyak::Label next_row;
        code_.L(next_row);
        write_row_invariants();
        int moving = 0;
        for (std::size_t operand = 0; operand < pointers_.size(); ++operand) {
            if (!moves(operand)) continue;
            if (moving == pointer_registers) throw Declined{};
            pointers_[operand] = frame_.t[++moving];
            code_.mov(pointers_[operand], cursor(operand, offsetof(Cursor, row)));
        }
        code_.mov(remaining_, columns_);
        if (has_only_known_steps(pass_)) write_loop(vector_bytes / part_size_);
        write_loop(1);
        for (std::size_t operand = 0; operand < pointers_.size(); ++operand) {
            code_.mov(remaining_, cursor(operand, offsetof(Cursor, y_stride)));
            code_.add(cursor(operand, offsetof(Cursor, row)), remaining_);
        }
        code_.dec(rows_);
        code_.jnz(next_row, Code::T_NEAR);
        code_.vzeroupper();
        frame_.close();
        code_.align(vector_bytes);
        code_.L(nans_);
        for (int lane = 0; lane < vector_bytes / 4; ++lane) code_.dd(float_nan_bits);
    }

private:
    // Splitting complex numbers within each half of a vector leaves its 8-byte quarters in this order, so real
    // operands beside them are put in it too. Doing so twice undoes it.
    static constexpr std::uint8_t middle_quarters_swapped = 0b11'01'10'00;
    static constexpr std::uint8_t quarters_reversed = 0b00'01'10'11;
    static constexpr std::uint8_t pairs_swapped = 0b10'11'00'01;

    int value_count() const { return static_cast<int>(program_.instructions.size()); }
    bool varies(int value) const { return blocks_.homes[value].varies; }
    bool moves(std::size_t operand) const { return pass_.tiling.x.strides[operand] != 0; }
    Xbyak::Address home(int value) const { return code_.ptr[homes_ + blocks_.homes[value].offset]; }
    Xbyak::Address cursor(std::size_t operand, std::size_t member) const {
        return code_.qword[cursors_ + operand * sizeof(Cursor) + member];
    }

    void write_row_invariants() {
        for (int value = 0; value < value_count(); ++value) {
            const Instruction& instruction = program_.instructions[value];
            if (varies(value)) continue;
            if (instruction.kind == Instruction::Kind::primitive) {
                write_arithmetic(instruction);
            } else if (instruction.kind == Instruction::Kind::load) {
                code_.mov(remaining_, cursor(instruction.input + 1, offsetof(Cursor, row)));
                if (is_narrow(program_.inputs[instruction.input])) throw Declined{};
                const Xbyak::Address part = code_.ptr[remaining_ + instruction.part * part_size_];
                is_single_ ? code_.vbroadcastss(result_, part) : code_.vbroadcastsd(result_, part);
            } else {
                continue;
            }
            code_.vmovups(home(value), result_);
        }
    }

    // Goes on while `width` elements remain.
    void write_loop(int width) {
        Xbyak::Label again;
        Xbyak::Label done;
        code_.cmp(remaining_, width);
        code_.jl(done, Code::T_NEAR);
        code_.L(again);
        for (int value = 0; value < value_count(); ++value) {
            const Instruction& instruction = program_.instructions[value];
            if (!varies(value)) continue;
            instruction.kind == Instruction::Kind::load ? write_load(instruction, width)
                                                        : write_arithmetic(instruction);
            code_.vmovaps(Ymm(blocks_.homes[value].strip), result_);
        }
        write_store(width);
        for (std::size_t operand = 0; operand < pointers_.size(); ++operand) {
            if (!moves(operand)) continue;
            if (const auto step = known_step(pass_, operand)) {
                code_.add(pointers_[operand], *step * width * static_cast<int>(size_of(operand_type(pass_, operand))));
            } else {
                code_.add(pointers_[operand], cursor(operand, offsetof(Cursor, x_stride)));
            }
        }
        code_.sub(remaining_, width);
        code_.cmp(remaining_, width);
        code_.jge(again, Code::T_NEAR);
        code_.L(done);
    }

    // The register that holds a value. One that is the same along the row is first brought into `temporary`.
    Ymm in_register(int value, const Ymm& temporary) {
        if (varies(value)) return Ymm(blocks_.homes[value].strip);
        code_.vmovups(temporary, home(value));
        return temporary;
    }

    // Into result_, as write_arithmetic does. A single element fills every lane, so that no unused one raises an
    // exception.
    void write_load(const Instruction& load, int width) {
        const std::size_t operand = load.input + 1;
        const NumberType type = program_.inputs[load.input];
        if (width == 1 && is_narrow(type)) {
            const Xbyak::Xmm bits(result_.getIdx());
            code_.vpbroadcastw(bits, code_.word[pointers_[operand] + load.part * 2]);
            write_widening(result_, bits, type);
            if (is_half(type)) write_one_nan(result_, result_);
            return;
        }
        if (width == 1) {
            const Xbyak::Address part = code_.ptr[pointers_[operand] + load.part * part_size_];
            return is_single_ ? code_.vbroadcastss(result_, part) : code_.vbroadcastsd(result_, part);
        }
        const bool is_reversed = known_step(pass_, operand) == -1;
        const Xbyak::RegExp lowest = pointers_[operand] - (is_reversed ? (width - 1) * size_of(type) : 0);
        is_narrow(type) ? write_widening(result_, code_.xword[lowest], type)
                        : code_.vmovups(result_, code_.ptr[lowest]);
        if (type == NumberType::c32) {
            write_widening(spare_, code_.xword[lowest + vector_bytes / 2], type);
            code_.vshufps(result_, result_, spare_, load.part == 0 ? 0b10'00'10'00 : 0b11'01'11'01);
        } else if (traits_of(type).parts == 2) {
            const Xbyak::Address rest = code_.ptr[lowest + vector_bytes];
            if (is_single_) code_.vshufps(result_, result_, rest, load.part == 0 ? 0b10'00'10'00 : 0b11'01'11'01);
            if (!is_single_) code_.vshufpd(result_, result_, rest, load.part == 0 ? 0b0000 : 0b1111);
        } else if (has_complex_) {
            code_.vpermpd(result_, result_, middle_quarters_swapped);
        }
        if (is_reversed) code_.vpermpd(result_, result_, quarters_reversed);
        if (is_reversed && is_single_) code_.vpermilps(result_, result_, pairs_swapped);
        if (is_half(type)) write_one_nan(result_, result_);
    }

    // From eight 16-bit parts to the lane's 32 bits.
    void write_widening(const Ymm& target, const Xbyak::Operand& source, NumberType type) {
        if (is_half(type)) return code_.vcvtph2ps(target, source);
        type == NumberType::i16 ? code_.vpmovsxwd(target, source) : code_.vpmovzxwd(target, source);
    }

    // Half precision has the same NaN on every backend, where the processor would keep the payload.
    void write_one_nan(const Ymm& target, const Ymm& value) {
        code_.vcmpunordps(spare_, value, value);
        code_.vblendvps(target, value, code_.ptr[Xbyak::util::rip + nans_], spare_);
    }

    // Of float16 or complex32.
    void write_half_store(int width) {
        constexpr std::uint8_t to_nearest_even = 0;
        const Reg64& target = pointers_[0];
        for (int part = 0; part < std::ssize(program_.results); ++part) {
            if (width == 1 || program_.results.size() == 1) {
                write_one_nan(result_, in_register(program_.results[part], result_));
                if (has_complex_ && width > 1) code_.vpermpd(result_, result_, middle_quarters_swapped);
            } else {
                const Ymm real = in_register(program_.results[0], result_);
                const Ymm imaginary = in_register(program_.results[1], spare_);
                part == 0 ? code_.vunpcklps(result_, real, imaginary) : code_.vunpckhps(result_, real, imaginary);
                write_one_nan(result_, result_);
            }
            const Xbyak::Xmm bits(result_.getIdx());
            code_.vcvtps2ph(bits, result_, to_nearest_even);
            width == 1 ? code_.vpextrw(code_.word[target + part * 2], bits, 0)
                       : code_.vmovups(code_.ptr[target + part * vector_bytes / 2], bits);
        }
    }

    void write_store(int width) {
        if (is_half(program_.result_type)) return write_half_store(width);
        const Reg64& target = pointers_[0];
        if (width == 1) {
            for (std::size_t part = 0; part < program_.results.size(); ++part) {
                const Xbyak::Xmm value(in_register(program_.results[part], spare_).getIdx());
                const Xbyak::Address place = code_.ptr[target + part * part_size_];
                is_single_ ? code_.vmovss(place, value) : code_.vmovsd(place, value);
            }
        } else if (program_.results.size() == 2) {
            for (const int half : {0, 1}) {
                const Ymm real = in_register(program_.results[0], result_);
                const Ymm imaginary = in_register(program_.results[1], spare_);
                half == 0 ? LAMINA_PACKED(vunpckl, result_, real, imaginary)
                          : LAMINA_PACKED(vunpckh, result_, real, imaginary);
                code_.vmovups(code_.ptr[target + half * vector_bytes], result_);
            }
        } else {
            const Ymm value = in_register(program_.results[0], result_);
            if (has_complex_) code_.vpermpd(result_, value, middle_quarters_swapped);
            code_.vmovups(code_.ptr[target], has_complex_ ? result_ : value);
        }
    }

    // Calls `write` with a value as the operand that may be in memory.
    template <class Write>
    void with_operand(int value, const Write& write) {
        varies(value) ? write(Ymm(blocks_.homes[value].strip)) : write(home(value));
    }

    void write_sign_bits() {
        code_.vpcmpeqd(spare_, spare_, spare_);
        is_single_ ? code_.vpslld(spare_, spare_, 31) : code_.vpsllq(spare_, spare_, 63);
    }

    // Leaves the value in result_.
    void write_arithmetic(const Instruction& instruction) {
        using enum Primitive;
        const auto& arguments = instruction.arguments;
        if (instruction.arity == 3) code_.vmovaps(result_, in_register(arguments[2], result_));
        if (instruction.arity == 4) {
            const Ymm third = in_register(arguments[2], result_);
            with_operand(arguments[3],
                         [&](const Xbyak::Operand& fourth) { LAMINA_PACKED(vmul, result_, third, fourth); });
        }
        if (instruction.primitive == negate || instruction.primitive == magnitude) write_sign_bits();
        const Ymm first = instruction.arity == 1 ? spare_ : in_register(arguments[0], spare_);
        with_operand(arguments[instruction.arity == 1 ? 0 : 1], [&](const Xbyak::Operand& last) {
            // clang-format off
            switch (instruction.primitive) {
                case add:               return LAMINA_PACKED(vadd, result_, first, last);
                case subtract:          return LAMINA_PACKED(vsub, result_, first, last);
                case multiply:          return LAMINA_PACKED(vmul, result_, first, last);
                case divide:            return LAMINA_PACKED(vdiv, result_, first, last);
                case negate:            return LAMINA_PACKED(vxor, result_, first, last);
                case magnitude:         return LAMINA_PACKED(vandn, result_, first, last);
                case to_f32:            return code_.vcvtdq2ps(result_, last);
                case sqrt:              return LAMINA_PACKED(vsqrt, result_, last);
                case multiply_add:
                case add_products:      return LAMINA_PACKED(vfmadd231, result_, first, last);
                case multiply_subtract:
                case subtract_products: return LAMINA_PACKED(vfmsub231, result_, first, last);
                case subtract_product:  return LAMINA_PACKED(vfnmadd231, result_, first, last);
                default:                throw Declined{};
            }
            // clang-format on
        });
    }

    Code& code_;
    const Pass& pass_;
    const Program& program_;
    const BlockProgram& blocks_;
    int part_size_ = traits_of(program_.result_type).lane == Lane::f32 ? 4 : 8;  // in a register
    bool is_single_ = part_size_ == sizeof(float);
    bool has_complex_ =
        program_.results.size() == 2 || std::any_of(program_.inputs.begin(), program_.inputs.end(),
                                                    [](NumberType type) { return traits_of(type).parts == 2; });
    Xbyak::util::StackFrame frame_{&code_, 4, 1 + pointer_registers, 0, false};
    Reg64 cursors_ = frame_.p[0];
    Reg64 homes_ = frame_.p[1];
    Reg64 columns_ = frame_.p[2];
    Reg64 rows_ = frame_.p[3];
    Reg64 remaining_ = frame_.t[0];
    std::vector<Reg64> pointers_ = std::vector<Reg64>(program_.inputs.size() + 1);
    Xbyak::Label nans_;
    Ymm result_{value_registers};
    Ymm spare_{value_registers + 1};
};

#undef LAMINA_PACKED

bool may_generate() {
    using Xbyak::util::Cpu;
    return made_once([] {
        const Cpu cpu;
        return environment("LAMINA_JIT") != "off" && cpu.has(Cpu::tAVX2) && cpu.has(Cpu::tFMA) && cpu.has(Cpu::tF16C);
    });
}

bool is_candidate(const Pass& pass, const BlockProgram& blocks) {
    const auto& instructions = pass.program.instructions;
    const Lane lane = traits_of(pass.program.result_type).lane;
    if (pass.program.result_type == NumberType::bf16 || std::ranges::count(pass.program.inputs, NumberType::bf16) > 0)
        return false;
    return !pass.reduction && pass.tiling.x.length > 1 && is_floating(lane) &&
           instructions.size() <= most_instructions && blocks.strips <= value_registers &&
           std::all_of(instructions.begin(), instructions.end(),
                       [&](const Instruction& step) { return keeps_to_lane(pass.program, step, lane); }) &&
           (has_only_known_steps(pass) || blocks.each_block.size() <= most_strided_steps);
}

MachineCode generate(const Pass& pass, const BlockProgram& blocks) {
    // What an entry of the cache takes beside its code: the key, and the generator's own tables.
    const std::size_t overhead = 4096 + sizeof(Instruction) * pass.program.instructions.size();
    try {
        const auto code = std::make_shared<Code>(pass.program);
        LoopWriter(*code, pass, blocks).write();
        code->setProtectModeRE();
        return {code->getCode<TileLoop>(), code, overhead + round_up(code->getSize(), 4096)};
    } catch (const Declined&) {
    } catch (const Xbyak::Error& error) {
        // Any other lasts, such as a system that forbids making memory executable.
        if (error == Xbyak::ERR_CANT_ALLOC) throw std::bad_alloc();
    }
    return {nullptr, nullptr, overhead};
}

}  // namespace

std::shared_ptr<const MachineCode> machine_code_for(const Pass& pass, const BlockProgram& blocks) {
    if (!may_generate() || !is_candidate(pass, blocks)) return nullptr;
    std::string key = fingerprint(pass.program);
    for (std::size_t operand = 0; operand < pass.tiling.shifts.size(); ++operand) {
        key += static_cast<char>(known_step(pass, operand).value_or('?'));
    }

    auto& cache = shared_cache<SharedCache::machine_code, std::string, MachineCode>();
    auto code = cache.find_or_make(key, [&] { return std::make_shared<const MachineCode>(generate(pass, blocks)); });
    return code->loop != nullptr ? code : nullptr;
}

}  // namespace lamina::detail::expressions
