#include "declarations.h"

#include "core/base/text.h"
#include "core/client/connection.h"
#include "core/project/yamlfile.h"

namespace es {
namespace {

QStringList textsOf(const YamlValue &value)
{
    QStringList texts;
    for (const YamlValue &item : value.oneOrMany())
        texts.append(item.text().trimmed());
    texts.removeAll(QString());
    return texts;
}

void readOurs(const YamlValue &studio, Declarations &read)
{
    const auto note = [&](const auto &outcome) {
        if (!outcome)
            read.mistakes.push_back(outcome.error());
        return outcome;
    };
    const YamlValue checks = studio["checks"];
    note(studio.allowOnly({"format", "kind", "id", "replay", "ignore", "workers", "deterministic", "secret",
                           "success", "solution", "checks", "views", "boards"}));
    note(checks.allowOnly({"skip", "timeout"}));
    read.isDeterministic = note(studio["deterministic"].boolean(true)).value_or(true);
    read.solution = note(SolutionTemplate::read(studio["solution"])).value_or(SolutionTemplate());
    read.solutionPlace = studio["solution"].place();
    if (checks["timeout"].number(0).value_or(0) < 0)
        note(Result<>(checks["timeout"].complaint("timeout cannot be negative.", "Use 0 for no limit.")));
    if (const double seconds = note(checks["timeout"].number(-1)).value_or(-1); seconds >= 0)
        read.stepSeconds = std::min(seconds, limits::longestSeconds);
    for (const YamlValue &id : checks["skip"].oneOrMany()) {
        if (const std::optional<Check> check = checkNamed(id.text()))
            read.skipped.push_back(*check);
        else
            note(Result<>(
                id.complaint(compose("There is no check \"%1\".", id.text()), hintForCheckId(id.text()))));
    }
}

} // namespace

Declarations Declarations::read(const Project &project)
{
    Declarations read;
    const Result<YamlValue> manifest = YamlValue::read(project.manifestPath);
    if (!manifest)
        return read;
    readOurs((*manifest)["envstudio"], read);
    read.rewards = RewardRules::read(*manifest, read.mistakes);
    const YamlValue validation = (*manifest)["validation"];
    const YamlValue capabilities = validation["capabilities"];
    read.isJudged = capabilities["llm_judged"].boolean(false) == true;
    read.isDeterministic = read.isDeterministic && !read.isJudged;
    if (const double tolerance = validation["reward"]["variance_tolerance"].number(-1).value_or(-1);
        tolerance >= 0)
        read.varianceTolerance = tolerance;
    read.hasTaskApi = capabilities["task_api"].boolean(false) == true;
    const YamlValue counts = capabilities["declared_task_count"];
    for (const YamlValue &count : counts.isMap() ? counts.children() : std::vector<YamlValue>()) {
        if (const Result<qint64> number = count.wholeNumber(0))
            read.taskCounts.insert(count.name(), *number);
    }
    read.tasksPlace = (counts.exists() ? counts : capabilities["task_api"]).place();
    if (const YamlValue tools = capabilities["declared_tools"]; !textsOf(tools).isEmpty()) {
        read.tools = textsOf(tools);
        read.toolsPlace = tools.place();
    }
    const QString network = validation["network"]["mode"].text();
    read.limitsNetwork = !network.isEmpty() && network != "public";
    return read;
}

} // namespace es
