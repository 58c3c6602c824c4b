#include "taskfile.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/base/userfolders.h"
#include "core/project/rewardrules.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace es {
namespace {

/// Writes a value as Python source. Every JSON string is also a Python string literal.
QString asPython(const Json &value)
{
    if (value.is_null())
        return "None";
    if (value.is_boolean())
        return value == true ? "True" : "False";
    if (!value.is_structured())
        return jsonText(value);
    QStringList parts;
    for (const auto &entry : value.items())
        parts.append((value.is_object() ? jsonText(entry.key()) + ": " : QString())
                     + asPython(entry.value()));
    if (value.is_object())
        return '{' + parts.join(", ") + '}';
    return !value.empty() && value.front().is_object() ? "[\n    " + parts.join(",\n    ") + ",\n]"
                                                       : '[' + parts.join(", ") + ']';
}

/// The task must stand alone, so it gets the code of the module that it imports.
QString withAgentView(QString task)
{
    const QString module = skimText(":/trainer/agent_view.py");
    task.replace("import AsyncIterator\n", "import AsyncIterator, Callable\n");
    task.replace("import Any\n", "import Any, TypeGuard\n");
    task.remove("\nfrom agent_view import agent_view, is_page\n");
    return task + "\n\n# What the model sees\n\n" + module.mid(module.indexOf("ANSWER_LIKE"));
}

const QString &taskTemplate()
{
    static const QString text = withAgentView(skimText(":/inspect/task_template.py"));
    return text;
}

bool hasExampleTask(const Target &target)
{
    return target.isBuiltIn() && target.location == "echo";
}

Json echoExample()
{
    Json rows = Json::array();
    for (const std::string phrase :
         {"Hello, world!", "The quick brown fox jumps over the lazy dog.", "Practice makes perfect.",
          "One, two, three, four, five.", "Every step earns a reward."})
        rows.push_back({{"input", "Repeat this phrase exactly: " + phrase}, {"target", phrase}});
    return {{"rows", rows},
            {"max_steps", 1},
            {"prompt", "Your answer is sent to a service that echoes it."},
            {"tool", "echo_message"},
            {"functions", false}};
}

} // namespace

TaskFile TaskFile::make(const Target &target, const Json &parameters)
{
    static const QRegularExpression notInAName("[^A-Za-z0-9]+");
    const QString stem = target.shortName().replace(notInAName, "_").left(60);
    Json settings = hasExampleTask(target) ? echoExample() : Json::object();
    for (const char *key : {"rows", "episodes", "seed", "reset", "max_steps", "scorer", "prompt", "functions",
                            "show_rewards"}) {
        if (!member(parameters, key).is_null())
            settings[key] = parameters[key];
    }
    if (hasMember(settings, "rows"))
        settings.emplace("scorer", "exact");
    settings["secret_fields"] = jsonList(RewardRules::of(target).secretFields);
    settings["name"] = stem.toStdString();

    static const QRegularExpression setting(R"(\A([A-Z_]+)(: [^=]+)? = )");
    QStringList lines = taskTemplate().split('\n');
    for (QString &line : lines) {
        const QRegularExpressionMatch match = setting.match(line);
        if (const Json &value = member(settings, match.captured(1).toLower().toStdString()); !value.is_null())
            line = match.captured() + asPython(value);
    }
    return {stem + "_task.py", lines.join('\n')};
}

TaskFile::Defaults TaskFile::defaultsFor(const std::optional<Target> &target, bool hasRows)
{
    const bool isExample = target && hasExampleTask(*target);
    const QString text = isExample ? make(*target, {}).text : taskTemplate();
    const auto number = [&](const char *name) {
        return text.section(compose("\n%1 = ", name), 1, 1).section('\n', 0, 0).toInt();
    };
    return {isExample, isExample || hasRows ? std::nullopt : std::optional(number("EPISODES")),
            number("SEED"), number("MAX_STEPS")};
}

Result<> TaskFile::writeTo(const QString &path) const
{
    if (!path.endsWith(".py"))
        return fail(ErrorCode::Usage, "Inspect looks for tasks only in files that end in \".py\".", {}, path);
    if (!QFileInfo::exists(path))
        return writeFile(path, text.toUtf8());
    if (readText(path) == text)
        return {};
    return fail(ErrorCode::InvalidInput, "This file is there already, and is left as it is.",
                "Run it as the task, or choose another name.", path);
}

Result<QString> TaskFile::writeToCache() const
{
    QString path = cacheFolder("inspect-tasks/" + shortHash(text.toUtf8())) + '/' + name;
    if (readText(path) != text)
        ES_RETURN_IF_FAILED(writeFile(path, text.toUtf8()));
    return path;
}

} // namespace es
