#pragma once

#include "app/host/builtins.h"
#include "core/base/files.h"
#include "core/base/json.h"
#include "core/base/task.h"
#include "core/base/text.h"

#include <QTest>
#include <QTimer>

#include <functional>
#include <memory>
#include <vector>

namespace es::testing {

using TestFactory = std::function<std::unique_ptr<QObject>()>;
std::vector<TestFactory> &registeredTests();

/// Lets one program hold many test classes, since every further program costs a parse of Qt.
/// The moc of Qt 6.4 misreads a raw string that holds # or \", so JSON in tests spells those \u0023 and
/// \u0022. test_tooling.py fails if a test function goes missing that way.
#define REGISTER_TEST(Class)                                                                                 \
    [[maybe_unused]] static const bool registered##Class =                                                   \
        (es::testing::registeredTests().emplace_back([] { return std::make_unique<Class>(); }), true)

/// Tests wait for conditions, and this only ends a hang. It must outlast a shipment on a busy machine, where
/// Check alone uses all of its time.
inline constexpr int timeout = 180'000;

/// QTest::qWaitFor() sleeps between events, which makes work of thousands of them take minutes.
inline bool waitFor(const std::function<bool()> &isMet, int milliseconds = timeout)
{
    const QDeadlineTimer deadline(milliseconds);
    while (!isMet()) {
        if (deadline.hasExpired())
            return false;
        QEventLoop loop;
        QTimer::singleShot(std::chrono::milliseconds(5), &loop, &QEventLoop::quit);
        loop.exec();
    }
    return true;
}

/// Unlike QTRY_VERIFY, this does not evaluate the condition again once it has held.
#define WAIT_UNTIL(condition)                                                                                \
    QVERIFY2(es::testing::waitFor([&] { return static_cast<bool>(condition); }), #condition)
#define WAIT_FOR_EQUAL(actual, expected) QTRY_COMPARE_WITH_TIMEOUT(actual, expected, es::testing::timeout)

/// Checks that `text` holds `part`, and shows the text if not.
#define VERIFY_CONTAINS(text, part)                                                                          \
    do {                                                                                                     \
        const QString whole = (text);                                                                        \
        QVERIFY2(whole.contains(part), qPrintable(whole));                                                   \
    } while (false)

inline Json json(const QString &text)
{
    return parseJson(text).value();
}

/// The error's place, message and hint, or "ok".
template<typename T>
QString outcome(const Result<T> &result)
{
    return result ? QString("ok") : (result.error().summary() + ' ' + result.error().hint).trimmed();
}

inline SharedEnvironment builtIn(const QString &name)
{
    return loadNative({Target::Kind::BuiltIn, name}, builtIns()).value();
}

/// Calls `start` with a callback, and runs the event loop until that has been called.
template<typename T>
Result<T> await(const auto &start)
{
    const auto result = std::make_shared<std::optional<Result<T>>>();
    start([result](Result<T> value) { result->emplace(std::move(value)); });
    if (!QTest::qWaitFor([&] { return result->has_value(); }, timeout))
        return fail(ErrorCode::TimedOut, "The test's callback never ran.");
    return std::move(**result);
}

template<typename T>
Result<T> await(Task<T> task)
{
    TaskSlot running;
    return await<T>([&](const Callback<T> &done) { running.start(std::move(task), done); });
}

} // namespace es::testing
