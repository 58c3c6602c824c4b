#include "resetarguments.h"

#include "core/base/text.h"
#include "core/episode/fieldpath.h"

namespace es {

QStringList unknownResetArguments(const Description &description, const Json &arguments)
{
    const Json &schema = member(description.schemas, "reset");
    if (!member(schema, "properties").is_object() || member(schema, "x-open") == true)
        return {};
    QStringList known;
    for (const Json *names :
         {&member(schema, "properties"), &valueAt(description.routes, "/reset/parameters")}) {
        for (const auto &entry : membersOf(*names))
            known.append(toQString(entry.first));
    }
    QStringList sentences;
    for (const auto &entry : membersOf(arguments)) {
        const QString name = toQString(entry.first);
        if (known.contains(name))
            continue;
        const QString hint = known.isEmpty() ? QString() : ' ' + nearWordHint(name, known, "It takes");
        sentences.append(
            compose("The environment has no reset argument \"%1\", and may ignore it.%2", name, hint));
    }
    return sentences;
}

} // namespace es
