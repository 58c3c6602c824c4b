#include "trainerfiles.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/policy/modelcontext.h"

#include <QRegularExpression>

namespace es {
namespace {

bool isPlainName(const QString &name)
{
    static const QRegularExpression plain(
        R"(\A(?!(self|others|False|None|True|and|as|assert|async|await|break|class|continue|def|del|elif|else)"
        R"(|except|finally|for|from|global|if|import|in|is|lambda|nonlocal|not|or|pass|raise|return|try|while)"
        R"(|with|yield)\z)[A-Za-z]\w*\z)");
    return name.contains(plain);
}

/// TRL names a tool after its method, and gives two names a meaning of its own.
QString methodName(const std::string &function, const QStringList &taken)
{
    QString name = toQString(function).replace('-', '_');
    while (!isPlainName(name) || name == "reset" || name == "get_reward" || taken.contains(name))
        name.prepend("tool_");
    return name;
}

/// Python source with one member a line. JSON's texts and numbers are Python's too.
QString pythonData(const Json &value, const QString &indent = {})
{
    if (value.is_null() || value.is_boolean())
        return value.is_null() ? "None" : value == true ? "True" : "False";
    if (!value.is_structured() || value.empty())
        return jsonText(value);
    const QString inner = indent + "    ";
    QString lines;
    for (auto entry = value.begin(); entry != value.end(); ++entry)
        lines += compose("%1%2%3,\n", inner, value.is_object() ? jsonText(entry.key()) + ": " : QString(),
                         pythonData(*entry, inner));
    return compose(value.is_object() ? "{\n%1%2}" : "[\n%1%2]", lines, indent);
}

/// Replaces the values of constants that have a line of the form "NAME: type = value".
QString withConstants(const QString &source, const Json &constants)
{
    QStringList lines = source.split('\n');
    for (QString &line : lines) {
        if (const Json &value = member(constants, line.section(':', 0, 0).toStdString()); !value.is_null())
            line = line.section(" = ", 0, 0) + " = " + pythonData(value);
    }
    return lines.join('\n');
}

QString typeHint(const Json &schema, const Json &whole, int depth = 0)
{
    constexpr int deepest = 4;
    static const QMap<QString, QString> plain{{"string", "str"},   {"integer", "int"}, {"number", "float"},
                                              {"boolean", "bool"}, {"null", "None"},   {"object", "dict"}};
    if (depth > deepest)
        return "Any";
    if (const QString reference = textOf(member(schema, "$ref")); !reference.isEmpty())
        return typeHint(member(member(whole, "$defs"), reference.section('/', -1).toStdString()), whole,
                        depth + 1);
    QStringList hints;
    for (const Json &choice : itemsOf(member(schema, hasMember(schema, "oneOf") ? "oneOf" : "anyOf")))
        hints << typeHint(choice, whole, depth + 1);
    const Json &type = member(schema, "type");
    for (const QString &name : type.is_string() ? QStringList(textOf(type)) : textsOf(type))
        hints << (name == "array" ? compose("list[%1]", typeHint(member(schema, "items"), whole, depth + 1))
                                  : plain.value(name, "Any"));
    hints.removeDuplicates();
    return hints.isEmpty() || hints.contains("Any") ? "Any" : hints.join(" | ");
}

/// One line that cannot end a docstring, and in which TRL's parser finds no section or list of choices.
QString docstringLine(const Json &text, const QString &fallback)
{
    static const QRegularExpression marker(R"((?i)\b(args|returns|raises|choices):)");
    const QString line = textOf(text).simplified().replace(marker, "\\1");
    const QString quoted = jsonText((line.isEmpty() ? fallback : line).toStdString());
    return quoted.mid(1, quoted.size() - 2);
}

QString toolMethod(const QString &name, const Functions::Function &function)
{
    const QStringList required = textsOf(member(function.parameters, "required"));
    QStringList parameters;
    QStringList passed;
    QString described;
    bool hasOthers = member(function.parameters, "properties").empty() && function.tool.empty();
    for (const auto &[key, schema] : membersOf(member(function.parameters, "properties"))) {
        const QString parameter = toQString(key);
        hasOthers = hasOthers || !isPlainName(parameter);
        if (!isPlainName(parameter))
            continue;
        parameters << compose("%1: %2%3", parameter, typeHint(schema, function.parameters),
                              required.contains(parameter) ? "" : " = OMITTED");
        passed << compose("\"%1\": %1", parameter);
        described += compose("            %1: %2\n", parameter,
                             docstringLine(member(schema, "description"), "The " + parameter + '.'));
    }
    parameters.prepend(parameters.isEmpty() ? "self, /" : "self, /, *");
    if (hasOthers) {
        parameters << "**others: Any";
        passed << "**others";
        described += "            others: The arguments whose names Python does not allow.\n";
    }
    return compose("    async def %1(%2) -> str:\n"
                   "        \"\"\"%3\n%4"
                   "        \"\"\"\n"
                   "        return await self._call(\"%1\", {%5})\n\n",
                   name, parameters.join(", "), docstringLine(function.description, "Calls " + name + '.'),
                   described.isEmpty() ? described : "\n        Args:\n" + described, passed.join(", "));
}

QString wrapperSource(const TrainerFiles &files)
{
    const ModelContext context(files.settings.policy, files.envSpec);
    QStringList names;
    QString methods;
    Json functions = Json::array();
    for (const Functions::Function &function : context.functions.all()) {
        names << methodName(function.name, names);
        methods += toolMethod(names.last(), function);
        functions.push_back({{"name", names.last().toStdString()},
                             {"description", function.description},
                             {"parameters", function.parameters},
                             {"tool", function.tool},
                             {"is_wrapped", function.isWrapped}});
    }
    // The constants go in after the tools' place has been found, since they hold the environment's text.
    const QString source = skimText(":/trainer/environment.py");
    const QString marker = "    # The tools\n\n";
    return withConstants(source.section(marker, 0, 0),
                         {{"SYSTEM_PROMPT", context.system(true).toStdString()},
                          {"MAX_STEPS", files.settings.maxSteps},
                          {"SHOW_REWARDS", context.view.showsRewards},
                          {"SECRET_FIELDS", jsonList(context.view.secretFields)},
                          {"FUNCTIONS", functions}})
           + methods + source.section(marker, 1);
}

/// It leaves out the tasks' own fields, which may hold their answers.
QByteArray datasetLines(const TrainerFiles &files)
{
    const RunSettings &settings = files.settings;
    std::string lines;
    for (qint64 index = 0; index < settings.episodes; ++index) {
        Json row = settings.taskOf(index).label();
        row["reset"] = settings.resetOf(index);
        if (files.envSpec.description.takesSeed())
            row["reset"]["seed"] = settings.seedOf(index);
        lines += dumpJson(row) + '\n';
    }
    return QByteArray::fromStdString(lines);
}

} // namespace

QMap<QString, QByteArray> TrainerFiles::contents() const
{
    QMap<QString, QByteArray> files;
    for (const QString &name : filesBelow(":/trainer"))
        files[name] = readFile(":/trainer/" + name).value();
    files["environment.py"] = wrapperSource(*this).toUtf8();
    files["train.py"] = withConstants(QString::fromUtf8(files["train.py"]),
                                      {{"URL", url.toStdString()}, {"SERVE", jsonList(serve)}})
                            .toUtf8();
    files["tasks.jsonl"] = datasetLines(*this);
    return files;
}

} // namespace es
