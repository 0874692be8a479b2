// Every call that lamina makes to MPI, but for broadcasts.
#include "fft/mpi/communicator.hpp"

#include <algorithm>
#include <new>
#include <utility>

#include <lamina/errors.hpp>

#include "core/support/message.hpp"

namespace lamina::detail::distributed {
namespace {

bool mpi_is_running() {
    int initialised = 0;
    int finalised = 0;
    MPI_Initialized(&initialised);
    MPI_Finalized(&finalised);
    return initialised != 0 && finalised == 0;
}

// An exception in a form that can be sent.
struct Report {
    enum class Kind { other, invalid_argument, out_of_memory, unsupported, backend, compile };

    Kind kind = Kind::other;
    FixedText message;
};

Report report_of(const std::exception_ptr& error) noexcept {
    try {
        std::rethrow_exception(error);
    } catch (const InvalidArgument& thrown) {
        return {Report::Kind::invalid_argument, {thrown.what()}};
    } catch (const OutOfMemory& thrown) {
        return {Report::Kind::out_of_memory, {thrown.what()}};
    } catch (const std::bad_alloc&) {
        return {Report::Kind::out_of_memory, {"the host is out of memory"}};
    } catch (const Unsupported& thrown) {
        return {Report::Kind::unsupported, {thrown.what()}};
    } catch (const CompileError& thrown) {
        return {Report::Kind::compile, {thrown.what()}};
    } catch (const BackendError& thrown) {
        return {Report::Kind::backend, {thrown.what()}};
    } catch (const std::exception& thrown) {
        return {Report::Kind::other, {thrown.what()}};
    } catch (...) {
        return {Report::Kind::other, {"an exception of an unknown type was thrown"}};
    }
}

[[noreturn]] void throw_as(Report::Kind kind, const std::string& message) {
    switch (kind) {
        case Report::Kind::invalid_argument:
            throw InvalidArgument(message);
        case Report::Kind::out_of_memory:
            throw OutOfMemory(message);
        case Report::Kind::unsupported:
            throw Unsupported(message);
        case Report::Kind::backend:
            throw BackendError(message);
        case Report::Kind::compile:
            throw CompileError(message);
        case Report::Kind::other:
            break;
    }
    throw Error(message);
}

// For calls on the caller's communicator, whose handler may return errors.
void check_status(std::string_view operation, std::string_view call, int status) {
    if (status == MPI_SUCCESS) return;
    std::array<char, MPI_MAX_ERROR_STRING> reason{};
    int length = 0;
    MPI_Error_string(status, reason.data(), &length);
    throw BackendError(message(operation, ": ", call, " failed with ", reason.data()));
}

}  // namespace

void require_running_mpi(std::string_view operation) {
    if (!mpi_is_running()) {
        throw InvalidArgument(message(operation, ": MPI is not running; call this between MPI_Init and MPI_Finalize"));
    }
}

Communicator::Communicator(std::string_view operation, MPI_Comm original) {
    require_running_mpi(operation);
    if (original == MPI_COMM_NULL) throw InvalidArgument(message(operation, ": the communicator is MPI_COMM_NULL"));
    int joins_two_groups = 0;
    check_status(operation, "MPI_Comm_test_inter", MPI_Comm_test_inter(original, &joins_two_groups));
    if (joins_two_groups != 0) {
        throw InvalidArgument(message(operation, ": the communicator joins two groups; use MPI_Intercomm_merge first"));
    }
    check_status(operation, "MPI_Comm_dup", MPI_Comm_dup(original, &handle_));
    MPI_Comm_set_errhandler(handle_, MPI_ERRORS_ARE_FATAL);
    MPI_Comm_rank(handle_, &rank_);
    MPI_Comm_size(handle_, &size_);
}

Communicator::Communicator(Communicator&& other) noexcept
    : handle_(std::exchange(other.handle_, MPI_COMM_NULL)), rank_(other.rank_), size_(other.size_) {}

Communicator::~Communicator() {
    if (handle_ != MPI_COMM_NULL && mpi_is_running()) MPI_Comm_free(&handle_);
}

void Communicator::agree(std::string_view operation, const Outcome& outcome) const {
    int culprit = outcome.error() ? rank_ : size_;
    MPI_Allreduce(MPI_IN_PLACE, &culprit, 1, MPI_INT, MPI_MIN, handle_);
    if (culprit == size_) return;
    const Report report = value_on(culprit, culprit == rank_ ? report_of(outcome.error()) : Report{});
    throw_as(report.kind, message(operation, ": on rank ", culprit, ": ", report.message.view()));
}

Transfers::Transfers(const Communicator& communicator, Index longest_message_bytes)
    : communicator_(communicator.handle()), longest_message_bytes_(longest_message_bytes) {}

void Transfers::reserve(Index transfers, Index bytes) { requests_.reserve(transfers + bytes / longest_message_bytes_); }

template <class Start, class Byte>
void Transfers::start_messages(Start start, std::span<Byte> bytes, int rank) {
    constexpr int tag = 0;
    while (!bytes.empty()) {
        const std::size_t count = std::min(bytes.size(), longest_message_bytes_);
        start(bytes.data(), static_cast<int>(count), MPI_BYTE, rank, tag, communicator_, &requests_.emplace_back());
        bytes = bytes.subspan(count);
    }
}

void Transfers::send(std::span<const std::byte> bytes, int rank) { start_messages(MPI_Isend, bytes, rank); }

void Transfers::receive(std::span<std::byte> bytes, int rank) { start_messages(MPI_Irecv, bytes, rank); }

void Transfers::progress() noexcept {
    int have_ended = 0;
    MPI_Testall(static_cast<int>(requests_.size()), requests_.data(), &have_ended, MPI_STATUSES_IGNORE);
}

void Transfers::wait() noexcept {
    MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
    requests_.clear();
}

}  // namespace lamina::detail::distributed
