// Loads, stores and atomics, each checked for bounds and alignment in every lane.
#include <algorithm>
#include <cmath>
#include <sstream>

#include "tests/support/cuda_sim/ptx/builder.hpp"
#include "tests/support/cuda_sim/ptx/warp.hpp"

namespace cuda_sim::ptx {
namespace {

// The values come first, as many as the vector is long.
constexpr std::size_t address_operand = 4;

[[noreturn]] void refuse_access(Fault::Kind kind, std::uint64_t address, std::size_t bytes) {
    std::ostringstream message;
    message << (kind == Fault::Kind::illegal_address ? "illegal" : "misaligned") << " access to " << bytes
            << " bytes at 0x" << std::hex << address;
    throw Fault(kind, message.str());
}

Region region_of(const Warp& warp, std::uint64_t address, std::size_t bytes) {
    if (warp.local.holds(address, bytes)) return warp.local;
    for (const Region& region : warp.memory->regions) {
        if (region.holds(address, bytes)) return region;
    }
    const Region region = warp.memory->launch.find_region(address);
    if (!region.holds(address, bytes)) refuse_access(Fault::Kind::illegal_address, address, bytes);
    return warp.memory->regions.emplace_back(region);
}

using Pointers = std::array<std::byte*, warp_size>;

// The host memory that each active lane addresses. Addresses of shared memory have 32 bits, and wrap round there.
template <class Address>
void locate_lanes(const Instruction& instruction, const Warp& warp, Mask mask, std::size_t bytes, Pointers& pointers) {
    const Address* bases = warp.lanes<Address>(instruction.operands[address_operand]);
    const std::uint64_t window = sizeof(Address) == 4 ? shared_window : 0;
    const auto address_in = [&, offset = static_cast<Address>(instruction.immediate)](unsigned lane) {
        return window + static_cast<Address>(bases[lane] + offset);
    };

    // Nearly always all lanes use one region, and this loop, which has no branches, proves it.
    const Region first = region_of(warp, address_in(static_cast<unsigned>(std::countr_zero(mask))), bytes);
    std::uint64_t faults = first.lane_stride;
    for (unsigned lane = 0; lane < warp_size; ++lane) {
        const std::uint64_t offset = address_in(lane) - first.address;
        faults |= static_cast<std::uint64_t>(offset > first.bytes - bytes) | (address_in(lane) & (bytes - 1));
        pointers[lane] = first.data + offset;
    }
    if (faults == 0) return;

    Region region = first;
    for_each_lane(mask, [&](unsigned lane) {
        const std::uint64_t address = address_in(lane);
        if ((address & (bytes - 1)) != 0) refuse_access(Fault::Kind::misaligned_address, address, bytes);
        if (!region.holds(address, bytes)) region = region_of(warp, address, bytes);
        pointers[lane] = region.data + (address - region.address) + lane * region.lane_stride;
    });
}

Pointers locate(const Instruction& instruction, const Warp& warp, Mask mask, std::size_t bytes) {
    Pointers pointers;
    if (instruction.operands[address_operand].bank == Operand::Bank::narrow) {
        locate_lanes<std::uint32_t>(instruction, warp, mask, bytes, pointers);
    } else {
        locate_lanes<std::uint64_t>(instruction, warp, mask, bytes, pointers);
    }
    return pointers;
}

// Adds an access to one of the launch's totals, if it is to global memory.
void count_access(const Instruction& instruction, const Warp& warp, Mask mask, std::size_t bytes, std::size_t& total) {
    const Operand base = instruction.operands[address_operand];
    if (base.bank == Operand::Bank::narrow) return;
    const std::uint64_t address = warp.lanes<std::uint64_t>(base)[std::countr_zero(mask)] + instruction.immediate;
    const std::vector<Region>& regions = warp.memory->regions;
    if (warp.local.holds(address, bytes) || regions[0].holds(address, bytes) || regions[1].holds(address, bytes))
        return;
    total += std::popcount(mask) * bytes;
    if (bytes == 16) warp.memory->launch.wide_bytes += std::popcount(mask) * bytes;
}

template <class T>
void load(const Instruction& instruction, Warp& warp, Mask mask) {
    const Pointers pointers = locate(instruction, warp, mask, instruction.results * sizeof(T));
    count_access(instruction, warp, mask, instruction.results * sizeof(T), warp.memory->launch.loaded_bytes);
    for (std::size_t part = 0; part < instruction.results; ++part) {
        Stored<T>* target = warp.lanes<T>(instruction.operands[part]);
        for_each_lane(mask, [&](unsigned lane) {
            target[lane] = static_cast<Stored<T>>(reinterpret_cast<const T*>(pointers[lane])[part]);
        });
    }
}

// All lanes read one place, as they do for a kernel's parameters.
template <class T>
void load_uniform(const Instruction& instruction, Warp& warp, Mask mask) {
    const Region region = region_of(warp, instruction.immediate, instruction.results * sizeof(T));
    const T* values = reinterpret_cast<const T*>(region.data + (instruction.immediate - region.address));
    for (std::size_t part = 0; part < instruction.results; ++part) {
        warp.write<T>(instruction.operands[part], mask, [value = values[part]](unsigned) { return value; });
    }
}

template <class T>
void store(const Instruction& instruction, Warp& warp, Mask mask) {
    std::size_t parts = 1;
    while (parts < address_operand && instruction.operands[parts].bank != Operand::Bank::none) ++parts;
    const Pointers pointers = locate(instruction, warp, mask, parts * sizeof(T));
    count_access(instruction, warp, mask, parts * sizeof(T), warp.memory->launch.stored_bytes);
    for (std::size_t part = 0; part < parts; ++part) {
        const Stored<T>* source = warp.lanes<T>(instruction.operands[part]);
        for_each_lane(
            mask, [&](unsigned lane) { reinterpret_cast<T*>(pointers[lane])[part] = static_cast<T>(source[lane]); });
    }
}

// `Update` maps the old value and two operands to the new value.
template <class T, class Update>
Handler atomic(Update) {
    return [](const Instruction& instruction, Warp& warp, Mask mask) {
        const Pointers pointers = locate(instruction, warp, mask, sizeof(T));
        const auto operand = [&](std::size_t position) { return warp.lanes<T>(instruction.operands[position]); };
        for_each_lane(mask, [&](unsigned lane) {
            T& value = *reinterpret_cast<T*>(pointers[lane]);
            const auto next = Update{}(value, static_cast<T>(operand(1)[lane]), static_cast<T>(operand(2)[lane]));
            operand(0)[lane] = static_cast<Stored<T>>(std::exchange(value, static_cast<T>(next)));
        });
    };
}

Handler atomic_handler(const Statement& statement) {
    if (statement.has("add")) {
        return for_number(statement.type(), []<class T>(T) { return atomic<T>([](T a, T b, T) { return a + b; }); });
    }
    return for_integer(statement.type(), [&]<class T>(T) {
        if (statement.has("min")) return atomic<T>([](T old, T b, T) { return std::min(old, b); });
        if (statement.has("max")) return atomic<T>([](T old, T b, T) { return std::max(old, b); });
        if (statement.has("and")) return atomic<T>([](T old, T b, T) { return old & b; });
        if (statement.has("or")) return atomic<T>([](T old, T b, T) { return old | b; });
        if (statement.has("xor")) return atomic<T>([](T old, T b, T) { return old ^ b; });
        if (statement.has("inc")) return atomic<T>([](T old, T b, T) { return old >= b ? 0 : old + 1; });
        if (statement.has("dec")) return atomic<T>([](T old, T b, T) { return old == 0 || old > b ? b : old - 1; });
        if (statement.has("cas")) return atomic<T>([](T old, T b, T c) { return old == b ? c : old; });
        if (statement.has("exch")) return atomic<T>([](T, T b, T) { return b; });
        throw Rejected("the simulator lacks this atomic");
    });
}

std::uint64_t window_of(const Statement& statement) {
    if (statement.has("shared")) return shared_window;
    if (statement.has("local")) return local_window;
    return statement.has("param") ? parameter_window : 0;
}

Instruction& emit_addressed(Builder& builder, const Statement& statement, const Term& address, Handler run) {
    const Symbol symbol = builder.lookup(address.name);
    const bool is_variable = symbol.operand.bank == Operand::Bank::none;
    if (symbol.operand.bank == Operand::Bank::narrow && !statement.has("shared")) throw Rejected("a 32-bit address");
    Instruction& instruction = builder.emit(run);
    instruction.operands[address_operand] = is_variable ? builder.constant(0, u64) : symbol.operand;
    instruction.immediate = (is_variable ? symbol.window + symbol.address : window_of(statement)) + address.offset;
    return instruction;
}

std::vector<Term> parts_of(const Term& term) {
    if (term.parts.size() > address_operand) throw Rejected("the vector is too long");
    return term.parts.empty() ? std::vector<Term>{term} : term.parts;
}

void emit_load(Builder& builder, const Statement& statement) {
    const Type type = statement.type();
    const std::vector<Term> targets = parts_of(statement.terms.at(0));
    const Symbol base = builder.lookup(statement.terms.at(1).name);
    const bool is_uniform = base.operand.bank == Operand::Bank::none && base.window != local_window;
    const Handler run = for_any_integer(type, [&]<class T>(T) { return is_uniform ? &load_uniform<T> : &load<T>; });

    Instruction& instruction = emit_addressed(builder, statement, statement.terms[1], run);
    std::vector<std::pair<Term, Operand>> to_widen;
    for (const Term& target : targets) {
        Operand operand = builder.new_register(type);
        if (target.name != "_" && builder.lookup(target.name).operand.bank == operand.bank) {
            operand = builder.lookup(target.name).operand;
        } else {
            to_widen.emplace_back(target, operand);
        }
        instruction.operands[instruction.results++] = operand;
    }
    for (const auto& [target, operand] : to_widen) builder.assign(target, type, operand);
}

void emit_store(Builder& builder, const Statement& statement) {
    std::vector<Operand> values;
    for (const Term& part : parts_of(statement.terms.at(1))) values.push_back(builder.source(part, statement.type()));
    const Handler run = for_any_integer(statement.type(), []<class T>(T) { return &store<std::make_unsigned_t<T>>; });
    std::ranges::copy(values, emit_addressed(builder, statement, statement.terms[0], run).operands.begin());
}

void emit_atomic(Builder& builder, const Statement& statement) {
    const Type type = statement.type();
    const std::size_t address = statement.name == "atom" ? 1 : 0;
    const std::array operands{builder.new_register(type), builder.source(statement.terms.at(address + 1), type),
                              builder.source(statement.terms.back(), type)};
    Instruction& instruction = emit_addressed(builder, statement, statement.terms[address], atomic_handler(statement));
    instruction.results = 1;
    std::ranges::copy(operands, instruction.operands.begin());
    if (address == 1) builder.assign(statement.terms[0], type, operands[0]);
}

}  // namespace

bool emit_access(Builder& builder, const Statement& statement) {
    if (statement.name == "ld" || statement.name == "ldu") {
        emit_load(builder, statement);
    } else if (statement.name == "st") {
        emit_store(builder, statement);
    } else if (statement.name == "atom" || statement.name == "red") {
        emit_atomic(builder, statement);
    } else if (statement.name == "cvta") {
        const std::uint64_t shift = statement.has("to") ? -window_of(statement) : window_of(statement);
        builder.assign(statement.terms.at(0), u64, lanewise<std::uint64_t, std::uint64_t, std::uint64_t>(std::plus<>{}),
                       {builder.source(statement.terms.at(1), u64), builder.constant(shift, u64)});
    } else {
        return false;
    }
    return true;
}

}  // namespace cuda_sim::ptx
