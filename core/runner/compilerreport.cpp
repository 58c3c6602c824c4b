#include "compilerreport.h"

#include "core/base/text.h"

#include <QDir>
#include <QRegularExpression>

namespace es {
namespace {

bool isAuthorsFile(const QString &path, const QString &projectFolder)
{
    return path.startsWith(projectFolder + '/') && !path.contains("/include/envstudio/");
}

} // namespace

std::vector<Problem> buildProblems(const QStringList &output, const QString &projectFolder)
{
    constexpr std::size_t most = 20;
    static const QRegularExpression placed(R"(\A(?:\S*/ld(?:\.\w+)?: )?(.+?):(\d+)(?::\d+)?: +(.*))");
    static const QRegularExpression error(R"(\A(?:fatal )?error: (.*)|\A(undefined reference.*))");
    static const QRegularExpression fromCMake(R"(\ACMake Error(?: at (.+?):(\d+))?)");
    static const QRegularExpression fromTheBuildTool(
        R"(\A(\[\d+/\d+\]|FAILED: |ninja: |-- |\S*/(c|g|clang)\+\+ |: && ))");
    std::vector<Problem> problems;
    QStringList context;
    QString lastOwnPlace;
    for (qsizetype index = 0; index < output.size(); ++index) {
        const QString &line = output[index];
        if (line.contains(fromTheBuildTool))
            continue;
        const QRegularExpressionMatch cmake = fromCMake.match(line);
        const QRegularExpressionMatch place = cmake.hasMatch() ? cmake : placed.match(line);
        const QString file = QDir::cleanPath(QDir(projectFolder).filePath(place.captured(1)));
        const QString where = place.hasCaptured(1) ? compose("%1:%2", file, place.captured(2)) : QString();
        // An error inside a header is the fault of the author's line that led there.
        if (!where.isEmpty() && isAuthorsFile(file, projectFolder))
            lastOwnPlace = where;
        const QRegularExpressionMatch what = error.match(cmake.hasMatch() ? QString() : place.captured(3));
        if (cmake.hasMatch() || what.hasMatch()) {
            if (problems.size() == most)
                break;
            const QString message = cmake.hasMatch() ? "CMake: " + output.value(index + 1).trimmed()
                                                     : what.captured(what.lastCapturedIndex());
            problems.push_back({{ErrorCode::Failed,
                                 shortened(message, 400),
                                 {},
                                 lastOwnPlace.isEmpty() ? where : lastOwnPlace},
                                (std::exchange(context, {}) << line).join('\n')});
        } else if (!problems.empty() && (line.startsWith(' ') || line.contains(": note: "))) {
            problems.back().details += '\n' + line;
        } else {
            context.append(line);
        }
    }
    if (problems.empty()) {
        const QStringList causes =
            context.filter(QRegularExpression("undefined reference|multiple definition|not found"));
        problems.push_back(
            {{ErrorCode::Failed, ("The plugin cannot be built. " + shortened(causes.value(0), 300)).trimmed(),
              "It needs CMake and a C++20 compiler."},
             output.join('\n')});
    }
    return problems;
}

Problem crashProblem(const QString &cause, const QStringList &frames, const QString &projectFolder)
{
    Problem problem{{ErrorCode::Failed, cause}};
    QStringList stack;
    for (qsizetype index = 0; index + 1 < frames.size(); index += 2) {
        const QString place = QDir::cleanPath(frames[index + 1].section(" (discriminator", 0, 0));
        if (place.contains("/include/envstudio/") || place.startsWith("??"))
            continue;
        stack.append(compose("%1: in %2", place, shortened(frames[index], 120)));
        if (problem.error.place.isEmpty() && isAuthorsFile(place, projectFolder))
            problem.error.place = place;
    }
    problem.details = stack.join('\n');
    return problem;
}

} // namespace es
