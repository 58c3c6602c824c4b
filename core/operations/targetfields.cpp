#include "targetfields.h"

#include "core/project/openappfile.h"

#include <QFileInfo>

namespace es {
namespace {

Result<> addHeaders(TargetSpec &spec, const QString &token, const QStringList &lines)
{
    return parseHeaders(token, lines).map([&](const Headers &headers) {
        spec.connection.headers = headers + spec.connection.headers;
        spec.secrets.learnHeaders(headers);
    });
}

Result<> checkSecretName(const QString &name, const QString &flag)
{
    if (checkVariableName(name))
        return {};
    return fail(ErrorCode::Usage,
                compose("%1 takes only a variable's name, since other users can read a command line.", flag));
}

} // namespace

NamedBy namerOfRun(const QString &folder, const QString &library)
{
    return QFileInfo(folder).path() == library ? NamedBy::User : NamedBy::File;
}

Result<> chooseTarget(TargetSpec &spec, const QString &text, NamedBy namedBy)
{
    ES_ASSIGN_OR_RETURN(spec.target, Target::parse(text, namesOf(spec.builtIns)));
    const bool readsToken = std::exchange(spec.readsTokenVariable, false) && namedBy == NamedBy::User;
    return readsToken ? addHeaders(spec, qEnvironmentVariable("ENVSTUDIO_TOKEN"), {}) : Result<>();
}

Field targetField(const TargetSpec &spec, const QString &help)
{
    return {
        .spellings = "TARGET", .help = help, .write = [&spec] { return QStringList(spec.target.text()); }};
}

Field targetRule(TargetSpec &spec, const QString &fallback)
{
    return rule([&spec, fallback](const FieldValues &given) {
        return chooseTarget(spec, given["TARGET"].value(0, fallback));
    });
}

Field pythonField(QString &python)
{
    return textField("--python", python, "Run a Python project with this interpreter, and install nothing")
        .ofType("PATH")
        .orFromVariable("ENVSTUDIO_PYTHON");
}

Field inPlaceField(RunOptions &options)
{
    return switchField("--in-place", options.isInPlace,
                       "Play in the project's own folder, and not on a private copy");
}

Result<QString> ownVariable(const QString &name, const QString &flag)
{
    ES_RETURN_IF_FAILED(checkSecretName(name, flag));
    if (qEnvironmentVariableIsEmpty(qPrintable(name)))
        return fail(ErrorCode::Usage,
                    compose("The variable %1 is not set, and %2 takes its value from there.", name, flag));
    return qEnvironmentVariable(qPrintable(name));
}

Fields secretAnswerFields(SecretAnswers &answers, const QString &passFlag, const QString &passHelp)
{
    const auto withhold = [&answers](const QString &name) {
        return checkSecretName(name, "--no-secret").map([&] { answers.insert(name, false); });
    };
    const auto pass = [&answers, passFlag](const QString &name) -> Result<> {
        if (!answers.value(name, true))
            return fail(ErrorCode::Usage, compose("%1 and --no-secret both name %2.", passFlag, name));
        return ownVariable(name, passFlag).map([&](const QString &) { answers.insert(name, true); });
    };
    return {
        Field{"--no-secret", "Withhold that environment variable from a project that may need it",
              Field::Arity::Many, withhold, [&answers] { return answers.keys(false); }}
            .ofType("KEY"),
        Field{passFlag, passHelp, Field::Arity::Many, pass, [&answers] { return answers.keys(true); }}.ofType(
            "KEY")};
}

Field variablesField(const QString &spellings, Variables &variables, const QString &help)
{
    const auto read = [&variables, flag = spellings.section(',', -1)](const QString &pair) -> Result<> {
        const QString name = pair.section('=', 0, 0).trimmed();
        if (!pair.contains('=') || !checkVariableName(name))
            return fail(ErrorCode::Usage,
                        compose("%1 takes KEY=VALUE, where KEY has letters, digits and underscores.", flag));
        variables.insert(name, pair.section('=', 1));
        return {};
    };
    const auto write = [&variables] {
        return mapped(variables.keys(), [&](const QString &name) { return name + '=' + variables[name]; });
    };
    return Field{spellings, help, Field::Arity::Many, read, write}.ofType("KEY=VALUE");
}

Fields variableFields(TargetSpec &spec)
{
    RunOptions &options = spec.options;
    Field variables = variablesField("-e,--env", options.variables, "A variable for a project or container");
    // A secret is written by its name alone.
    variables.write = [&spec, all = variables.write] {
        QStringList pairs = all();
        pairs.removeIf([&](const QString &pair) { return spec.secrets.has(pair.section('=', 0, 0)); });
        return pairs;
    };
    Fields answers = secretAnswerFields(
        options.secretAnswers, "--secret",
        "Pass the environment variable of that name, and keep it out of logs and episodes");
    answers.last().write = [&spec] {
        QStringList names = spec.options.variables.keys();
        names.removeIf([&](const QString &name) { return !spec.secrets.has(name); });
        return names;
    };
    const auto passOn = [&spec](const FieldValues &) {
        // A browser environment runs in this very process, and reads its variables here.
        for (const auto &[name, value] : spec.options.variables.asKeyValueRange()) {
            if (isOpenAppVariable(name))
                qputenv(qPrintable(name), value.toLocal8Bit());
        }
        for (const QString &name : spec.options.secretAnswers.keys(true)) {
            spec.options.variables.insert(name, qEnvironmentVariable(qPrintable(name)));
            spec.secrets.set(name, spec.options.variables[name].toStdString());
        }
        return Result<>();
    };
    return Fields{pythonField(options.python), variables} + answers + Fields{rule(passOn)};
}

Fields connectionFields(TargetSpec &spec, const QString &headerSpellings)
{
    const auto authorize = [&spec](const FieldValues &given) {
        HubAccess &hub = spec.options.hub = HubAccess::fromVariables();
        hub.timeout = spec.connection.replyTime;
        spec.readsTokenVariable = !given.contains("--token");
        if (given.contains("--token")) {
            hub.token = given["--token"].first().trimmed();
            hub.tokenSource = "--token";
        }
        return addHeaders(spec, given["--token"].value(0), given["--header"]);
    };
    // Neither the token nor a header is ever written.
    return variableFields(spec)
           + Fields{
               {"--token", "A bearer token for a URL or Space; ENVSTUDIO_TOKEN or HF_TOKEN keeps it off the "
                           "command line"},
               Field{headerSpellings, "A header for a URL", Field::Arity::Many}.ofType("'NAME: VALUE'"),
               secondsField("--timeout", spec.connection.replyTime,
                            "Seconds to wait for a reply; 0 for no limit"),
               secondsField("--start-timeout", spec.connection.startTime,
                            "Seconds to wait for a project, container or Space to start; 0 for no limit"),
               rule(authorize)};
}

Field secretVariablesRule(Secrets &secrets)
{
    return rule([&secrets](const FieldValues &) {
        secrets.readVariables();
        return Result<>();
    });
}

Field queryField(Json &query)
{
    const auto read = [&query](const QString &pair) -> Result<> {
        if (pair.indexOf('=') < 1)
            return fail(ErrorCode::Usage, "--query takes KEY=VALUE.");
        Json &value = query[pair.section('=', 0, 0).toStdString()];
        if (value.is_string())
            value = Json::array({value});
        (value.is_array() ? value.emplace_back() : value) = pair.section('=', 1).toStdString();
        return {};
    };
    const auto write = [&query] {
        QStringList pairs;
        for (const auto &[name, values] : membersOf(query)) {
            for (const Json &value : values.is_array() ? values : Json::array({values}))
                pairs.append(compose("%1=%2", name, plainText(value)));
        }
        return pairs;
    };
    return Field{"--query", "A parameter for a plain HTTP server", Field::Arity::Many, read, write}.ofType(
        "KEY=VALUE");
}

Field resetField(Json &reset, const QString &help)
{
    const auto read = [&reset](const QString &text) {
        return readObject("--reset", text).map([&](const Json &object) { reset = object; });
    };
    const auto write = [&reset] { return QStringList(reset.is_null() ? 0 : 1, jsonText(reset)); };
    return Field{"--reset", help, Field::Arity::One, read, write}.ofType("JSON");
}

Fields taskFilterFields(TaskFilter &filter)
{
    return {textField("--split", filter.split, "Only the tasks of this split").ofType("NAME"),
            listField("--task", filter.ids, "Only the task with this id").ofType("ID")};
}

Fields ignoreFields(IgnoreRules &rules)
{
    return {listField("--ignore", rules.paths, "A path that may differ, such as info.latency or items[*].id")
                .ofType("PATH"),
            switchField("--exact", rules.idsAndTimes, "Compare ids and times too", false)};
}

} // namespace es
