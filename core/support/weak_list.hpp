// The live objects of one kind, without keeping them alive.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "core/support/spin_lock.hpp"

namespace lamina::detail {

template <class T>
class WeakList {
public:
    void add(const std::shared_ptr<T>& object) {
        const std::lock_guard lock(mutex_);
        std::erase_if(objects_, [](const std::weak_ptr<T>& known) { return known.expired(); });
        objects_.push_back(object);
    }

    std::vector<std::shared_ptr<T>> live() const {
        std::vector<std::shared_ptr<T>> result;
        const std::lock_guard lock(mutex_);
        result.reserve(objects_.size());
        for (const std::weak_ptr<T>& known : objects_) {
            if (auto object = known.lock()) result.push_back(std::move(object));
        }
        return result;
    }

private:
    mutable SpinLock mutex_;
    std::vector<std::weak_ptr<T>> objects_;
};

}  // namespace lamina::detail
