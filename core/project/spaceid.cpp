#include "spaceid.h"

#include "core/base/text.h"

#include <QRegularExpression>

namespace es {
namespace {

constexpr qsizetype longestSpaceName = 96;

bool isSpaceIdPart(const QString &part)
{
    static const QRegularExpression allowed(R"(\A[A-Za-z0-9_]([A-Za-z0-9_.-]*[A-Za-z0-9_])?\z)");
    return part.contains(allowed) && part.size() <= longestSpaceName && !part.contains("--")
           && !part.contains("..") && !part.endsWith(".git");
}

} // namespace

Result<QString> parseSpaceId(const QString &text, bool needsOwner)
{
    static const QRegularExpression page(R"(\A(?:https?://)?[^/]+/spaces/([^/?#]+/[^/?#]+))");
    const QRegularExpressionMatch pasted = page.match(text.trimmed());
    QString id = pasted.hasMatch() ? pasted.captured(1)
                                   : text.trimmed().mid(text.trimmed().startsWith("hub:") ? 4 : 0);
    const QStringList parts = id.split('/');
    if (parts.size() > 2 || (needsOwner && parts.size() < 2)) {
        return fail(ErrorCode::Usage, compose("\"%1\" is not a Space's id.", shortened(id, 120)),
                    "An id is OWNER/NAME, as in my-org/lava-maze.");
    }
    if (!std::ranges::all_of(parts, isSpaceIdPart)) {
        return fail(ErrorCode::Usage, compose("The Hub does not accept the name \"%1\".", shortened(id, 120)),
                    "Use up to 96 ASCII letters, digits and _, with single - or . between them.");
    }
    return id;
}

QString spaceNameFor(const QString &projectName)
{
    static const QRegularExpression accents("\\p{M}");
    static const QRegularExpression illegal("[^A-Za-z0-9_]{2,}|[^A-Za-z0-9_.]|\\.(?=git$)");
    static const QRegularExpression edges("^[.-]|[.-]$");
    const QString legal = projectName.normalized(QString::NormalizationForm_KD)
                              .remove(accents)
                              .left(longestSpaceName)
                              .replace(illegal, "-")
                              .remove(edges);
    return legal.isEmpty() ? "env" : legal;
}

} // namespace es
