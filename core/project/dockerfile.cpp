#include "dockerfile.h"

#include "core/base/json.h"
#include "core/base/text.h"

#include <QDir>
#include <QRegularExpression>

namespace es {
namespace {

/// An instruction with its continued lines and here-documents, or a comment.
struct Instruction
{
    bool is(const char *keyword) const { return words().first().compare(keyword, Qt::CaseInsensitive) == 0; }
    QStringList words() const { return joined.simplified().split(' '); }

    /// The instruction's lines as they are written.
    QStringList lines;
    QString joined;
    /// The last line ends in the escape character, so the instruction is not complete.
    bool continues = false;
};

QChar escapeOf(const QString &dockerfile)
{
    static const QRegularExpression backtick(R"(\A(#\s*\w+\s*=.*\n)*#\s*escape\s*=\s*`)",
                                             QRegularExpression::CaseInsensitiveOption);
    return dockerfile.contains(backtick) ? '`' : '\\';
}

/// Returns the words that end the instruction's here-documents. In quotes or arithmetic, << opens none.
QStringList hereDocumentsOf(const Instruction &instruction)
{
    static const QRegularExpression opening(
        R"re((?:"(?:\\.|[^"\\])*+"|'[^']*'|\$\(\(.*?\)\))(*SKIP)(*FAIL))re"
        R"re(|(?:^|\s)\d*<<-?[ \t]*(?|"([^"]+)"|'([^']+)'|\\?([A-Za-z_][\w.-]*)))re");
    QStringList terminators;
    if (instruction.is("RUN") || instruction.is("COPY") || instruction.is("ADD")
        || instruction.is("ONBUILD")) {
        for (const QRegularExpressionMatch &match : opening.globalMatch(instruction.joined))
            terminators.append(match.captured(1));
    }
    return terminators;
}

std::vector<Instruction> splitInstructions(const QString &dockerfile)
{
    const QChar escape = escapeOf(dockerfile);
    std::vector<Instruction> instructions;
    QStringList terminators;
    for (const QString &line : dockerfile.split('\n')) {
        if (instructions.empty() || (!instructions.back().continues && terminators.isEmpty()))
            instructions.emplace_back();
        Instruction &last = instructions.back();
        const QString trimmed = line.trimmed();
        last.lines.append(line);
        if (!last.continues && !terminators.isEmpty()) {
            if (trimmed == terminators.first())
                terminators.removeFirst();
        } else if (!trimmed.isEmpty() && !trimmed.startsWith('#')) {
            last.continues = trimmed.endsWith(escape);
            last.joined += last.continues ? line.left(line.lastIndexOf(escape)) : line;
            if (!last.continues)
                terminators = hereDocumentsOf(last);
        }
    }
    return instructions;
}

/// The index of the first word after the keyword and its flags, or the count of the words.
qsizetype firstOperand(const QStringList &words)
{
    return std::find_if(words.begin() + 1, words.end(),
                        [](const QString &word) { return !word.startsWith("--"); })
           - words.begin();
}

/// The sources of a COPY or ADD that are plain paths.
QStringList copiedBy(const QStringList &words)
{
    static const QRegularExpression unclear(R"([*?\[$"'\\<]|://|^git@)");
    QStringList paths = words.mid(firstOperand(words));
    if (const Json listed = parseJson(paths.join(' ')).value_or(nullptr); listed.is_array()) {
        paths.clear();
        std::ranges::transform(listed, std::back_inserter(paths), textOf);
    }
    paths = paths.mid(0, paths.size() - 1);
    paths.removeIf([](const QString &path) { return path.contains(unclear); });
    for (QString &path : paths)
        path = QDir::cleanPath("./" + path);
    return paths;
}

void readAssignments(const QString &text, Variables &variables)
{
    static const QRegularExpression assignment(R"re((\w+)=(?|"([^"]*)"|'([^']*)'|(\S*)))re");
    const QString first = text.section(' ', 0, 0);
    if (!first.contains('='))
        return void(variables.insert(first, withValues(text.section(' ', 1), variables).remove('"')));
    for (const QRegularExpressionMatch &match : assignment.globalMatch(text))
        variables.insert(match.captured(1), withValues(match.captured(2), variables));
}

} // namespace

ImageFacts ImageFacts::read(const QString &dockerfile)
{
    static const QRegularExpression punctuation(R"([\[\]",'\\])");
    static const QRegularExpression keyword(
        R"(\A(|ADD|ARG|CMD|COPY|ENTRYPOINT|ENV|EXPOSE|FROM|HEALTHCHECK|LABEL|MAINTAINER|ONBUILD|RUN|SHELL)"
        R"(|STOPSIGNAL|USER|VOLUME|WORKDIR)\z)",
        QRegularExpression::CaseInsensitiveOption);
    struct Stage
    {
        ImageFacts facts;
        QString entryPoint;
    };
    QMap<QString, Stage> named;
    Stage stage;
    QString name;
    QStringList arguments;
    QStringList copied;
    int line = 1;
    int strayLine = 0;
    for (const Instruction &instruction : splitInstructions(dockerfile)) {
        const QStringList words = instruction.words();
        if (strayLine == 0 && !words.first().contains(keyword))
            strayLine = line;
        line += static_cast<int>(instruction.lines.size());
        const QString rest = words.mid(1).join(' ');
        if (instruction.is("FROM")) {
            named[name] = stage;
            stage = named.value(words.value(firstOperand(words)).toLower());
            stage.facts.hasStage = true;
            name = words.value(firstOperand(words) + 2).toLower();
        } else if (instruction.is("ENTRYPOINT")) {
            stage.entryPoint = rest;
        } else if (instruction.is("CMD")) {
            stage.facts.command = rest;
        } else if (instruction.is("ENV")) {
            readAssignments(rest, stage.facts.variables);
        } else if (instruction.is("ARG")) {
            arguments.append(rest.section('=', 0, 0));
        } else if ((instruction.is("COPY") || instruction.is("ADD")) && !rest.contains("--from")) {
            copied += copiedBy(words);
        } else if (instruction.is("EXPOSE")) {
            for (const QString &port : withValues(rest, stage.facts.variables).split(' '))
                stage.facts.exposedPorts.append(port.section('/', 0, 0).toUShort());
        }
    }
    ImageFacts facts = stage.facts;
    facts.command = QString(stage.entryPoint + ' ' + facts.command).replace(punctuation, " ").simplified();
    facts.exposedPorts.removeAll(0);
    facts.arguments = arguments;
    facts.copied = copied;
    facts.strayLine = strayLine;
    return facts;
}

QString withBaseImages(const QString &dockerfile, const QString &base, const QString &builder)
{
    QStringList output;
    QStringList untouchedBases{"scratch"};
    bool isFirstStage = true;
    for (const Instruction &instruction : splitInstructions(dockerfile)) {
        QStringList words = instruction.words();
        const qsizetype image = firstOperand(words);
        if (!instruction.is("FROM") || image == words.size()) {
            output += instruction.lines;
            continue;
        }
        const QString replacement = std::exchange(isFirstStage, false) && !builder.isEmpty() ? builder : base;
        const bool keep = replacement.isEmpty() || untouchedBases.contains(words[image], Qt::CaseInsensitive);
        if (image + 1 < words.size())
            untouchedBases.append(words.last());
        words[image] = replacement;
        output += keep ? instruction.lines : QStringList(words.join(' '));
    }
    return output.join('\n');
}

QString withVariable(const QString &dockerfile, const QString &name, const QString &value)
{
    if (ImageFacts::read(dockerfile).variables.value(name) == value)
        return dockerfile;
    // At the very end it is in the last stage, overrides any other, and costs no step its cache.
    QStringList output;
    for (const Instruction &instruction : splitInstructions(dockerfile))
        output += instruction.continues ? QStringList(instruction.joined.trimmed()) : instruction.lines;
    if (output.last().isEmpty())
        output.removeLast();
    output.append(compose("ENV %1=%2\n", name, value));
    return output.join('\n');
}

QString nameLastStage(QString &dockerfile, const QString &fallback)
{
    std::vector<Instruction> instructions = splitInstructions(dockerfile);
    const auto last = std::find_if(instructions.rbegin(), instructions.rend(),
                                   [](const Instruction &each) { return each.is("FROM"); });
    if (last == instructions.rend())
        return {};
    const QStringList words = last->words();
    const QString name = words.value(firstOperand(words) + 2);
    if (name.isEmpty())
        last->lines = QStringList(words.join(' ') + " AS " + fallback);
    QStringList output;
    for (const Instruction &instruction : instructions)
        output += instruction.continues ? QStringList(instruction.joined.trimmed()) : instruction.lines;
    dockerfile = output.join('\n');
    return name.isEmpty() ? fallback : name;
}

QString withValues(const QString &text, const Variables &variables)
{
    static const QRegularExpression reference(R"(\$(?|\{(\w+)(?::?[-=]([^}]*))?\}|(\w+)))");
    QString filled;
    qsizetype from = 0;
    for (const QRegularExpressionMatch &match : reference.globalMatch(text)) {
        filled += text.mid(from, match.capturedStart() - from)
                  + variables.value(match.captured(1), match.captured(2));
        from = match.capturedEnd();
    }
    return filled + text.mid(from);
}

int portInCommand(const QString &command)
{
    static const QRegularExpression named(R"((?:--port[\s=",\\]+|0\.0\.0\.0:)(\d+))");
    int port = 0;
    // Helpers are started before the server that keeps the container alive.
    for (const QRegularExpressionMatch &match : named.globalMatch(command))
        port = match.captured(1).toUShort();
    return port;
}

} // namespace es
