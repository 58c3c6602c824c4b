#include "environment.h"

#include "abicall.h"
#include "publishedschemas.h"

#include "core/base/text.h"

namespace es {
namespace {

Result<> checkReservedFields(const Json &description)
{
    const std::initializer_list<std::pair<const char *, std::vector<const char *>>> reserved{
        {"observation", {"reward", "done", "metadata"}},
        {"reset_observation", {"reward", "done", "metadata"}},
        {"state", {"episode_id", "step_count"}},
        {"reset", {"seed", "episode_id"}},
        {"reset",
         hasMember(description, "splits") ? std::vector{"split", "index"} : std::vector<const char *>()},
    };
    for (const auto &[part, names] : reserved) {
        for (const char *name : names) {
            if (hasMember(member(member(description, part), "properties"), name)) {
                return fail(ErrorCode::InvalidInput,
                            compose("The %1 type declares \"%2\", which the server provides.", part, name),
                            "Rename or remove that field.");
            }
        }
    }
    return {};
}

Result<std::vector<Environment::Tool>> readTools(const Json &description)
{
    std::vector<Environment::Tool> tools;
    QStringList taken{"reset", "step", "state", "close"};
    for (const Json &tool : member(description, "tools")) {
        const QString name = textOf(member(tool, "name"));
        if (taken.contains(name)) {
            return fail(ErrorCode::InvalidInput,
                        compose("No tool can be named \"%1\": the name is taken.", name),
                        "Each tool needs its own name, and reset, step, state and close are reserved.");
        }
        taken.append(name);
        const Json &schema = member(tool, "input_schema");
        ES_ASSIGN_OR_RETURN(const SchemaDocument arguments, SchemaDocument::compile(schema));
        tools.push_back({name.toStdString(), stringOf(member(tool, "description")), schema, arguments});
    }
    return tools;
}

/// Moves the tasks out of `description`.
Result<std::vector<Environment::Split>> takeSplits(Json &description)
{
    std::vector<Environment::Split> splits;
    if (!hasMember(description, "splits"))
        return splits;
    for (Json &split : description["splits"]) {
        const std::string name = stringOf(member(split, "name"));
        if (name.empty() || std::ranges::count(splits, name, &Environment::Split::name) > 0)
            return fail(ErrorCode::InvalidInput, "Each split of tasks needs a name of its own.");
        if (itemsOf(member(split, "tasks")).empty())
            return fail(ErrorCode::InvalidInput, compose("The split %1 has no task.", name));
        splits.push_back({name, std::move(split["tasks"].get_ref<Json::array_t &>())});
    }
    if (splits.empty())
        return fail(ErrorCode::InvalidInput, "The environment's tasks() gives no split.");
    return splits;
}

Result<Json> describe(const es_environment &abi)
{
    if (abi.abi_version > ENVSTUDIO_ABI_VERSION) {
        return fail(ErrorCode::NewerFormat,
                    compose("The plugin uses ABI version %1, and this program knows only up to %2.",
                            abi.abi_version, ENVSTUDIO_ABI_VERSION),
                    "Update EnvStudio, or rebuild the plugin with this release's SDK.");
    }
    AbiCall call;
    if (!abi.describe(call.get()))
        return fail(ErrorCode::Failed,
                    "The environment cannot describe itself: " + toQString(call.takeError()));
    return parseJson(std::string_view(call.takeOutput()));
}

} // namespace

Result<SharedEnvironment> Environment::load(const es_environment &abi, std::shared_ptr<const void> storage,
                                            const Json &metadata)
{
    Result<Json> description = describe(abi);
    if (description && description->is_object())
        description->update(metadata);
    ES_RETURN_IF_FAILED(description.and_then(checkReservedFields));

    auto environment = std::make_shared<Environment>();
    environment->abi = abi;
    environment->storage = std::move(storage);
    environment->shortSteps = member(*description, "short_steps") == true;
    if (const Json &limit = member(*description, "max_sessions"); limit.is_number_integer())
        environment->maxSessions = limit.get<int>();
    for (const char *key :
         {"name", "description", "readme_content", "version", "author", "documentation_url"})
        environment->metadata[key] = member(*description, key);
    ES_ASSIGN_OR_RETURN(environment->splits, takeSplits(*description));
    environment->schemas = publishedSchemas(*description);

    ES_ASSIGN_OR_RETURN(environment->tools, readTools(*description));
    for (auto [part, compiled] :
         {std::pair("reset", &environment->resetArguments), {"action", &environment->action}}) {
        ES_ASSIGN_OR_RETURN(*compiled, SchemaDocument::compile(environment->schemas[part]));
    }
    return environment;
}

} // namespace es
