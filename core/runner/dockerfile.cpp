#include "dockerfile.h"

#include <QMap>
#include <QRegularExpression>
#include <QStringList>

namespace es {
namespace {

bool isCommentOrBlank(const QString &line)
{
    return line.trimmed().isEmpty() || line.trimmed().startsWith('#');
}

/// Each instruction with its continued lines and here-documents, and each comment, as written.
std::vector<QStringList> splitInstructions(const QString &dockerfile)
{
    static const QRegularExpression hereDocument(R"((?:^|\s)<<-?["']?([A-Za-z_]\w*))");
    std::vector<QStringList> instructions;
    QStringList terminators;
    bool continues = false;
    for (const QString &line : dockerfile.split('\n')) {
        if (!continues && terminators.isEmpty())
            instructions.emplace_back();
        instructions.back().append(line);
        if (!continues && !terminators.isEmpty()) {
            if (line.trimmed() == terminators.first())
                terminators.removeFirst();
        } else if (!isCommentOrBlank(line)) {
            continues = line.trimmed().endsWith('\\');
            for (const QRegularExpressionMatch &match : hereDocument.globalMatch(line))
                terminators.append(match.captured(1));
        }
    }
    return instructions;
}

QStringList wordsOf(const QStringList &lines)
{
    QString joined;
    for (const QString &line : lines) {
        if (!isCommentOrBlank(line))
            joined += line.trimmed().endsWith('\\') ? line.left(line.lastIndexOf('\\')) : line;
    }
    return joined.simplified().split(' ');
}

} // namespace

QString startCommand(const QString &dockerfile)
{
    static const QRegularExpression punctuation(R"([\[\]",'\\])");
    QMap<QString, QString> last;
    for (const QStringList &lines : splitInstructions(dockerfile)) {
        const QStringList words = wordsOf(lines);
        last[words.first().toUpper()] = words.mid(1).join(' ');
    }
    return QString(last["ENTRYPOINT"] + ' ' + last["CMD"]).replace(punctuation, " ").simplified();
}

QString withBaseImages(const QString &dockerfile, const QString &base, const QString &builder)
{
    QStringList output;
    QStringList untouchedBases{"scratch"};
    bool isFirstStage = true;
    for (const QStringList &lines : splitInstructions(dockerfile)) {
        QStringList words = wordsOf(lines);
        const auto image = std::find_if(words.begin() + 1, words.end(),
                                        [](const QString &word) { return !word.startsWith("--"); });
        if (words.first().compare("FROM", Qt::CaseInsensitive) != 0 || image == words.end()) {
            output += lines;
            continue;
        }
        const QString replacement = std::exchange(isFirstStage, false) && !builder.isEmpty() ? builder : base;
        const bool keep = replacement.isEmpty() || untouchedBases.contains(*image, Qt::CaseInsensitive);
        if (image + 1 != words.end())
            untouchedBases.append(words.last());
        *image = replacement;
        output += keep ? lines : QStringList(words.join(' '));
    }
    return output.join('\n');
}

} // namespace es
