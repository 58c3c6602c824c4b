#include "resetarguments.h"

#include "core/base/text.h"
#include "core/episode/fieldpath.h"
#include "core/project/yamlfile.h"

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
        if (const QString name = toQString(entry.first); !known.contains(name))
            sentences.append(compose("The environment has no reset argument \"%1\", and may ignore it. %2",
                                     name,
                                     known.isEmpty() ? QString() : nearWordHint(name, known, "It takes"))
                                 .trimmed());
    }
    return sentences;
}

} // namespace es
