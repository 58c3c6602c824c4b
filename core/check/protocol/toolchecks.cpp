#include "core/check/playchecks.h"

#include "core/base/text.h"
#include "core/server/toolrefusal.h"

namespace es {
namespace {

QString placeOfTool(const Evidence &evidence, const QString &name)
{
    for (const char *pattern :
         {R"(\bname=["']%1["'])", R"(\.tool\b.*\n[ \t]*\K(async )?def %1\()", R"(def %1\(|["']%1["'])"}) {
        if (QString line = evidence.survey.find(compose(pattern, QRegularExpression::escape(name)));
            !line.isEmpty())
            return line;
    }
    return "tool " + name;
}

void reportReservedName(Evidence &evidence, const QString &name)
{
    evidence.builder.fail(Check::ToolNames,
                          finding(compose("A tool is named %1, which is reserved for the trainer.", name),
                                  "Rename the tool. An agent must not be able to reset, step or close the "
                                  "environment through a tool.",
                                  placeOfTool(evidence, name)));
}

void checkDeclaredTools(Evidence &evidence, const QStringList &names)
{
    const std::optional<QStringList> &declared = evidence.declared.tools;
    for (const QString &name : declared ? *declared + names : QStringList()) {
        if (declared->contains(name) == names.contains(name))
            continue;
        evidence.builder.fail(
            Check::ToolList,
            finding(compose(names.contains(name) ? "The tool %1 is listed, but not declared."
                                                 : "The tool %1 is declared, but not listed.",
                            name),
                    "Make declared_tools name the tools that there are.", evidence.declared.toolsPlace));
    }
}

void checkToolsOverMcp(Evidence &evidence, const QStringList &names)
{
    const std::optional<QStringList> others =
        evidence.builder.wants(Check::ToolList) ? toolsOverMcp(evidence) : std::nullopt;
    for (const QString &name : others ? *others + names : QStringList()) {
        if (others->contains(name) != names.contains(name))
            evidence.builder.fail(
                Check::ToolList,
                finding(compose(names.contains(name) ? "/mcp lacks the tool %1, which the socket lists."
                                                     : "/mcp lists the tool %1, which the socket lacks.",
                                name),
                        "An agent in use would have other tools than in training. Register it on the FastMCP "
                        "server, for every mode.",
                        placeOfTool(evidence, name)));
    }
}

/// Returns false if no call of the tool has been sent, here or in an earlier episode.
bool checkCallsOf(Evidence &evidence, PlayedSession &session, const ActionMaker::Tool &tool)
{
    constexpr int tries = 3;
    const QString name = toQString(tool.name);
    std::optional<Finding> complaint;
    for (int attempt = 0; attempt < tries; ++attempt) {
        Run run = session.begin(evidence.resetFor(attempt));
        const std::optional<Json> call =
            run.failure
                ? std::nullopt
                : evidence.actions->callOf(tool, run.turns[0].observation(), ActionMaker::Style::Plain);
        if (!call)
            break;
        session.advance(run, *call);
        const Json &error =
            run.stepCount() > 0 ? member(run.turns.back().observation(), "error") : Json(true);
        if (error.is_null()) {
            evidence.toolCalls.push_back(*call);
            return true;
        }
        const Turn last = run.failure ? run.failure->turn : run.turns.back();
        Finding found{run.failure ? run.failure->problem : evidence.player.failures().causeOfToolError(last)};
        // An error may be the tool's own answer to arguments that were made up.
        found.isWarning = !(run.failure && run.failure->isFault())
                          && refusalOfToolCall(error) != ToolRefusal::UnknownTool
                          && !tool.arguments.root().shape().properties.empty();
        found.error = {
            ErrorCode::Failed,
            compose("Every call of the tool %1 failed. %2", name, shortened(found.error.message, 300)),
            found.isWarning ? "If its arguments must be known ones, say so in their types, or save a test "
                              "episode that calls the tool."
                            : "Make the tool answer every call that its schema allows. A model gets only "
                              "this error from it.",
            found.error.place.isEmpty() ? placeOfTool(evidence, name) : found.error.place};
        found.episode = evidence.episodeUpTo(run, last, found.error.message);
        complaint = found;
        if (run.failure && run.failure->kind != StepFailure::Kind::Exception)
            break;
    }
    const auto callsIt = [&](const Turn &turn) {
        return member(turn.input, "tool_name") == tool.name && member(turn.observation(), "error").is_null();
    };
    const auto hasCall = [&](const Run &run) { return std::ranges::any_of(run.turns, callsIt); };
    if (std::ranges::any_of(evidence.tests, hasCall) || std::ranges::any_of(evidence.runs, hasCall))
        return true;
    if (complaint)
        evidence.builder.fail(Check::ToolCalls, *complaint);
    return complaint.has_value();
}

} // namespace

void checkToolList(Evidence &evidence)
{
    ReportBuilder &builder = evidence.builder;
    const auto listed = evidence.firstSession->take({Request::Kind::Step, {{"type", "list_tools"}}}, 1);
    const Json &list = listed ? member(listed->observation(), "tools") : Json();
    if (!listed && !listed.error().isFault() && listed.error().kind != StepFailure::Kind::Refusal) {
        builder.skip({Check::ToolList, Check::ToolNames}, listed.error().problem.error.message);
        return;
    }
    if (!list.is_array() || list.empty()) {
        Finding none{listed ? Problem{{ErrorCode::Failed, "The environment lists no tools."}}
                            : listed.error().problem};
        none.error.hint =
            "Register the tools before MCPEnvironment's __init__ is called, and let it answer list_tools.";
        if (none.error.place.isEmpty())
            none.error.place = evidence.placeOf(Survey::Landmark::Step, "list_tools");
        // OpenEnv refuses such a tool when the environment is made.
        if (const QString name =
                QRegularExpression(R"(reserved names: \['(\w+))").match(none.error.message).captured(1);
            !name.isEmpty())
            reportReservedName(evidence, name);
        else
            builder.fail(Check::ToolList, none);
        builder.skip({Check::ToolList, Check::ToolNames}, "No tool was listed.");
        return;
    }

    QStringList names;
    for (const Json &tool : list) {
        const QString name = names.emplace_back(textOf(member(tool, "name")));
        if (const Result<SchemaDocument> arguments = SchemaDocument::compile(member(tool, "input_schema")))
            evidence.tools.push_back({name.toStdString(), *arguments});
        else
            builder.fail(Check::ToolList,
                         finding(compose("The schema of the tool %1 cannot be used. %2", name,
                                         arguments.error().message),
                                 "Give its arguments types that stand alone.", placeOfTool(evidence, name)));
        if (QStringList{"reset", "step", "state", "close"}.contains(name))
            reportReservedName(evidence, name);
    }
    checkDeclaredTools(evidence, names);
    checkToolsOverMcp(evidence, names);
    builder.pass(Check::ToolList, counted(names.size(), "tool") + '.');
    builder.pass(Check::ToolNames);
}

void checkToolCalls(Evidence &evidence)
{
    PlayedSession session(evidence.player);
    QStringList uncalled;
    for (const ActionMaker::Tool &tool : evidence.actions->tools()) {
        if (!checkCallsOf(evidence, session, tool))
            uncalled << toQString(tool.name);
    }
    if (!uncalled.isEmpty() && !evidence.player.loss())
        evidence.builder.skip({Check::ToolCalls},
                              compose("No call of %1 could be made up. Save a test episode that has one.",
                                      uncalled.join(" or ")));
    evidence.builder.pass(Check::ToolCalls);
}

void checkToolStep(Evidence &evidence)
{
    if (!evidence.project || !evidence.survey.python)
        return evidence.builder.skip({Check::ToolStep}, "This check needs the project's source.");
    const auto classes = evidence.survey.classes();
    const auto isToolEnvironment = [&](const Json &described) {
        auto bases = member(described, "bases").get<Json::array_t>();
        for (std::size_t index = 0; index < std::min<std::size_t>(bases.size(), limits::nesting); ++index) {
            for (const auto &[file, other] : classes) {
                // A base's step_async() may call step().
                if (member(other, "name") == bases[index]
                    && !hasMember(member(other, "methods"), "step_async"))
                    bases.insert(bases.end(), other["bases"].begin(), other["bases"].end());
            }
        }
        return std::ranges::find(bases, Json("MCPEnvironment")) != bases.end();
    };
    for (const auto &[file, described] : classes) {
        const Json &methods = member(described, "methods");
        if (member(evidence.survey.factsOf(file), "imported") == true && hasMember(methods, "step")
            && !hasMember(methods, "step_async") && isToolEnvironment(described)) {
            evidence.builder.warn(
                Check::ToolStep,
                finding(
                    compose(
                        "%1.step() never runs for a client: over the socket, the server calls step_async().",
                        textOf(described["name"])),
                    "Override step_async() too, and do there what step() does.",
                    compose("%1:%2", evidence.survey.pathOf(file), methods["step"].get<int>())));
        }
    }
    evidence.builder.pass(Check::ToolStep);
}

} // namespace es
