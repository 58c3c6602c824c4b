#include "answerfiles.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <QTextStream>

namespace es {
namespace {

bool holdsAnswers(const OutgoingFile &file)
{
    constexpr auto anyCase = QRegularExpression::CaseInsensitiveOption;
    static const QString name =
        R"((\w+[ _-])?(answers?|solutions?)|ground[ _-]?truth|(gold|reference|expected)([ _-]\w+)?)";
    static const QRegularExpression key("\"(" + name + ")\"\\s*:", anyCase);
    static const QRegularExpression heading("\\A([^\\n]*[,;\\t])?[ \"]*(" + name + ")[ \"]*[,;\\t\\r\\n]",
                                            anyCase);
    const QString suffix = QFileInfo(file.path).suffix().toLower();
    const bool isTable = suffix == "csv" || suffix == "tsv";
    if (!isTable && suffix != "json" && suffix != "jsonl")
        return false;
    QString start;
    const Result<> read = file.read([&start](const QByteArray &piece) {
        start = QTextStream(piece).readAll();
        return false;
    });
    return read && start.contains(isTable ? heading : key);
}

} // namespace

QStringList filesWithAnswers(const std::vector<OutgoingFile> &files)
{
    QStringList paths;
    for (const OutgoingFile &file : files) {
        if (holdsAnswers(file))
            paths.append(file.path);
    }
    return paths;
}

} // namespace es
