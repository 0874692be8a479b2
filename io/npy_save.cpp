// save_npy: downloads piece by piece into a new file, which takes the place of the old one only when it is whole.
#include <cerrno>
#include <cstdio>
#include <random>

#include <unistd.h>

#include <lamina/detail/out_of_memory.hpp>
#include <lamina/detail/transfer.hpp>
#include <lamina/npy.hpp>

#include "core/memory/views.hpp"
#include "core/queue/queue_state.hpp"
#include "core/support/message.hpp"
#include "io/npy_header.hpp"
#include "io/pieces.hpp"

namespace lamina::detail {
namespace {

namespace fs = std::filesystem;

// A file beside the target, which is removed unless it is committed.
class Replacement {
public:
    Replacement(std::string context, fs::path target) : context_(std::move(context)), target_(std::move(target)) {
        std::error_code ignored;  // whatever is wrong with the path shows when the file is made
        // A link stays a link, and the file that it leads to is replaced.
        constexpr int most_links = 40;
        for (int links = 0; links < most_links && fs::is_symlink(target_, ignored); ++links) {
            target_ = target_.parent_path() / fs::read_symlink(target_, ignored);
        }
        const fs::file_status older = fs::symlink_status(target_, ignored);
        if (fs::exists(older)) {
            if (!fs::is_regular_file(older)) fail<Error>(context_, "it exists, and is not a regular file");
            require(access(target_.c_str(), W_OK) == 0, "cannot replace it");
        }
        temporary_ = target_.parent_path() / message(".lamina-", getpid(), "-", std::random_device()(), ".tmp");
        file_.reset(std::fopen(temporary_.c_str(), "wbx"));
        require(file_ != nullptr, "cannot create a file in its folder");
        if (fs::exists(older)) fs::permissions(temporary_, older.permissions(), ignored);
    }
    Replacement(const Replacement&) = delete;
    Replacement& operator=(const Replacement&) = delete;
    ~Replacement() {
        if (!is_committed_) std::remove(temporary_.c_str());
    }

    void write(std::span<const std::byte> bytes) const {
        require(std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size(), "cannot write it");
    }

    void commit() {
        require(std::fflush(file_.get()) == 0 && fsync(fileno(file_.get())) == 0, "cannot write it");
        require(std::fclose(file_.release()) == 0, "cannot write it");
        require(std::rename(temporary_.c_str(), target_.c_str()) == 0, "cannot put it in place");
        is_committed_ = true;
    }

private:
    struct Close {
        void operator()(std::FILE* file) const { std::fclose(file); }
    };

    void require(bool succeeded, std::string_view what) const {
        if (!succeeded) fail<Error>(context_, what, ": ", std::generic_category().message(errno));
    }

    std::string context_;
    fs::path target_;
    fs::path temporary_;
    std::unique_ptr<std::FILE, Close> file_;
    bool is_committed_ = false;
};

}  // namespace

void save_npy_view(const Queue& queue, const fs::path& path, const TypedView& array) try {
    state_of(queue, "save_npy");
    require_on_device("save_npy", "the array", array.view, queue.device());
    const NumberType saved = array.type == NumberType::bf16  ? NumberType::f32
                             : array.type == NumberType::c32 ? NumberType::c64
                                                             : array.type;
    Replacement file(message("save_npy: '", path.string(), "'"), path);
    const std::string header = io::npy_header_text(saved, array.view.layout.shape);
    file.write(std::as_bytes(std::span(header)));
    std::vector<std::byte> bytes;
    std::vector<std::byte> converted;
    io::for_each_piece(array.view, expressions::size_of(saved), [&](const View& piece) {
        bytes.resize(element_count(piece.layout.shape) * piece.layout.element_size);
        download_view(queue, piece, bytes);
        file.write(io::convert(bytes, array.type, saved, converted));
    });
    file.commit();
} catch (const std::bad_alloc&) {
    refuse_for_lack_of_memory("save_npy");
}

}  // namespace lamina::detail
