#pragma once

#include "result.h"

#include <QObject>

#include <coroutine>
#include <memory>
#include <optional>
#include <stop_token>

/// Sequential asynchronous work, as coroutines on the event loop. QCoro's tasks cannot be dropped with their
/// owner, and would resume in an object that has gone.
///
/// GCC 12 destroys some temporaries of a co_await expression twice. So only a named value can be awaited, and
/// the macros at the end give it that name. A coroutine takes its arguments by value, or as pointers.

namespace es {

template<typename T = void>
class Task;
template<typename T = void>
class Pending;

/// Runs its function when a stop is requested, for as long as it is in scope.
using OnStop = std::stop_callback<std::function<void()>>;

namespace detail {

/// What the coroutines of one TaskSlot share.
struct TaskRoot : std::enable_shared_from_this<TaskRoot>
{
    bool isWanted() const;
    void resume(std::coroutine_handle<> coroutine);
    void destroyIfOver();

    std::coroutine_handle<> outermost;
    std::shared_ptr<TaskRoot> parent;
    std::stop_token ownerLifetime;
    /// Above 0 while the coroutine is on the stack, where it cannot be destroyed.
    int resumptions = 0;
    bool isOver = false;
};

struct Waiter
{
    /// Resumes from the event loop, so that a coroutine never runs inside a signal of an object it owns.
    static void wake(const std::weak_ptr<Waiter> &waiter);

    std::coroutine_handle<> coroutine;
    TaskRoot *root = nullptr;
};

struct PromiseBase
{
    struct ReturnToCaller : std::suspend_always
    {
        template<typename Promise>
        std::coroutine_handle<> await_suspend(std::coroutine_handle<Promise> self) const noexcept
        {
            return self.promise().caller;
        }
    };

    std::suspend_always initial_suspend() const { return {}; }
    ReturnToCaller final_suspend() const noexcept { return {}; }
    void unhandled_exception() const { std::terminate(); }

    // NOLINTBEGIN(clang-analyzer-core.uninitialized.Assign): the analyser never sees a promise constructed.
    template<typename T>
    auto await_transform(Task<T> &task) const
    {
        task.m_coroutine.promise().root = root;
        return typename Task<T>::Awaiter(task.m_coroutine);
    }

    template<typename T>
    auto await_transform(Pending<T> &pending) const
    {
        pending.m_state->root = root;
        return typename Pending<T>::Awaiter(pending.m_state.get());
    }
    // NOLINTEND(clang-analyzer-core.uninitialized.Assign)

    template<typename T>
    auto await_transform(Result<T> &result) const
    {
        struct Ready : std::suspend_never
        {
            explicit Ready(Result<T> *given) : value(given) {}
            Result<T> await_resume() const { return std::move(*value); }
            Result<T> *value;
        };
        return Ready(&result);
    }

    TaskRoot *root = nullptr;
    std::coroutine_handle<> caller = std::noop_coroutine();
};

} // namespace detail

/// Work that gives a Result<T>. It begins when it is awaited, or is started in a TaskSlot. Destroying it
/// destroys its local variables, and so ends whatever it was waiting for.
template<typename T>
class [[nodiscard]] Task
{
public:
    struct Promise : detail::PromiseBase
    {
        Task get_return_object() { return Task(std::coroutine_handle<Promise>::from_promise(*this)); }
        void return_value(Result<T> value) { result.emplace(std::move(value)); }

        std::optional<Result<T>> result;
    };
    using promise_type = Promise;

    Task(Task &&other) noexcept : m_coroutine(std::exchange(other.m_coroutine, {})) {}
    Task &operator=(Task &&) = delete;
    ~Task()
    {
        if (m_coroutine)
            m_coroutine.destroy();
    }

private:
    friend struct detail::PromiseBase;
    friend class TaskSlot;

    struct Awaiter : std::suspend_always
    {
        explicit Awaiter(std::coroutine_handle<Promise> awaited) : callee(awaited) {}
        std::coroutine_handle<> await_suspend(std::coroutine_handle<> caller) const
        {
            callee.promise().caller = caller;
            return callee;
        }
        Result<T> await_resume() const { return std::move(*callee.promise().result); }

        std::coroutine_handle<Promise> callee;
    };

    explicit Task(std::coroutine_handle<Promise> coroutine) : m_coroutine(coroutine) {}

    std::coroutine_handle<Promise> m_coroutine;
};

/// A result that a callback or a signal will deliver, for a coroutine to await. Only the first result counts.
/// Also use this object as the context of the connections that deliver it.
template<typename T>
class Pending : public QObject
{
public:
    /// A stop request sets the result to ErrorCode::Cancelled.
    explicit Pending(const std::stop_token &stop = {}) : m_onStop(stop, [this] { set(cancelled()); }) {}

    void set(Result<T> result) const { callback()(std::move(result)); }
    bool isSet() const { return m_state->result.has_value(); }

    /// Returns a callback that sets the result. It does nothing once this object is destroyed.
    Callback<T> callback() const
    {
        return [weak = std::weak_ptr(m_state)](Result<T> result) {
            if (const std::shared_ptr<State> state = weak.lock(); state && !state->result) {
                state->result.emplace(std::move(result));
                detail::Waiter::wake(state);
            }
        };
    }

private:
    friend struct detail::PromiseBase;

    struct State : detail::Waiter
    {
        std::optional<Result<T>> result;
    };

    struct Awaiter : std::suspend_always
    {
        explicit Awaiter(State *awaited) : state(awaited) {}
        bool await_suspend(std::coroutine_handle<> caller) const
        {
            state->coroutine = caller;
            return !state->result || !state->root->isWanted();
        }
        Result<T> await_resume() const { return std::move(*state->result); }

        State *state;
    };

    const std::shared_ptr<State> m_state = std::make_shared<State>();
    const OnStop m_onStop;
};

/// Runs one task at a time. Starting another task drops the current one, as does destroying the slot or its
/// owner. A dropped task never resumes, and its `done` is not called.
class TaskSlot
{
public:
    /// The slot must be the last member of `owner`. A slot without an owner belongs to the coroutine that
    /// starts a task in it.
    explicit TaskSlot(QObject *owner) : m_owner(owner) {}
    TaskSlot() = default;
    ~TaskSlot() { drop(); }
    Q_DISABLE_COPY_MOVE(TaskSlot)

    /// The task runs at once, up to its first wait.
    template<typename T>
    void start(Task<T> task, std::type_identity_t<Callback<T>> done = {})
    {
        const auto root = std::make_shared<detail::TaskRoot>();
        begin(root, finish(std::move(task), std::move(done), root.get()));
    }

    void drop();
    bool isRunning() const { return m_root && !m_root->isOver; }

private:
    template<typename T>
    static Task<> finish(Task<T> task, Callback<T> done, detail::TaskRoot *root)
    {
        Result<T> result = co_await task;
        const bool isWanted = root->isWanted();
        root->isOver = true;
        if (isWanted && done)
            done(std::move(result));
        co_return {};
    }

    void begin(const std::shared_ptr<detail::TaskRoot> &root, Task<> task);

    QObject *const m_owner = nullptr;
    std::shared_ptr<detail::TaskRoot> m_root;
};

} // namespace es

// NOLINTBEGIN(bugprone-macro-parentheses): `target` may be a declaration.

/// ES_AWAIT(const Result<Json> reply, ask(call)) waits for a task, and takes its result.
#define ES_AWAIT(target, ...)                                                                                \
    auto ES_LOCAL_NAME(awaited, __LINE__) = __VA_ARGS__;                                                     \
    auto ES_LOCAL_NAME(outcome, __LINE__) = co_await ES_LOCAL_NAME(awaited, __LINE__);                       \
    target = std::move(ES_LOCAL_NAME(outcome, __LINE__))

/// ES_TRY_VALUE(const Json reply, ask(call)) takes the value of a task or Result, or co_returns its error.
#define ES_TRY_VALUE(target, ...)                                                                            \
    auto ES_LOCAL_NAME(awaited, __LINE__) = __VA_ARGS__;                                                     \
    auto ES_LOCAL_NAME(outcome, __LINE__) = co_await ES_LOCAL_NAME(awaited, __LINE__);                       \
    if (!ES_LOCAL_NAME(outcome, __LINE__))                                                                   \
        co_return es::Failure(std::move(ES_LOCAL_NAME(outcome, __LINE__).error()));                          \
    target = std::move(*ES_LOCAL_NAME(outcome, __LINE__))

// NOLINTEND(bugprone-macro-parentheses)

/// Awaits a task or checks a Result, and co_returns its error if it failed.
#define ES_TRY(...)                                                                                          \
    do {                                                                                                     \
        auto tried = __VA_ARGS__;                                                                            \
        auto triedOutcome = co_await tried;                                                                  \
        if (!triedOutcome)                                                                                   \
            co_return es::Failure(std::move(triedOutcome.error()));                                          \
    } while (false)

/// Waits for a task, and returns its result.
#define ES_RETURN(...)                                                                                       \
    do {                                                                                                     \
        auto returned = __VA_ARGS__;                                                                         \
        auto returnedOutcome = co_await returned;                                                            \
        co_return returnedOutcome;                                                                           \
    } while (false)
