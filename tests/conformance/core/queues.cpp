// Queues, events and functions that run in queue order.
#include <numeric>

#include "tests/support/delay.hpp"
#include "tests/support/guarded.hpp"
#include "tests/support/subjects.hpp"

using namespace lamina;

TEST_CASE("an event orders one queue after another, on any device", "[gpu-like]") {
    const Queue producer(test::each_device());
    for (const Device& other : Device::all()) {
        const Queue consumer(other);
        const auto made = zeros<int>(producer, {100});
        const Array<int> received(other, {100});
        test::delay(producer);
        fill(producer, made, 3);
        const Event ready = producer.record();
        consumer.wait(ready);
        copy(consumer, made, received);
        CHECK(to_vector(consumer, received) == std::vector<int>(100, 3));
        CHECK(ready.done());
    }
}

TEST_CASE("work is enqueued without waiting, and an event is not done before it") {
    const Queue queue(test::each_device());
    SKIP_UNLESS(queue.device().info().backend != Backend::host, "a queue that runs behind its caller");
    const auto a = zeros<int>(queue, {2, 50});
    test::Gate gate(queue);
    fill(queue, a[0], 1);
    copy(queue, a[0], a[1]);
    const Event event = queue.record();
    CHECK(gate.open());
    event.wait();
    CHECK((event.done() && event == Event(event) && event != queue.record()));
    CHECK(to_vector(queue, a) == std::vector<int>(100, 1));

    test::delay(queue);
    CHECK_FALSE(queue.record().done());
}

TEST_CASE("the caller may change an upload's source as soon as it returns") {
    const Queue queue(test::each_device());
    const Array<int> array(queue.device(), {1000});
    std::vector<int> values(1000, 1);
    test::delay(queue);
    upload(queue, values, array);
    values.assign(1000, 2);
    CHECK(to_vector(queue, array) == std::vector<int>(1000, 1));
}

TEST_CASE("threads write slices of one allocation, on their own queues or on one", "[threads]") {
    const Queue shared(test::each_device());
    const auto rows = zeros<int>(shared, {4, 1000});
    shared.finish();
    std::vector<std::thread> threads(4);
    for (int row = 0; row < 4; ++row) {
        threads[row] = std::thread([&, row] {
            const Queue queue = row < 2 ? shared : Queue(shared.device());
            for (int value = 0; value <= 100 + row; ++value) fill(queue, rows[row], value);
            queue.record().wait();
        });
    }
    for (std::thread& thread : threads) thread.join();
    for (int row = 0; row < 4; ++row) CHECK(to_vector(shared, rows[row]) == std::vector<int>(1000, 100 + row));
}

TEST_CASE("more threads than there are bounce buffers move large slices at once", "[threads][gpu-like]") {
    const Queue shared(test::each_device());
    constexpr int count = (1 << 20) + 999;
    const Array<int> rows(shared.device(), {6, count});
    std::vector<std::future<bool>> results(6);
    for (int row = 0; row < 6; ++row) {
        results[row] = std::async(std::launch::async, [&, row] {
            const Queue queue = row < 2 ? shared : Queue(shared.device());
            std::vector<int> values(count);
            std::iota(values.begin(), values.end(), row * count);
            upload(queue, values, rows[row]);
            return to_vector(queue, rows[row]) == values;
        });
    }
    for (std::future<bool>& is_right : results) CHECK(is_right.get());
}

TEST_CASE("a large upload reads its source only after the earlier work on its queue", "[gpu-like]") {
    const Queue queue(test::each_device());
    std::vector<int> values(2 << 20, 1);
    const Array<int> array(queue.device(), {values.size()});
    test::delay(queue);
    queue.call([&] { values.front() = 2; });
    upload(queue, values, array);
    CHECK(to_vector(queue, array[Range{0, 2}]) == std::vector{2, 1});
}

TEST_CASE("an event outlives its queue", "[oclgrind]") {
    Event event;
    {
        const Queue queue(test::each_device());
        test::delay(queue);
        event = queue.record();
    }
    event.wait();
    CHECK(event.done());
}
