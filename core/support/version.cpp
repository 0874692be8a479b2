// The version of the compiled library.
#include <lamina/version.hpp>

std::string_view lamina::version() { return LAMINA_VERSION_TEXT; }
