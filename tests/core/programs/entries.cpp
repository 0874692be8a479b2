// The folder of the kernel cache, with no device.
#include <sys/stat.h>

#include <atomic>
#include <thread>

#include "core/programs/disk_cache.hpp"
#include "tests/core/programs/scratch_folder.hpp"

namespace lamina::test {
namespace {

namespace fs = std::filesystem;
using detail::DiskCache;

std::vector<std::byte> payload(int value, std::size_t size = 1000) { return {size, static_cast<std::byte>(value)}; }

}  // namespace

TEST_CASE("an entry is found by its key alone, in a folder that is made for it") {
    const ScratchFolder folder;
    const DiskCache cache(folder.path() / "not" / "yet", 10'000);
    CHECK_FALSE(cache.find("a"));
    cache.store("a", payload(1));
    cache.store("b", payload(2));
    CHECK(cache.find("a") == payload(1));
    CHECK(cache.find("b") == payload(2));
    CHECK_FALSE(cache.find("c"));
}

TEST_CASE("an entry that is cut short, lengthened or garbled anywhere is a miss, and can be stored again") {
    const ScratchFolder folder;
    const DiskCache cache(folder.path(), 10'000);
    const auto check_missed_after = [&](const auto& damage) {
        cache.store("key", payload(1, 24));
        REQUIRE(cache.find("key"));
        damage(folder.files().at(0));
        CHECK_FALSE(cache.find("key"));
    };
    for (int position = 0; position < 16 + 24; ++position) {
        check_missed_after([&](const fs::path& file) { fs::resize_file(file, position); });
        check_missed_after([&](const fs::path& file) { flip_byte(file, position); });
    }
    check_missed_after([](const fs::path& file) { fs::resize_file(file, 41); });
    check_missed_after([](const fs::path& file) { fs::resize_file(file, 20'000); });
}

TEST_CASE("another entry, a pipe or a folder under an entry's name is a miss") {
    const ScratchFolder folder;
    const DiskCache cache(folder.path(), 10'000);
    cache.store("wanted", payload(1));
    const fs::path wanted = folder.files().at(0);
    fs::remove(wanted);
    cache.store("other", payload(2));
    fs::rename(folder.files().at(0), wanted);
    CHECK_FALSE(cache.find("wanted"));

    fs::remove(wanted);
    REQUIRE(mkfifo(wanted.c_str(), 0600) == 0);
    CHECK_FALSE(cache.find("wanted"));

    fs::remove(wanted);
    fs::create_directory(wanted);
    cache.store("wanted", payload(1));
    CHECK_FALSE(cache.find("wanted"));
    CHECK(folder.files().size() == 1);
}

TEST_CASE("the entries used least recently go first when the cache is full, and other files never") {
    const ScratchFolder folder;
    const DiskCache cache(folder.path(), 3500);
    std::ofstream(folder.path() / "notes.txt") << std::string(5000, 'x');
    const auto an_hour_passes = [&] {
        for (const fs::path& file : folder.files())
            fs::last_write_time(file, fs::last_write_time(file) - std::chrono::hours(1));
    };
    for (const char* key : {"a", "b", "c"}) {
        cache.store(key, payload(1));
        an_hour_passes();
    }
    CHECK(cache.find("a"));
    cache.store("d", payload(1));
    cache.store("larger than the cache", payload(1, 4000));

    CHECK_FALSE(cache.find("b"));
    CHECK_FALSE(cache.find("larger than the cache"));
    for (const char* key : {"a", "c", "d"}) CHECK(cache.find(key));
    CHECK(folder.files().size() == 4);
    CHECK(fs::exists(folder.path() / "notes.txt"));
}

TEST_CASE("a reader sees a whole entry while it is being replaced") {
    const ScratchFolder folder;
    const DiskCache cache(folder.path(), 1 << 24);
    const std::vector versions{payload(1, 100'000), payload(2, 200'000)};
    cache.store("key", versions[0]);
    std::atomic<bool> is_over = false;
    std::thread writer([&] {
        for (std::size_t turn = 0; turn < 200; ++turn) cache.store("key", versions[turn % 2]);
        is_over = true;
    });
    int torn_reads = 0;
    while (!is_over) {
        const auto found = cache.find("key");
        torn_reads += found == versions[0] || found == versions[1] ? 0 : 1;
    }
    writer.join();
    CHECK(torn_reads == 0);
}

TEST_CASE("the environment places the cache, sizes it and turns it off") {
    const ScopedVariable own("LAMINA_CACHE_DIR", "/own");
    const ScopedVariable xdg("XDG_CACHE_HOME", "/xdg");
    const ScopedVariable home("HOME", "/home");
    const ScopedVariable size("LAMINA_CACHE_MIB", "3");
    const auto cache = [] { return DiskCache::from_environment().value(); };
    CHECK(cache().capacity_bytes() == 3 << 20);
    for (const char* nonsense : {"-1", "12 GB", "99999999999999999999999"}) {
        size.set(nonsense);
        CHECK(cache().capacity_bytes() == 256 << 20);
    }
    size.set("0");
    CHECK_FALSE(DiskCache::from_environment());

    size.set(std::nullopt);
    CHECK(cache().folder() == "/own");
    own.set("");
    CHECK(cache().folder() == "/xdg/lamina");
    xdg.set("relative");
    CHECK(cache().folder() == "/home/.cache/lamina");
    home.set(std::nullopt);
    CHECK_FALSE(DiskCache::from_environment());
}

}  // namespace lamina::test
