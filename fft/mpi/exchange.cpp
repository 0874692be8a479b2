// The rounds of an exchange.
#include "fft/mpi/exchange.hpp"

#include <utility>

#include <lamina/detail/transfer.hpp>

#include "core/queue/queue_state.hpp"

namespace lamina::detail::distributed {

Pipeline::Pipeline(const CallContext& context, const Exchange& exchange, const Workspace& workspace, BoxView outer,
                   BoxView resident)
    : context_(context),
      exchange_(exchange),
      workspace_(workspace),
      outer_(std::move(outer)),
      resident_(std::move(resident)),
      pending_(context.communicator, exchange.longest_message_bytes) {
    for (RoundMessages& traffic : outgoing_) traffic.messages.resize(exchange.others.size());
    incoming_ = outgoing_;
    pending_.reserve(2 * std::ssize(exchange.others), 2 * std::ssize(workspace.outgoing[0].bytes));
}

void Pipeline::check_pieces() const {
    for (Index round = 0; round < exchange_.rounds(); ++round) {
        if (has_piece(round)) context_.transforms.explain(transform_of(round));
    }
}

// While round n travels in one set of buffers, round n - 1 is unpacked from the other set, and round n + 1 is packed
// into it. The queue runs in order, so the event `ready` shows that both have ended, and round n + 1 may be sent.
void Pipeline::run(DeferredError& deferred) {
    const Index rounds = exchange_.rounds();
    Event ready;
    for (Index round = -1; round <= rounds; ++round) {
        if (round >= 0 && round < rounds) {
            deferred.attempt([&] { ready.wait(); });
            post(round);
            pending_.progress();
        }
        if (round > 0) deferred.attempt([&] { consume(round - 1); });
        if (round + 1 < rounds) {
            pending_.progress();
            address(round + 1);
            deferred.attempt([&] {
                produce(round + 1);
                ready = record_event(context_.queue, backend::Timing::off);
            });
        }
        pending_.wait();
    }
}

void Pipeline::address(Index round) noexcept {
    const auto append = [&](RoundMessages& traffic, std::size_t peer, const Box& box, const MessageBuffer& buffer) {
        const auto size = static_cast<std::size_t>(volume(box) * workspace_.element_bytes);
        traffic.messages[peer] = {box, traffic.bytes, buffer.bytes.subspan(traffic.bytes, size)};
        traffic.bytes += size;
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
    const BoxView from = source(round);
    skip_packing(outgoing_[slot], from);
    skip_packing(incoming_[slot], target(round));
    repack(Packing::pack, outgoing_[slot], from, workspace_.outgoing[slot]);
}

void Pipeline::post(Index round) {
    const Index slot = round % 2;
    const std::vector<Peer>& others = exchange_.others;
    for (std::size_t peer = others.size(); peer-- > 0;) {
        pending_.receive(incoming_[slot].messages[peer].bytes, others[peer].rank);
    }
    for (std::size_t peer = 0; peer < others.size(); ++peer) {
        pending_.send(outgoing_[slot].messages[peer].bytes, others[peer].rank);
    }
}

void Pipeline::consume(Index round) {
    const Index slot = round % 2;
    repack(Packing::unpack, incoming_[slot], target(round), workspace_.incoming[slot]);
    if (!is_inward() && has_piece(round)) {
        keep_own_part(round);
        context_.transforms.run(context_.queue, transform_of(round));
    }
}

void Pipeline::skip_packing(RoundMessages& traffic, const BoxView& array) const {
    if (workspace_.staging) return;
    for (Message& message : traffic.messages) {
        if (message.bytes.empty()) continue;
        if (const View part = array.part(message.box); is_contiguous(part.layout)) {
            message.bytes = host_bytes(part);
            message.is_packed = false;
        }
    }
}

void Pipeline::repack(Packing packing, const RoundMessages& traffic, const BoxView& array,
                      const MessageBuffer& buffer) const {
    if (traffic.bytes == 0) return;
    const auto carry = [&](const View& near_array, const View& near_buffer) {
        copy_view(context_.queue, packing == Packing::pack ? near_array : near_buffer,
                  packing == Packing::pack ? near_buffer : near_array);
    };
    const auto move_staged = [&] {
        if (!workspace_.staging) return;
        const Shape all_parts{traffic.bytes / workspace_.element_bytes};
        carry(workspace_.packed(workspace_.staging, all_parts), workspace_.packed(buffer.buffer, all_parts));
    };

    if (packing == Packing::unpack) move_staged();
    const Buffer& parts = workspace_.staging ? workspace_.staging : buffer.buffer;
    for (const Message& message : traffic.messages) {
        if (!message.is_packed || message.bytes.empty()) continue;
        carry(array.part(message.box), workspace_.packed(parts, message.box.shape, message.buffer_offset));
    }
    if (packing == Packing::pack) move_staged();
}

void Pipeline::keep_own_part(Index round) const {
    const Box own = exchange_.part(exchange_.self, exchange_.self, round);
    if (volume(own) > 0) copy_view(context_.queue, source(round).part(own), target(round).part(own));
}

BoxView Pipeline::piece(Index round) const {
    const Box box = exchange_.piece(round);
    return {workspace_.packed(workspace_.pieces[round % 2], box.shape), box};
}

LocalTransform Pipeline::transform_of(Index round) const {
    const BoxView buffer = piece(round);
    const View part = outer_.part(buffer.box);
    if (is_inward()) return {exchange_.transform, context_.direction, part, buffer.view, InputUse::kept};
    return {exchange_.transform, context_.direction, buffer.view, part, InputUse::expendable};
}

}  // namespace lamina::detail::distributed
