#include "test.h"

#include "targetfields.h"

#include "core/base/waiting.h"

namespace es {

Fields fieldsOf(TestRequest &request)
{
    Field folder = targetField(request, "The project; the current folder by default");
    folder.spellings = "DIR";
    const auto chooseProject = [&request](const FieldValues &given) {
        return Target::parse(given["DIR"].value(0, "."), {}).map([&](const Target &target) {
            request.target = target;
        });
    };
    return Fields{secretVariablesRule(request.secrets), folder, rule(chooseProject),
                  switchField("--accept", request.accepts, "Use what each episode gives now as its baseline"),
                  switchField("--private-copy", request.usesPrivateCopy,
                              "Replay on a private copy of the project")}
           + ignoreFields(request.ignored) + connectionFields(request);
}

TestJob::TestJob(TestRequest request, QObject *parent) : Job(parent), m_request(std::move(request)) {}

Task<> TestJob::run()
{
    ES_TRY_VALUE(const Project project, Project::open(m_request.target.location));
    IgnoreRules ignored = m_request.ignored;
    ignored.paths += project.ignoredAfterEdit();
    const std::vector<TestEpisode> tests = testEpisodesOf(project.folder, ignored);
    if (tests.empty())
        co_return fail(ErrorCode::NotFound, "The project has no test episodes.",
                       "Use Save as test in the desktop, or envctl play --keep NAME.",
                       testEpisodeFolder(project.folder));
    const RunPurpose purpose = m_request.usesPrivateCopy ? RunPurpose::Sampling : RunPurpose::Scoring;
    ES_RETURN(m_target.use(purpose, stopToken(), [&](const std::stop_token &stop) {
        return untilStopped(stop, replayAll(tests));
    }));
}

Task<> TestJob::replayAll(std::vector<TestEpisode> tests)
{
    const Owned<EnvClient> client = m_target.createClient(nullptr);
    ES_TRY_VALUE(const EpisodeHeader header, m_target.openSession(client.get()));
    const auto settle = [this](const TestEpisode &, TestResult result) {
        const bool isAccepted = !result.outcome && m_request.accepts && result.canBeAccepted;
        if (isAccepted)
            result.outcome = saveTestEpisode(*result.replayed, result.path);
        m_hasPassed = m_hasPassed && result.outcome;
        emit replayed(result, isAccepted);
        return Result<>();
    };
    ES_RETURN(replayTestEpisodes(client.get(), header, m_target.secrets(), tests, settle));
}

} // namespace es
