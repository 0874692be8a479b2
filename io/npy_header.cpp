// Parsing and writing the header of a .npy file.
#include "io/npy_header.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <set>

#include "core/layout/extent.hpp"
#include "core/support/message.hpp"

namespace lamina::detail::io {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr char native_order = std::endian::native == std::endian::little ? '<' : '>';
// Only the header of an array of records is ever long, and its start shows that.
constexpr Index most_header_bytes = 1 << 20;

// NumPy's code for each NumberType, up to the last that it has.
constexpr std::array<std::string_view, 14> type_codes{"b1", "i1", "u1", "i2", "u2", "i4",  "u4",
                                                      "i8", "u8", "f4", "f8", "c8", "c16", "f2"};

// Reads the few Python literals that a header has.
class HeaderParser {
public:
    HeaderParser(std::string_view context, std::string_view text) : context_(context), rest_(text) {}

    NpyHeader run() && {
        std::set<std::string_view> keys;
        expect("{");
        read_items("}", [&] {
            const std::string_view key = quoted();
            expect(":");
            read_value(key);
            keys.insert(key);
        });
        if (keys.size() != 3) malformed("it needs 'descr', 'fortran_order' and 'shape'");
        skip_spaces();
        if (!rest_.empty()) malformed("text follows the dictionary");
        return header_;
    }

private:
    template <class... Parts>
    [[noreturn]] void malformed(const Parts&... parts) const {
        fail<InvalidArgument>(context_, "the header is malformed: ", parts...);
    }

    void skip_spaces() { rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size())); }

    bool accept(std::string_view token) {
        skip_spaces();
        if (!rest_.starts_with(token)) return false;
        rest_.remove_prefix(token.size());
        return true;
    }

    void expect(std::string_view token) {
        if (!accept(token)) malformed("expected '", token, "'");
    }

    // Items with commas between them, and perhaps after the last.
    template <class ReadItem>
    void read_items(std::string_view closer, const ReadItem& read_item) {
        while (!accept(closer)) {
            read_item();
            if (!accept(",")) return expect(closer);
        }
    }

    // Short and printable, so that an error can show it.
    std::string_view quoted() {
        const char quote = accept("\"") ? '"' : (expect("'"), '\'');
        const std::string_view text = rest_.substr(0, rest_.find(quote));
        const bool is_printable = std::ranges::all_of(text, [](char letter) { return letter >= ' ' && letter <= '~'; });
        if (text.size() == rest_.size() || text.size() > 64 || !is_printable) malformed("expected a short string");
        rest_.remove_prefix(text.size() + 1);
        return text;
    }

    void read_value(std::string_view key) {
        if (key == "descr") {
            if (accept("["))
                fail<InvalidArgument>(context_, "it holds records, not numbers; save each field by itself");
            read_type(quoted());
        } else if (key == "fortran_order") {
            header_.is_fortran_order = accept("True");
            if (!header_.is_fortran_order) expect("False");
        } else if (key == "shape") {
            header_.shape = {};
            expect("(");
            read_items(")", [&] { read_extent(); });
        } else {
            malformed("it has the unknown key '", key, "'");
        }
    }

    void read_extent() {
        Index extent = 0;
        const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), extent);
        if (error != std::errc{} || extent < 0)
            malformed("an extent of the shape is not a whole number from 0 to 2^63 - 1");
        rest_.remove_prefix(end - rest_.data());
        accept("L");  // from Python 2
        if (header_.shape.size() == Dims::capacity) {
            fail<Unsupported>(context_, "it has more than the ", Dims::capacity, " axes that an Array can");
        }
        header_.shape.push_back(extent);
    }

    void read_type(std::string_view description) {
        std::string_view code = description;
        header_.is_swapped = code.starts_with(native_order == '<' ? '>' : '<');
        if (code.find_first_of("<>|=") == 0) code.remove_prefix(1);
        const auto* known = std::ranges::find(type_codes, code);
        header_.is_long_double = known == type_codes.end();
        if (known != type_codes.end()) {
            header_.type = static_cast<NumberType>(known - type_codes.begin());
        } else if (code == message("f", sizeof(long double)) || code == message("c", 2 * sizeof(long double))) {
            header_.type = code[0] == 'f' ? NumberType::f64 : NumberType::c128;
        } else {
            const char* what = code.find_first_of("SUa") == 0  ? "strings"
                               : code.starts_with('O')         ? "Python objects"
                               : code.find_first_of("Mm") == 0 ? "dates or times"
                                                               : "an unknown type";
            fail<InvalidArgument>(context_, "it holds ", what, " ('", description, "'), not numbers or booleans");
        }
    }

    std::string_view context_;
    std::string_view rest_;
    NpyHeader header_;
};

std::string read_up_to(std::istream& file, Index bytes) {
    std::string text(bytes, '\0');
    text.resize(file.read(text.data(), bytes).gcount());
    return text;
}

}  // namespace

NpyHeader read_npy_header(std::string_view context, std::istream& file, Index file_bytes) {
    const std::string start = read_up_to(file, std::ssize(magic));
    if (start.starts_with("PK"))
        fail<InvalidArgument>(context, "it is not a .npy file but a zip archive, as .npz is; unzip it");
    if (!magic.starts_with(start))
        fail<InvalidArgument>(context, "it is not a .npy file: it lacks NumPy's magic string");
    Index position = std::ssize(magic);
    const auto next = [&](Index bytes) {
        position += bytes;
        if (position > file_bytes)
            fail<InvalidArgument>(context, "it is cut short: it ends within the header, after ", file_bytes, " bytes");
        std::string text = read_up_to(file, std::min(bytes, most_header_bytes));
        if (!file) fail<Error>(context, "reading the header failed");
        return text;
    };

    const std::string version = next(2);
    const int major = static_cast<unsigned char>(version[0]);
    if (major < 1 || major > 3 || version[1] != 0) {
        fail<Unsupported>(context, "it has version ", major, ".", int{static_cast<unsigned char>(version[1])},
                          " of the format, and lamina reads 1.0 to 3.0");
    }
    Index length = 0;
    for (int shift = 0; const char byte : next(major == 1 ? 2 : 4)) {
        length |= Index{static_cast<unsigned char>(byte)} << shift;
        shift += 8;
    }
    const NpyHeader header = HeaderParser(context, next(length)).run();
    file.seekg(position);

    require_valid_shape(context, header.shape, header.element_bytes());
    if (const Index needed = element_count(header.shape) * header.element_bytes(); needed > file_bytes - position) {
        fail<InvalidArgument>(context, "it is cut short: its shape ", header.shape, " needs ", needed,
                              " bytes of data, and it has ", file_bytes - position);
    }
    return header;
}

std::string npy_header_text(NumberType type, const Shape& shape) {
    std::string text = message("{'descr': '", expressions::size_of(type) == 1 ? '|' : native_order,
                               type_codes.at(static_cast<std::size_t>(type)), "', 'fortran_order': False, 'shape': (");
    for (const Index& extent : shape) text += message(&extent == shape.begin() ? "" : ", ", extent);
    text += shape.size() == 1 ? ",), }" : "), }";
    // Spaces and a newline bring the elements to a multiple of 64 bytes.
    const std::size_t before = magic.size() + 4;
    text.append(63 - (before + text.size()) % 64, ' ') += '\n';
    return message(magic, '\1', '\0', static_cast<char>(text.size() % 256), static_cast<char>(text.size() / 256), text);
}

}  // namespace lamina::detail::io
