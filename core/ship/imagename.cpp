#include "imagename.h"

#include "core/base/text.h"

#include <QRegularExpression>

namespace es {
namespace {

QString legalComponent(const QString &name)
{
    static const QRegularExpression accents("\\p{M}");
    static const QRegularExpression illegal("[^a-z0-9]{2,}|[^a-z0-9_.]");
    static const QRegularExpression edges("^[^a-z0-9]|[^a-z0-9]$");
    const QString legal = name.normalized(QString::NormalizationForm_KD)
                              .remove(accents)
                              .toLower()
                              .replace(illegal, "-")
                              .remove(edges);
    return legal.isEmpty() ? "env" : legal;
}

} // namespace

QString defaultImageName(const QString &folder)
{
    const QString name = folder.section('/', -1);
    return "openenv-" + legalComponent(name.endsWith("_env") ? name.chopped(4) : name);
}

Result<QString> remoteImageName(const QString &registry, const QString &projectName, const QString &tag)
{
    static const QRegularExpression decoration("^https?://|/+$", QRegularExpression::CaseInsensitiveOption);
    if (registry.contains('@')) {
        return fail(ErrorCode::Usage, "A registry's address cannot carry a user or password.",
                    "Leave them out, and sign in with docker login.");
    }
    const QString address = registry.trimmed().remove(decoration).toLower();
    if (address.section('/', 1).contains(':')) {
        return fail(ErrorCode::Usage, compose("The registry \"%1\" names a tag.", address),
                    "Give only what comes before the image's name, as in registry.example.com/my-org. The "
                    "project's name and the tag are added.");
    }
    QString name =
        compose("%1/%2:%3", address, legalComponent(projectName), tag.isEmpty() ? QString("latest") : tag);
    return checkImageName(name, "destination").map([&] { return name; });
}

Result<> checkImageName(const QString &name, const QString &role)
{
    static const QRegularExpression reference(
        R"(\A(([A-Za-z0-9][A-Za-z0-9.-]*|\[[0-9a-fA-F:]+\])(:[0-9]+)?/)?)"
        R"((?<part>[a-z0-9]++(([._]|__|-++)[a-z0-9]++)*+)(/(?&part))*(:\w[\w.-]{0,127})?(@sha256:[0-9a-f]{64})?\z)");
    if (reference.match(name).hasMatch())
        return {};
    return fail(ErrorCode::Usage, compose("The %1 \"%2\" is not a name that Docker accepts.", role, name),
                "Names are in lower case and look like registry.example.com/my-org/my_maze:v1.");
}

} // namespace es
