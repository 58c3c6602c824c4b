#include "clientcheck.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/runner/privatecopy.h"

#include <QStandardPaths>

namespace es {
namespace {

/// A level cannot change the fields, and starting Python would take ten times as long as all other checks.
bool isGridTemplatesClient(const QString &path)
{
    static const QRegularExpression className(R"(class (\w+)Action\b)");
    const auto code = [](const QString &file) {
        QString text = skimText(file).section('\n', 1);
        const QString prefix = className.match(text).captured(1);
        for (const char *suffix : {"Action", "Observation", "State", "Env"})
            text.replace(prefix + suffix, suffix);
        return text;
    };
    return code(path) == code(":/templates/grid/client.py");
}

/// The run whose first steps set the most fields.
const Run &richestRun(const Evidence &evidence, qint64 steps)
{
    const auto fields = [steps](const Run &run) {
        std::set<std::string> names;
        for (const Json &action : run.upTo(steps).actions) {
            for (const auto &field : action.items())
                names.insert(field.key());
        }
        return std::pair(run.stepCount() > 0, names.size());
    };
    const Run &sampled = *std::ranges::max_element(evidence.runs, {}, fields);
    return sampled.stepCount() > 0 || evidence.tests.empty() ? sampled : evidence.tests.front();
}

/// One call that worked for each tool, since a few steps need not use them all.
Json callOfEachTool(const Evidence &evidence)
{
    Json calls = evidence.toolCalls;
    const auto isKnown = [&](const Json &tool) {
        return std::ranges::any_of(calls, [&](const Json &call) { return call["tool_name"] == tool; });
    };
    for (const Run *run : evidence.allRuns()) {
        for (const Turn &turn : run->turns) {
            if (hasMember(turn.input, "tool_name") && member(turn.observation(), "error").is_null()
                && !isKnown(turn.input["tool_name"]))
                calls.push_back(turn.input);
        }
    }
    return calls;
}

} // namespace

Command ClientCheck::pythonCommand(const QString &python) const
{
    const Project &project = *m_evidence.project;
    Variables variables = m_evidence.request.options.variables;
    variables.insert(
        {{"GRADIO_ANALYTICS_ENABLED", "False"}, {"NO_PROXY", "127.0.0.1"}, {"no_proxy", "127.0.0.1"}});
    const Command command{python, {}, project.processVariables(variables), project.folder};
    return copy() ? copy()->confined(command) : command;
}

void ClientCheck::prepare()
{
    ReportBuilder &builder = m_evidence.builder;
    if (m_script || !builder.wants(Check::TypedClient))
        return;
    const Project &project = *m_evidence.project;
    const Survey &survey = m_evidence.survey;
    auto classes = survey.classes();
    std::erase_if(classes, [](const auto &each) {
        return !each.second.value("is_client", false) || each.first.contains("test");
    });
    if (classes.empty()) {
        return builder.skip({Check::TypedClient},
                            !survey.python ? survey.python.error().message
                                           : QString("No class that derives from EnvClient was found."));
    }
    const auto &[file, described] = *std::ranges::min_element(classes, {}, [](const auto &each) {
        return std::pair(!each.first.endsWith("client.py"), each.first.count('/'));
    });
    m_file = survey.pathOf(file);
    if (project.kind == Project::Kind::Grid && isGridTemplatesClient(m_file))
        return builder.skip({Check::TypedClient},
                            "Every grid level has the same fields, so its client needs no check.");

    const bool isPython = survey.launch && *survey.launch;
    QString python = pythonOf(project, m_evidence.request.options);
    if (python.isEmpty() && !isPython)
        python = QStandardPaths::findExecutable("python3");
    if (python.isEmpty())
        return;
    const QString module =
        file.chopped(3).remove(QRegularExpression(R"(\Asrc/|/__init__\z)")).replace('/', '.');
    QStringList modules{module};
    const QString root = copy() ? copy()->folderToRunIn() : project.folder;
    QStringList paths{root};
    if (const LaunchPlan plan = isPython ? (*survey.launch)->movedTo(root) : LaunchPlan();
        isPython && plan.writeLinkFolder()) {
        paths = plan.paths;
        // Once a packaged client is installed, it can be imported only through its package.
        modules = QStringList(plan.package + '.' + module)
                  + (survey.pyproject && !survey.pyproject->rootPackage.isEmpty() ? QStringList() : modules);
    }
    m_script = m_evidence.player.env().startScript(pythonCommand(python), "client",
                                                   {{"root", root.toStdString()},
                                                    {"paths", jsonList(paths)},
                                                    {"modules", jsonList(modules)},
                                                    {"name", described["name"]}});
}

void ClientCheck::run()
{
    constexpr qint64 steps = 6;
    prepare();
    if (!m_script)
        return m_evidence.builder.skip({Check::TypedClient}, "No Python was found to run the client with.");
    // Played here first, so that a fault of the server's is not laid on the client.
    Run played = m_evidence.player.play(richestRun(m_evidence, steps).upTo(steps));
    const auto isToolError = [](const Turn &turn) {
        return hasMember(turn.observation(), "tool_name") && !member(turn.observation(), "error").is_null();
    };
    played.turns.erase(std::ranges::find_if(played.turns, isToolError), played.turns.end());
    const Script script = played.upTo(steps);
    const Secrets &secrets = m_evidence.request.secrets;
    const Result<Json> answer = m_script->and_then([&](const EnvUnderTest::Script &started) {
        return m_evidence.player.env().finishScript(
            started,
            {{"url", m_evidence.player.awaitStart(EnvUnderTest::Copy::Main).url.toString().toStdString()},
             {"reset", secrets.reveal(script.reset)},
             {"actions", secrets.reveal(script.actions)},
             {"calls", secrets.reveal(callOfEachTool(m_evidence))},
             {"has_state", !m_evidence.player.stateProblem()}},
            m_evidence.request.connection.startTime);
    });
    if (!answer || hasMember(*answer, "skipped"))
        return m_evidence.builder.skip({Check::TypedClient},
                                       answer ? textOf((*answer)["skipped"]) : answer.error().message);
    judge(*answer, played);
}

void ClientCheck::judge(const Json &answer, const Run &played)
{
    ReportBuilder &builder = m_evidence.builder;
    // What the client does with one turn does not depend on those before it.
    const auto episodeFor = [&](const Json &step) -> SharedEpisode {
        if (!step.is_number_integer() || step >= played.turns.size())
            return nullptr;
        Script script{played.script.reset};
        if (step > 0)
            script.actions.push_back(played.turns[step.get<std::size_t>()].input);
        const Run run = m_evidence.player.play(script);
        return m_evidence.episodeOf(run.stepCount() == std::ssize(script.actions) && !run.failure ? run
                                                                                                  : played);
    };
    if (hasMember(answer, "problem")) {
        Finding found{readReportedProblem(answer["problem"], copy())};
        // In a random environment, the same actions may meet a fault that the server has anyway.
        if (found.error.message.contains("EXECUTION_ERROR")
            && (builder.hasFailed(Check::Exceptions) || builder.hasFailed(Check::Step)))
            return builder.skip({Check::TypedClient}, "The server failed while the client played.");
        found.error.message =
            compose("The typed client cannot %1. %2", textOf(answer["doing"]), found.error.message);
        found.error.hint = "Compare the client's fields with those of the models, and its methods with those "
                           "of the installed OpenEnv.";
        found.error.place = found.error.place.isEmpty() ? m_file : found.error.place;
        found.episode = episodeFor(member(answer, "step"));
        return builder.fail(Check::TypedClient, found);
    }
    const Json &dropped = member(answer, "dropped");
    for (const auto &[part, method] : {std::pair<QString, QString>("action", "_step_payload"),
                                       {"result", "_parse_result"},
                                       {"observation", "_parse_result"},
                                       {"state", "_parse_state"}}) {
        const Json &lost = member(dropped, part.toStdString());
        if (lost.empty())
            continue;
        Finding found = finding(
            compose("The typed client drops %1 from the %2.", textsOf(lost["names"]).join(", "), part),
            part == "result"
                ? QString("Read reward and done from the payload itself, not from its observation.")
                : compose("Pass every field on in %1(), best by unpacking the whole dictionary.", method),
            placeOfMatch(m_file, "def " + method));
        // No policy is trained on the state.
        found.isWarning = part == "state";
        found.episode = episodeFor(lost["step"]);
        builder.fail(Check::TypedClient, found);
    }
    if (const Json &lost = member(dropped, "outcome"); !lost.empty() && !hasMember(dropped, "result")) {
        Finding found = finding(compose("The typed client's observation loses %1, which trainers read there.",
                                        textsOf(lost["names"]).join(" and ")),
                                "The server sends reward and done beside the observation. Copy them into the "
                                "observation in _parse_result().",
                                placeOfMatch(m_file, "def _parse_result"));
        found.episode = episodeFor(lost["step"]);
        builder.warn(Check::TypedClient, found);
    }
    m_lostMetadata = textsOf(valueAt(dropped, "/metadata/names"));
    builder.pass(Check::TypedClient);
}

void ClientCheck::checkMetadata()
{
    ReportBuilder &builder = m_evidence.builder;
    const Survey &survey = m_evidence.survey;
    if (!m_lostMetadata.isEmpty()) {
        return builder.warn(
            Check::MetadataDelivered,
            finding(compose("The server sends %1 as metadata, and the typed client drops that.",
                            m_lostMetadata.join(", ")),
                    "Pass the metadata on in _parse_result(), or make these fields of the observation.",
                    placeOfMatch(m_file, "def _parse_result")));
    }
    if (!m_evidence.project || !survey.python)
        return builder.skip({Check::MetadataDelivered}, "This check needs the project's source.");
    // Since 0.10 each observation has the member, if only an empty one.
    const auto carriesIt = [](const Run &run) {
        return std::ranges::any_of(run.turns, [](const Turn &turn) {
            return hasMember(*turn.result, "metadata") || hasMember(turn.observation(), "metadata");
        });
    };
    for (const auto &[name, text] : survey.sources) {
        const Json &line = member(survey.factsOf(name), "metadata_line");
        if (line > 0 && std::ranges::none_of(m_evidence.runs, carriesIt)) {
            return builder.warn(
                Check::MetadataDelivered,
                finding(
                    "An observation is given metadata, which this version of OpenEnv's server never sends.",
                    "Make it fields of the observation, or require openenv 0.10 or later.",
                    compose("%1:%2", survey.pathOf(name), line.get<int>())));
        }
    }
    builder.pass(Check::MetadataDelivered);
}

void checkTypedClient(ClientCheck &client)
{
    Evidence &evidence = client.m_evidence;
    // Waiting for the client's imports is no part of the time for play.
    const auto left = evidence.deadline.remainingTimeAsDuration();
    if (evidence.builder.wants(Check::TypedClient))
        client.run();
    if (evidence.isSemantic)
        evidence.deadline.setRemainingTime(left);
}

void checkMetadataDelivered(ClientCheck &client)
{
    client.checkMetadata();
}

} // namespace es
