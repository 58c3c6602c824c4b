#include "placeholders.h"

#include "core/base/text.h"

#include <QRegularExpression>

namespace es::openapp::tasks {
namespace {

QRegularExpressionMatchIterator bracesIn(const QString &text)
{
    static const QRegularExpression braces(R"(\{\{|\}\}|\{([^{}]*)\}|[{}])");
    return braces.globalMatch(text);
}

} // namespace

Result<QStringList> placeholdersIn(const QString &text)
{
    QStringList names;
    for (const QRegularExpressionMatch &match : bracesIn(text)) {
        if (match.capturedLength() == 1) {
            return fail(ErrorCode::InvalidInput,
                        compose("A %1 has no partner in \"%2\".", match.captured(), shortened(text, 60)),
                        "Write a placeholder as {name}, and a plain brace twice.");
        }
        if (match.hasCaptured(1))
            names.append(match.captured(1).trimmed());
    }
    return names;
}

QString filledIn(const QString &text, const Fields &values)
{
    QString filled;
    qsizetype copied = 0;
    for (const QRegularExpressionMatch &match : bracesIn(text)) {
        filled += text.sliced(copied, match.capturedStart() - copied);
        filled += match.hasCaptured(1) ? values.value(match.captured(1).trimmed()) : match.captured().left(1);
        copied = match.capturedEnd();
    }
    return filled + text.sliced(copied);
}

} // namespace es::openapp::tasks
