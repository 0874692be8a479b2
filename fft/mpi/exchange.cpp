// The rounds of an exchange.
#include "fft/mpi/exchange.hpp"

#include <utility>

#include <lamina/detail/transfer.hpp>

namespace lamina::detail::distributed {

Pipeline::Pipeline(const CallContext& context, const Exchange& exchange, const Workspace& workspace, Holding outer,
                   Holding resident)
    : context_(context),
      exchange_(exchange),
      workspace_(workspace),
      outer_(std::move(outer)),
      resident_(std::move(resident)),
      transfers_(context.communicator, exchange.longest_message_bytes) {
    for (Mail& mail : outgoing_) mail.messages.resize(exchange.others.size());
    incoming_ = outgoing_;
    transfers_.reserve(2 * std::ssize(exchange.others), 2 * std::ssize(workspace.outgoing[0].bytes));
}

void Pipeline::rehearse() const {
    for (Index round = 0; round < exchange_.rounds(); ++round) {
        if (has_piece(round)) context_.transforms.rehearse(transform_of(round));
    }
}

// While round n travels in one set of buffers, round n - 1 is unpacked from the other set, and round n + 1 is packed
// into it. The queue runs in order, so the event `ready` shows that both have ended, and round n + 1 may be sent.
void Pipeline::run(Outcome& outcome) {
    const Index rounds = exchange_.rounds();
    Event ready;
    for (Index round = -1; round <= rounds; ++round) {
        if (round >= 0 && round < rounds) {
            outcome.attempt([&] { ready.wait(); });
            post(round);
            transfers_.progress();
        }
        if (round > 0) outcome.attempt([&] { consume(round - 1); });
        if (round + 1 < rounds) {
            transfers_.progress();
            address(round + 1);
            outcome.attempt([&] {
                produce(round + 1);
                ready = context_.queue.record();
            });
        }
        transfers_.wait();
    }
}

void Pipeline::address(Index round) noexcept {
    const auto append = [&](Mail& mail, std::size_t peer, const Box& box, const Wire& wire) {
        const auto size = static_cast<std::size_t>(volume(box) * workspace_.element_bytes);
        mail.messages[peer] = {box, mail.bytes, wire.bytes.subspan(mail.bytes, size)};
        mail.bytes += size;
    };
    const Index slot = round % 2;
    outgoing_[slot].bytes = incoming_[slot].bytes = 0;
    for (std::size_t peer = 0; peer < exchange_.others.size(); ++peer) {
        const Peer& other = exchange_.others[peer];
        append(outgoing_[slot], peer, exchange_.part(exchange_.self, other, round), workspace_.outgoing[slot]);
        append(incoming_[slot], peer, exchange_.part(other, exchange_.self, round), workspace_.incoming[slot]);
    }
}

void Pipeline::produce(Index round) {
    const Index slot = round % 2;
    if (is_inward() && has_piece(round)) {
        context_.transforms.run(context_.queue, transform_of(round));
        keep_own_part(round);
    }
    const Holding from = source(round);
    bypass_wire(outgoing_[slot], from);
    bypass_wire(incoming_[slot], target(round));
    repack(Way::out, outgoing_[slot], from, workspace_.outgoing[slot]);
}

void Pipeline::post(Index round) {
    const Index slot = round % 2;
    const std::vector<Peer>& others = exchange_.others;
    for (std::size_t peer = others.size(); peer-- > 0;) {
        transfers_.receive(incoming_[slot].messages[peer].bytes, others[peer].rank);
    }
    for (std::size_t peer = 0; peer < others.size(); ++peer) {
        transfers_.send(outgoing_[slot].messages[peer].bytes, others[peer].rank);
    }
}

void Pipeline::consume(Index round) {
    const Index slot = round % 2;
    repack(Way::in, incoming_[slot], target(round), workspace_.incoming[slot]);
    if (!is_inward() && has_piece(round)) {
        keep_own_part(round);
        context_.transforms.run(context_.queue, transform_of(round));
    }
}

void Pipeline::bypass_wire(Mail& mail, const Holding& array) const {
    if (workspace_.staging) return;
    for (Message& message : mail.messages) {
        if (message.bytes.empty()) continue;
        if (const View part = array.part(message.box); is_contiguous(part.layout)) {
            message.bytes = host_bytes(part);
            message.is_packed = false;
        }
    }
}

void Pipeline::repack(Way way, const Mail& mail, const Holding& array, const Wire& wire) const {
    if (mail.bytes == 0) return;
    const auto carry = [&](const View& near_array, const View& near_wire) {
        copy_view(context_.queue, way == Way::out ? near_array : near_wire, way == Way::out ? near_wire : near_array);
    };
    const auto cross_to_host = [&] {
        if (!workspace_.staging) return;
        const Shape all_parts{mail.bytes / workspace_.element_bytes};
        carry(workspace_.packed(workspace_.staging, all_parts), workspace_.packed(wire.buffer, all_parts));
    };

    if (way == Way::in) cross_to_host();
    const Buffer& parts = workspace_.staging ? workspace_.staging : wire.buffer;
    for (const Message& message : mail.messages) {
        if (!message.is_packed || message.bytes.empty()) continue;
        carry(array.part(message.box), workspace_.packed(parts, message.box.shape, message.wire_offset));
    }
    if (way == Way::out) cross_to_host();
}

void Pipeline::keep_own_part(Index round) const {
    const Box own = exchange_.part(exchange_.self, exchange_.self, round);
    if (volume(own) > 0) copy_view(context_.queue, source(round).part(own), target(round).part(own));
}

Holding Pipeline::piece(Index round) const {
    const Box box = exchange_.piece(round);
    return {workspace_.packed(workspace_.pieces[round % 2], box.shape), box};
}

PieceTransform Pipeline::transform_of(Index round) const {
    const Holding buffer = piece(round);
    const View part = outer_.part(buffer.box);
    if (is_inward()) return {exchange_.sweep, context_.direction, part, buffer.view, Source::kept};
    return {exchange_.sweep, context_.direction, buffer.view, part, Source::expendable};
}

}  // namespace lamina::detail::distributed
