#include "tests/support/testing.h"

#include "core/base/waiting.h"

#include <QScopeGuard>

namespace es::testing {

class TaskTest : public QObject
{
    Q_OBJECT

    static constexpr std::chrono::hours never{1};

    QStringList m_events;

    Task<int> answerAfter(std::chrono::milliseconds time, int answer)
    {
        const auto leaving = qScopeGuard([this, answer] { m_events.append(compose("left %1", answer)); });
        ES_TRY(sleepFor(time));
        if (answer < 0)
            co_return fail(ErrorCode::Failed, "Negative.");
        co_return answer;
    }

    Task<int> sum(int first, std::chrono::milliseconds secondTakes)
    {
        ES_TRY_VALUE(const int one, answerAfter({}, first));
        m_events.append("between");
        ES_TRY_VALUE(const int other, answerAfter(secondTakes, 10));
        co_return one + other;
    }

    Task<> countedWork(std::size_t index, int &running, int &most)
    {
        m_events.append(QString::number(index));
        most = std::max(most, ++running);
        ES_TRY(sleepFor(std::chrono::milliseconds(index == 3 ? 0 : 20)));
        --running;
        co_return index == 3 ? fail(ErrorCode::Failed, "The fourth.") : Result<>();
    }

private slots:
    void init() { m_events.clear(); }

    void runsInOrderAndEndsAtTheFirstFailure()
    {
        QCOMPARE(await(sum(1, {})).value(), 11);
        QCOMPARE(std::exchange(m_events, {}), QStringList({"left 1", "between", "left 10"}));
        QCOMPARE(outcome(await(sum(-1, {}))), "Negative.");
        QCOMPARE(m_events, QStringList("left -1"));
    }

    void aDroppedTaskIsUnwoundAndNeverReports()
    {
        TaskSlot slot;
        slot.start(sum(1, never), [this](const Result<int> &) { m_events.append("reported"); });
        WAIT_UNTIL(m_events.contains("between"));
        QVERIFY(slot.isRunning());
        slot.start(answerAfter({}, 2));
        WAIT_UNTIL(!slot.isRunning());
        QCOMPARE(m_events, QStringList({"left 1", "between", "left 10", "left 2"}));
    }

    void aStopCancelsAWait()
    {
        std::stop_source source;
        QTimer::singleShot(0, this, [&source] { source.request_stop(); });
        QCOMPARE(await(untilStopped(source.get_token(), answerAfter(never, 1))).error().code,
                 ErrorCode::Cancelled);
        QCOMPARE(m_events, QStringList("left 1"));
        QCOMPARE(await(sleepFor(never, source.get_token())).error().code, ErrorCode::Cancelled);
    }

    void theFirstOfTwoDropsTheOther()
    {
        QCOMPARE(await(firstOf(answerAfter(never, 1), answerAfter({}, 2))).value(), 2);
        WAIT_FOR_EQUAL(m_events, QStringList({"left 2", "left 1"}));
    }

    void aCallbackMayComeAtOnceOrAfterItsTaskIsGone()
    {
        QCOMPARE(await(awaitCallback<int>([](const Callback<int> &done) { done(4); })).value(), 4);
        Callback<int> late;
        std::optional<TaskSlot> slot(std::in_place);
        slot->start(awaitCallback<int>([&late](Callback<int> done) { late = std::move(done); }),
                    [this](const Result<int> &) { m_events.append("reported"); });
        slot.reset();
        late(5);
        QCoreApplication::processEvents();
        QCOMPARE(m_events, QStringList());
    }

    void concurrentWorkKeepsItsLimitAndBeginsNothingAfterAFailure()
    {
        int running = 0;
        int most = 0;
        const auto begin = [&](std::size_t index) { return countedWork(index, running, most); };
        QCOMPARE(outcome(await(forEachConcurrently(100, 2, begin))), "The fourth.");
        QCOMPARE(most, 2);
        QCOMPARE(running, 0);
        QVERIFY2(m_events.size() < 10, qPrintable(m_events.join(' ')));
    }
};

REGISTER_TEST(TaskTest);

} // namespace es::testing

#include "tasktest.moc"
