#include "evalconfig.h"

#include "core/base/files.h"
#include "core/base/text.h"

namespace es {

Result<EvalConfig> EvalConfig::read(const QString &path)
{
    return readText(path)
        .and_then([](const QString &text) { return parseJson(text); })
        .and_then([](const Json &json) {
            return fromJson(hasMember(json, "scores") && hasMember(json, "config") ? json["config"] : json);
        })
        .map_error([&](Error error) {
            error.place = path;
            return error;
        });
}

Result<EvalConfig> EvalConfig::fromJson(const Json &json)
{
    const Json example = EvalConfig().toJson();
    QStringList names;
    for (const auto &entry : example.items())
        names.append(toQString(entry.key()));
    ES_RETURN_IF_FAILED(refuseUnknownKeys(json, names, "An EvalConfig"));
    for (const auto &entry : example.items()) {
        if (member(json, entry.key()).type() != entry.value().type()) {
            return fail(ErrorCode::InvalidInput,
                        compose("An EvalConfig needs \"%1\", as %2.", entry.key(),
                                entry.value().is_string() ? "a text" : "an object"),
                        compose("It is a JSON object with all of %1.", names.join(", ")));
        }
    }
    if (!std::ranges::all_of(json["library_versions"], &Json::is_string))
        return fail(ErrorCode::InvalidInput, "Each of \"library_versions\" must be a text.");
    return EvalConfig{textOf(json["harness_name"]), textOf(json["harness_version"]), json["library_versions"],
                      textOf(json["dataset"]), json["eval_parameters"]};
}

Json EvalConfig::toJson() const
{
    return {{"harness_name", harnessName.toStdString()},
            {"harness_version", harnessVersion.toStdString()},
            {"library_versions", libraryVersions},
            {"dataset", dataset.toStdString()},
            {"eval_parameters", parameters}};
}

Result<> refuseUnknownKeys(const Json &object, const QStringList &known, const QString &what)
{
    for (const auto &entry : membersOf(object)) {
        const QString key = toQString(entry.first);
        if (known.contains(key))
            continue;
        const QString meant = closestWord(key, known);
        return fail(ErrorCode::InvalidInput, compose("%1 has no \"%2\".", what, shortened(key, 80)),
                    meant.isEmpty() ? compose("It takes %1.", known.join(", "))
                                    : compose("Did you mean \"%1\"?", meant));
    }
    return {};
}

} // namespace es
