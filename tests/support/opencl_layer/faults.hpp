// How a test, linked to the layer that the ICD loader has loaded, makes driver calls fail and looks for leaks.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace lamina::test::opencl_layer {

// Makes the nth call from now, counted from 1, fail with CL_OUT_OF_RESOURCES. Retains and releases are not counted.
// Given a function's name, which must outlive the failure, it counts only the calls of that.
void fail_call(long nth, const char* function = nullptr);

// Cancels that. Gives the name of the call that failed, or nothing if there were too few.
std::string stop_failing();

// Runs `observer` at the start of each call that can fail, on the caller's thread. It may block, as a driver may. An
// empty one ends that.
void observe_calls(std::function<void(std::string_view function)> observer);

// The references that the process holds, by the type of object.
std::map<std::string, long> live_references();

}  // namespace lamina::test::opencl_layer
