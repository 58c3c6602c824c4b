#include "shipchoices.h"

#include "core/studio/projectchoices.h"

#include <QDir>

namespace es {
namespace {

/// Calls `visit` with the name and the member of each choice that the settings can hold as it is.
void forEachPlainChoice(auto &choices, const auto &visit)
{
    visit("space", choices.space);
    visit("hardware", choices.hardware);
    visit("registry", choices.registry);
    visit("tag", choices.tag);
    visit("baseImage", choices.baseImage);
    visit("verifies", choices.verifies);
    visit("waits", choices.waits);
    visit("prunes", choices.prunes);
    visit("opensPullRequest", choices.opensPullRequest);
    visit("spaceHasInterface", choices.spaceHasInterface);
    visit("imageHasInterface", choices.imageHasInterface);
    visit("usesEnvhost", choices.usesEnvhost);
    visit("included", choices.included);
    visit("allowedTokens", choices.allowedTokens);
    visit("familiarSpaces", choices.familiarSpaces);
}

QStringList destinationNames()
{
    return {"space", "registry", "local"};
}

QStringList visibilityNames()
{
    return {"privateIfNew", "private", "public"};
}

} // namespace

ShipChoices ShipChoices::load(const Settings &settings, const QString &folder)
{
    const auto stored = [&](const char *name, const QVariant &fallback = {}) {
        return settings.value(Settings::keyFor("ship", folder, name), fallback);
    };
    const auto indexIn = [](const QStringList &names, const QVariant &value) {
        return std::max<qsizetype>(0, names.indexOf(value.toString()));
    };
    ShipChoices choices;
    forEachPlainChoice(choices, [&]<typename T>(const char *name, T &member) {
        member = stored(name, member).template value<T>();
    });
    choices.destination = static_cast<Destination>(indexIn(destinationNames(), stored("destination")));
    choices.visibility = static_cast<Visibility>(indexIn(visibilityNames(), stored("visibility")));
    choices.variables = decodeVariables(stored("variables").toString());
    return choices;
}

void ShipChoices::save(Settings &settings, const QString &folder) const
{
    const auto store = [&](const char *name, const QVariant &value) {
        settings.setValue(Settings::keyFor("ship", folder, name), value);
    };
    forEachPlainChoice(*this, store);
    store("destination", destinationNames().at(static_cast<int>(destination)));
    store("visibility", visibilityNames().at(static_cast<int>(visibility)));
    store("variables", encodeVariables(variables));
}

ShipRequest ShipChoices::request(const QString &folder, const Variables &secrets) const
{
    ShipRequest made{.folder = folder,
                     .destination = destination,
                     .baseImage = baseImage.trimmed(),
                     .verify = verifies,
                     .usesEnvhost = usesEnvhost};
    const auto exists = [&](const QString &path) { return QDir(folder).exists(path); };
    std::ranges::copy_if(included, std::back_inserter(made.included), exists);
    std::ranges::copy_if(allowedTokens, std::back_inserter(made.allowedTokens), exists);
    if (destination == Destination::Registry) {
        made.registry = registry.trimmed();
        made.tag = tag.trimmed();
        made.hasInterface = imageHasInterface ? std::optional(true) : std::nullopt;
    } else if (destination == Destination::Space) {
        made.hasInterface = spaceHasInterface ? std::nullopt : std::optional(false);
        made.space = {
            .id = space.trimmed(), .opensPullRequest = opensPullRequest, .prunes = prunes, .waits = waits};
        if (!opensPullRequest) {
            made.space.settings = {visibility == Visibility::PrivateIfNew
                                       ? std::nullopt
                                       : std::optional(visibility == Visibility::Private),
                                   hardware, variables, secrets};
        }
    }
    return made;
}

} // namespace es
