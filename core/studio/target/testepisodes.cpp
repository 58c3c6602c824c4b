#include "testepisodes.h"

#include "core/base/waiting.h"

#include <QPointer>
#include <QScopeGuard>

namespace es {

TestEpisodes::TestEpisodes(OpenTarget &openTarget) : m_openTarget(openTarget)
{
    connect(&openTarget, &OpenTarget::interrupted, this, &TestEpisodes::stop);
    connect(&openTarget, &OpenTarget::secretWithheld, this, &TestEpisodes::runIfReplaying);
    // After the live episode, which is what the author is waiting for.
    connect(&openTarget, &OpenTarget::wentLive, this, [this] {
        m_waiting.start(m_openTarget.untilSettled(), [this](const Result<> &) { runIfReplaying(); });
    });
}

void TestEpisodes::runIfReplaying()
{
    if (m_openTarget.replaysAfterSave())
        run();
}

void TestEpisodes::run()
{
    const std::optional<Project> &project = m_openTarget.project();
    if (!project || !m_openTarget.running() || m_openTarget.host().isStarting()
        || m_openTarget.status() == OpenTarget::Status::Failed
        || m_openTarget.play().identity().target.isEmpty() || !m_openTarget.host().undecidedSecrets().empty())
        return;
    stop();
    // Not with the user's own rules, or a test could pass here and fail in CI.
    const std::vector<TestEpisode> tests =
        testEpisodesOf(project->folder, {true, project->ignoredAfterEdit()});
    if (tests.empty())
        return;
    m_total = static_cast<int>(tests.size());
    emit progressed();
    m_replaying.start(replay(tests), [this](const Result<> &outcome) {
        if (outcome)
            return;
        const Error &error = outcome.error();
        m_replayed = m_total;
        m_openTarget.problems().add(
            {{{error.code, "The test episodes cannot be played. " + error.message,
               "They need a second copy of the server, beside the live one.", error.place},
              {},
              true}});
        emit progressed();
    });
}

Task<> TestEpisodes::replay(std::vector<TestEpisode> tests)
{
    const QPointer<RunningTarget> running = m_openTarget.running();
    const auto closing = qScopeGuard([&running] {
        if (running)
            running->closeSpare();
    });
    // A native environment replays on this thread, so the live episode gets time to be painted first.
    if (running->environment())
        ES_TRY(sleepFor(std::chrono::milliseconds(50)));
    ES_TRY_VALUE(const Owned<EnvClient> client, running->createSpareClient(this));
    ES_TRY(running->openSession(client.get()));
    const auto note = [this](const TestEpisode &, const TestResult &result) {
        ++m_replayed;
        m_passed += static_cast<int>(result.outcome.has_value());
        m_openTarget.problems().removeTest(result.path);
        if (!result.outcome)
            m_openTarget.problems().add({{result.outcome.error(), {}, true}, result});
        emit progressed();
        return Result<>();
    };
    ES_RETURN(replayTestEpisodes(client.get(), m_openTarget.play().identity(), m_openTarget.secrets(), tests,
                                 note));
}

Result<> TestEpisodes::save(const QString &name, const Episode &episode)
{
    if (!m_openTarget.project())
        return fail(ErrorCode::NotFound, "No project is open, or its manifest cannot be read.");
    return pathForTest(m_openTarget.project()->folder, name)
        .and_then([&](const QString &path) { return saveTestEpisode(episode, path); })
        .map([this] { runIfReplaying(); });
}

Result<> TestEpisodes::accept(const TestResult &test)
{
    return saveTestEpisode(*test.replayed, test.path).map([&] {
        // Check may offer to accept an episode that has passed here, and is counted already.
        if (m_openTarget.problems().removeTest(test.path))
            m_passed = std::min(m_passed + 1, m_total);
        emit progressed();
        emit accepted(test.path);
    });
}

void TestEpisodes::stop()
{
    m_waiting.drop();
    m_replaying.drop();
    m_total = m_replayed = m_passed = 0;
    emit progressed();
}

} // namespace es
