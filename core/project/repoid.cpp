#include "repoid.h"

#include "core/base/text.h"

#include <QRegularExpression>

namespace es {
namespace {

constexpr qsizetype longestRepoName = 96;

bool isRepoIdPart(const QString &part)
{
    static const QRegularExpression allowed(R"(\A[A-Za-z0-9_]([A-Za-z0-9_.-]*[A-Za-z0-9_])?\z)");
    return part.contains(allowed) && part.size() <= longestRepoName && !part.contains("--")
           && !part.contains("..") && !part.endsWith(".git");
}

} // namespace

Result<QString> parseRepoId(Repo::Kind kind, const QString &text, bool needsOwner)
{
    static const QRegularExpression page(R"(\A(?:https?://)?[^/]+/(space|dataset)s/([^/?#]+/[^/?#]+))");
    const QRegularExpressionMatch pasted = page.match(text.trimmed());
    const Repo wanted{kind};
    QString id = pasted.captured(1) == wanted.type()
                     ? pasted.captured(2)
                     : text.trimmed().mid(text.trimmed().startsWith("hub:") ? 4 : 0);
    const QStringList parts = id.split('/');
    if (parts.size() > 2 || (needsOwner && parts.size() < 2)) {
        return fail(ErrorCode::Usage, compose("\"%1\" is not a %2's id.", shortened(id, 120), wanted.noun()),
                    "An id is OWNER/NAME, as in my-org/lava-maze.");
    }
    if (!std::ranges::all_of(parts, isRepoIdPart)) {
        return fail(ErrorCode::Usage, compose("The Hub does not accept the name \"%1\".", shortened(id, 120)),
                    "Use up to 96 ASCII letters, digits and _, with single - or . between them.");
    }
    return id;
}

Result<QString> parseSpaceId(const QString &text, bool needsOwner)
{
    return parseRepoId(Repo::Kind::Space, text, needsOwner);
}

QString spaceNameFor(const QString &projectName)
{
    static const QRegularExpression accents("\\p{M}");
    static const QRegularExpression illegal("[^A-Za-z0-9_]{2,}|[^A-Za-z0-9_.]|\\.(?=git$)");
    static const QRegularExpression edges("^[.-]|[.-]$");
    const QString legal = projectName.normalized(QString::NormalizationForm_KD)
                              .remove(accents)
                              .left(longestRepoName)
                              .replace(illegal, "-")
                              .remove(edges);
    return legal.isEmpty() ? "env" : legal;
}

} // namespace es
