// Counts references to the driver's objects, and fails or holds up a chosen call.
#include "tests/support/opencl_layer/faults.hpp"

#include <atomic>
#include <mutex>
#include <string_view>
#include <tuple>
#include <type_traits>

#include "tests/support/opencl_layer/layer.hpp"

namespace lamina::test::opencl_layer {
namespace {

cl_icd_dispatch faultless;
std::atomic<long> calls_until_failure = 0;
std::atomic<const char*> counted_function = nullptr;
std::atomic<const char*> failed_call = nullptr;
std::mutex observer_mutex;
std::function<void(std::string_view)> current_observer;

// SVM has no handle type of its own.
struct Svm;
template <class Handle>
std::atomic<long> references = 0;

void tell_observer(const char* name) {
    std::unique_lock lock(observer_mutex);
    const auto observer = current_observer;
    lock.unlock();
    if (observer) observer(name);
}

bool fails_now(const char* name) {
    tell_observer(name);
    if (calls_until_failure <= 0) return false;
    if (const char* only = counted_function; only != nullptr && std::string_view(only) != name) return false;
    if (--calls_until_failure != 0) return false;
    failed_call = name;
    return true;
}

void count_event(cl_event* event) { references<cl_event> += event != nullptr ? 1 : 0; }
void count_event(const auto& /*other_argument*/) {}

template <auto entry, class Function = std::remove_reference_t<decltype(faultless.*entry)>>
struct Hook;

// A call returns either its status, or an object and its status through the last parameter.
template <auto entry, class Result, class... Parameters>
struct Hook<entry, Result (*)(Parameters...)> {
    static inline const char* name = nullptr;

    static Result fallible(Parameters... arguments) {
        if (fails_now(name)) return failure(arguments...);
        const Result result = (faultless.*entry)(arguments...);
        if constexpr (std::is_pointer_v<Result>) {
            if (result == nullptr) return result;
            ++references<Result>;
        } else if (result != CL_SUCCESS) {
            return result;
        }
        (count_event(arguments), ...);
        return result;
    }

    static Result failure([[maybe_unused]] Parameters... arguments) {
        if constexpr (std::is_pointer_v<Result>) {
            cl_int* status = std::get<sizeof...(Parameters) - 1>(std::tuple(arguments...));
            if (status != nullptr) *status = CL_OUT_OF_RESOURCES;
            return nullptr;
        } else {
            return CL_OUT_OF_RESOURCES;
        }
    }
};

template <auto entry, int change, class Handle>
cl_int counted(Handle handle) {
    references<Handle> += change;
    return (faultless.*entry)(handle);
}

template <class Handle, auto retain, auto release>
void count_references(cl_icd_dispatch& table) {
    table.*retain = counted<retain, 1, Handle>;
    table.*release = counted<release, -1, Handle>;
}

void count_svm(cl_icd_dispatch& table) {
    table.clSVMAlloc = [](auto... arguments) -> void* {
        void* address = fails_now("clSVMAlloc") ? nullptr : faultless.clSVMAlloc(arguments...);
        references<Svm> += address != nullptr ? 1 : 0;
        return address;
    };
    table.clSVMFree = [](cl_context context, void* address) {
        references<Svm> -= address != nullptr ? 1 : 0;
        faultless.clSVMFree(context, address);
    };
}

}  // namespace

#define FALLIBLE(function)                               \
    Hook<& cl_icd_dispatch::function>::name = #function; \
    table.function = Hook<&cl_icd_dispatch::function>::fallible

#define COUNTED(Handle, Object) \
    count_references<Handle, &cl_icd_dispatch::clRetain##Object, &cl_icd_dispatch::clRelease##Object>(table)

void install_faults(cl_icd_dispatch& table) {
    faultless = table;
    COUNTED(cl_context, Context);
    COUNTED(cl_command_queue, CommandQueue);
    COUNTED(cl_mem, MemObject);
    COUNTED(cl_program, Program);
    COUNTED(cl_kernel, Kernel);
    COUNTED(cl_event, Event);
    count_svm(table);

    FALLIBLE(clBuildProgram);
    FALLIBLE(clCreateBuffer);
    FALLIBLE(clCreateCommandQueue);
    FALLIBLE(clCreateCommandQueueWithProperties);
    FALLIBLE(clCreateContext);
    FALLIBLE(clCreateKernel);
    FALLIBLE(clCreateProgramWithBinary);
    FALLIBLE(clCreateProgramWithSource);
    FALLIBLE(clCreateSubBuffer);
    FALLIBLE(clCreateUserEvent);
    FALLIBLE(clEnqueueBarrierWithWaitList);
    FALLIBLE(clEnqueueCopyBuffer);
    FALLIBLE(clEnqueueCopyBufferRect);
    FALLIBLE(clEnqueueFillBuffer);
    FALLIBLE(clEnqueueMapBuffer);
    FALLIBLE(clEnqueueMarkerWithWaitList);
    FALLIBLE(clEnqueueMigrateMemObjects);
    FALLIBLE(clEnqueueNDRangeKernel);
    FALLIBLE(clEnqueueNativeKernel);
    FALLIBLE(clEnqueueReadBuffer);
    FALLIBLE(clEnqueueUnmapMemObject);
    FALLIBLE(clEnqueueWriteBuffer);
    FALLIBLE(clFinish);
    FALLIBLE(clFlush);
    FALLIBLE(clGetDeviceInfo);
    FALLIBLE(clGetEventInfo);
    FALLIBLE(clGetKernelArgInfo);
    FALLIBLE(clGetKernelInfo);
    FALLIBLE(clGetKernelWorkGroupInfo);
    FALLIBLE(clGetMemObjectInfo);
    FALLIBLE(clGetProgramBuildInfo);
    FALLIBLE(clGetProgramInfo);
    FALLIBLE(clSetEventCallback);
    FALLIBLE(clSetKernelArg);
    FALLIBLE(clWaitForEvents);
}

void fail_call(long nth, const char* function) {
    counted_function = function;
    failed_call = nullptr;
    calls_until_failure = nth;
}

std::string stop_failing() {
    calls_until_failure = 0;
    const char* name = failed_call;
    return name != nullptr ? name : "";
}

void observe_calls(std::function<void(std::string_view)> observer) {
    const std::lock_guard lock(observer_mutex);
    current_observer = std::move(observer);
}

std::map<std::string, long> live_references() {
    return {{"contexts", references<cl_context>}, {"queues", references<cl_command_queue>},
            {"buffers", references<cl_mem>},      {"programs", references<cl_program>},
            {"kernels", references<cl_kernel>},   {"events", references<cl_event>},
            {"SVM allocations", references<Svm>}};
}

}  // namespace lamina::test::opencl_layer
