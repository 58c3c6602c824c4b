#pragma once

#include "result.h"

#include <vector>

/// Asynchronous work in parts, without a callback nested in the last.
namespace es {

/// Must call `done` once, at once or later.
using AsyncStep = std::function<void(const Callback<> &done)>;

/// Runs the steps in order, `atOnce` at a time. After a failure no more begin, and `done` gets that failure
/// when those under way have ended.
void runSteps(std::vector<AsyncStep> steps, Callback<> done, int atOnce = 1);

template<typename T, typename Next>
void passValueOn(Result<T> &result, const Next &next)
{
    if constexpr (std::is_void_v<T>)
        next();
    else
        next(std::move(*result));
}

/// A callback that gives a failure to `done`, and a value to `next`.
template<typename Done, typename Next>
auto onSuccess(Done done, Next next)
{
    return [done = std::move(done), next = std::move(next)]<typename T>(Result<T> result) {
        if (result)
            passValueOn(result, next);
        else
            done(Failure(result.error()));
    };
}

/// A callback that keeps the value in `target`, which must outlive it, and tells `done` how it went.
template<typename T>
Callback<T> storeIn(T &target, Callback<> done)
{
    return [&target, done = std::move(done)](Result<T> result) {
        done(std::move(result).map([&](T value) { target = std::move(value); }));
    };
}

} // namespace es
