#include "core/base/platform.h"

#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <dlfcn.h>
#include <execinfo.h>
#include <memory>

namespace es::platform {
namespace {

std::atomic<int> crashDescriptor = -1;

void writeCrashFrames(int number)
{
    dprintf(crashDescriptor, "signal %s\n", strsignal(number));
    std::array<void *, 48> addresses{};
    const int count = backtrace(addresses.data(), addresses.size());
    // After this handler and the kernel's trampoline comes the faulting instruction itself. The rest are
    // return addresses, which lie just past their calls.
    constexpr int faulting = 2;
    for (int index = faulting; index < count; ++index) {
        Dl_info module = {};
        if (dladdr(addresses[index], &module) == 0)
            continue;
        const auto offset = static_cast<const char *>(addresses[index])
                            - static_cast<const char *>(module.dli_fbase) - (index == faulting ? 0 : 1);
        dprintf(crashDescriptor, "frame 0x%tx %s\n", offset, module.dli_fname);
    }
    std::raise(number);
}

/// Endless recursion leaves no room on the thread's own stack for a handler.
class SignalStack
{
public:
    SignalStack()
    {
        const stack_t stack{.ss_sp = m_bytes->data(), .ss_flags = 0, .ss_size = m_bytes->size()};
        sigaltstack(&stack, nullptr);
    }
    ~SignalStack()
    {
        const stack_t none{.ss_sp = nullptr, .ss_flags = SS_DISABLE, .ss_size = 0};
        sigaltstack(&none, nullptr);
    }

private:
    using Bytes = std::array<char, 65536>;
    std::unique_ptr<Bytes> m_bytes = std::make_unique_for_overwrite<Bytes>();
};

} // namespace

void reportCrashes(int descriptor)
{
    // The first call loads a library, which a handler must not do.
    std::array<void *, 1> unused{};
    backtrace(unused.data(), unused.size());
    struct sigaction action = {};
    action.sa_handler = writeCrashFrames;
    action.sa_flags = SA_ONSTACK | SA_RESETHAND;
    for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP})
        sigaction(number, &action, nullptr);
    crashDescriptor = descriptor;
    prepareThreadForCrashes();
}

void prepareThreadForCrashes()
{
    if (crashDescriptor.load(std::memory_order_relaxed) >= 0) {
        thread_local const SignalStack stack;
    }
}

} // namespace es::platform
