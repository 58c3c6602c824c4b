#include "packagesources.h"

#include "core/base/text.h"

#include <QRegularExpression>

namespace es {

QString PackageSources::normalised(const QString &name)
{
    static const QRegularExpression separators("[-_.]+");
    return name.toLower().replace(separators, "-");
}

Result<QStringList> PackageSources::appliedTo(const QStringList &requirements, bool isForUv) const
{
    // The name with its extras, and the marker. One that has a URL already does not match.
    static const QRegularExpression byName(
        R"(\A\s*(([A-Za-z0-9][\w.-]*+)\s*(?:\[[^\]]*\])?+)[^@;:/]*(;.*)?\z)");
    const QString ownInterpreter = "choose an interpreter that has the project's packages.";
    if (hasIndex && !isForUv) {
        return fail(ErrorCode::Unavailable,
                    "The project names a package index for uv, and pip would use the public index instead.",
                    "Install uv, or " + ownInterpreter);
    }
    QStringList applied;
    for (const QString &requirement : requirements) {
        const QRegularExpressionMatch match = byName.match(requirement.section(" #", 0, 0));
        const QString name = normalised(match.captured(2));
        if (urls.contains(name) && urls[name].isEmpty()) {
            return fail(
                ErrorCode::Unavailable,
                compose("%1 has a source of its own, and would be taken from the public index instead.",
                        match.captured(2)),
                (ofPoetry.contains(name) ? "Name its source under [tool.uv.sources] too, or "
                 : isForUv               ? "List it under the dependencies in pyproject.toml, or "
                                         : "Install uv, or ")
                    + ownInterpreter);
        }
        applied.append(
            urls.contains(name)
                ? compose("%1 @ %2 %3", match.captured(1).trimmed(), urls[name], match.captured(3)).trimmed()
                : requirement);
    }
    return applied;
}

} // namespace es
