// Arrays as text.
#include <iomanip>
#include <sstream>

#include "tests/support/guarded.hpp"
#include "tests/support/subjects.hpp"

namespace lamina::test {
namespace {

template <class T>
std::string printed(const Array<T>& array) {
    std::ostringstream stream;
    stream << std::setprecision(3) << array;
    return stream.str();
}

namespace own {

template <class T>
std::ostream& operator<<(std::ostream& stream, const Array<T>& array) {
    return stream << array.size() << " elements";
}

std::string printed(const Array<float>& array) {
    std::ostringstream stream;
    stream << array;
    return stream.str();
}

}  // namespace own
}  // namespace

TEST_CASE("a program's own operator for printing arrays is preferred") {
    CHECK(own::printed(Array<float>(Device::open("host"), {3})) == "3 elements");
}

TEST_CASE("an array prints its shape, its type and what the queued work leaves in it") {
    const Queue queue(each_device());
    const Array<float> x(queue.device(), {3, 2});
    assign(queue, x, (indices(x.shape(), 0) - arange(2)) / 3);
    CHECK(printed(x.transpose()) ==
          "Array of shape (2, 3) and type float32\n[[     0  0.333  0.667]\n [-0.333      0  0.333]]");
    CHECK(printed(to_device(queue, std::vector<complex32>{{1, -2}})[0]) ==
          "Array of shape () and type complex32\n1-2j");
    CHECK(printed(to_device(queue, std::vector<std::int8_t>{65, 0})) == "Array of shape (2) and type int8\n[65  0]");
    CHECK(printed(zeros<bool>(queue, {2, 1, 1})) ==
          "Array of shape (2, 1, 1) and type bool\n[[[false]]\n\n [[false]]]");
    CHECK(printed(x[Range{0, 0}]) == "Array of shape (0, 2) and type float32\n[]");
    CHECK(printed(Array<int>()) == "Array (an empty handle)");
}

TEST_CASE("a large array prints only the ends of its long axes") {
    const Queue queue(each_device());
    CHECK(printed(to_device(queue, counting<int>(1400), {7, 200})) ==
          "Array of shape (7, 200) and type int32\n"
          "[[   0    1    2 ...  197  198  199]\n"
          " [ 200  201  202 ...  397  398  399]\n"
          " [ 400  401  402 ...  597  598  599]\n"
          " ...\n"
          " [ 800  801  802 ...  997  998  999]\n"
          " [1000 1001 1002 ... 1197 1198 1199]\n"
          " [1200 1201 1202 ... 1397 1398 1399]]");
    CHECK(printed(zeros<int>(queue, {1000})).find("...") == std::string::npos);
}

}  // namespace lamina::test
