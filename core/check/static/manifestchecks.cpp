#include "staticchecks.h"

#include "core/base/text.h"
#include "core/project/yamlfile.h"
#include "core/schema/validator.h"

namespace es {
namespace {

/// What OpenEnv 0.10 takes under `validation`, with the bounds of its default policy.
const Schema &validationSchema()
{
    static const SchemaDocument document = *SchemaDocument::compile(*parseJson(std::string_view(R"({
        "type": "object", "required": ["reward", "resources", "capabilities", "types"], "properties": {
        "reward": {"type": "object", "required": ["floor_margin"], "additionalProperties": false, "properties": {
            "range": {"type": "array", "minItems": 2, "maxItems": 2, "items": {"type": "number"}},
            "oracle_tolerance": {"type": "number", "minimum": 0, "maximum": 0.1},
            "floor_margin": {"type": "number", "minimum": 0.1},
            "variance_tolerance": {"type": "number", "minimum": 0, "maximum": 0.2}}},
        "resources": {"type": "object", "required": ["cpu", "memory_mb", "disk_mb", "episode_timeout_s"],
            "additionalProperties": false, "properties": {
            "cpu": {"type": "number", "exclusiveMinimum": 0},
            "memory_mb": {"type": "integer", "minimum": 1}, "disk_mb": {"type": "integer", "minimum": 1},
            "episode_timeout_s": {"type": "number", "exclusiveMinimum": 0, "maximum": 3600},
            "gpus": {"type": "integer", "minimum": 0}, "gpu_types": {"type": "array"}}},
        "capabilities": {"type": "object", "required": ["verifier"], "additionalProperties": false, "properties": {
            "verifier": {"type": "object", "required": ["kind"], "additionalProperties": false, "properties": {
                "kind": {"enum": ["reward_channel", "script"]}, "entry": {"type": "string"}}},
            "oracle": {"type": "object", "required": ["form", "location"], "additionalProperties": false,
                "properties": {"form": {"enum": ["injected_state", "script"]}, "location": {"type": "string"}}},
            "set_state": {"type": "boolean"}, "llm_judged": {"type": "boolean"},
            "rubric_tree": {"type": "boolean"}, "task_api": {"type": "boolean"}, "canaries": {"type": "string"},
            "declared_tools": {"type": "array"}, "declared_task_count": {"type": "object"}}},
        "types": {"type": "object", "required": ["tags"], "additionalProperties": false, "properties": {
            "tags": {"type": "array", "minItems": 1}}},
        "judge": {"type": "object", "required": ["model", "version"]},
        "network": {"type": "object", "additionalProperties": false, "properties": {
            "mode": {"enum": ["public", "no-network", "allowlist"]}, "allowed_hosts": {"type": "array"}}},
        "task_distribution": {"type": "object"}, "execution": {"type": "object"}}})")));
    return document.root();
}

/// Scalars stay text, which the lenient check converts as Pydantic does.
Json yamlAsJson(const YamlValue &value)
{
    if (!value.isMap() && !value.isList())
        return value.text().toStdString();
    Json converted = value.isMap() ? Json::object() : Json::array();
    for (const YamlValue &child : value.children()) {
        if (value.isList())
            converted.push_back(yamlAsJson(child));
        else if (child.exists())
            converted[child.name().toStdString()] = yamlAsJson(child);
    }
    return converted;
}

QString placeOfLocation(const YamlValue &value, const Json &location, std::size_t index = 0)
{
    const bool goesDeeper = index < location.size() && value[textOf(location[index])].exists();
    return goesDeeper ? placeOfLocation(value[textOf(location[index])], location, index + 1) : value.place();
}

struct CrossRule
{
    QStringList keys;
    bool holds;
    const char *text;
};

/// OpenEnv's rules that tie one key to another.
std::vector<CrossRule> crossRules(const Json &block)
{
    const auto at = [&](std::string_view pointer) -> const Json & { return valueAt(block, pointer); };
    const bool isJudged = at("/capabilities/llm_judged") == true;
    return {
        {{"reward", "range"},
         at("/reward/range").is_null() || at("/reward/range/0") < at("/reward/range/1"),
         "reward.range must go from the lower number to the higher."},
        {{"capabilities", "verifier"},
         (at("/capabilities/verifier/kind") == "script") == at("/capabilities/verifier/entry").is_string(),
         "verifier.entry goes with the kind \"script\", and with no other."},
        {{"capabilities", "oracle"},
         at("/capabilities/oracle/form") != "injected_state" || at("/capabilities/set_state") == true,
         "An oracle of the form \"injected_state\" needs set_state: true."},
        {{"capabilities", "llm_judged"},
         isJudged == hasMember(block, "judge"),
         "llm_judged: true and a judge need each other."},
        {{"reward"},
         !isJudged || at("/reward/variance_tolerance").is_number(),
         "llm_judged needs reward.variance_tolerance."},
        {{"network"},
         (at("/network/mode") == "allowlist") != at("/network/allowed_hosts").empty(),
         "allowed_hosts goes with the mode \"allowlist\", and with no other."},
        {{"resources", "gpu_types"},
         at("/resources/gpu_types").empty() || at("/resources/gpus") > 0,
         "gpu_types needs gpus of 1 or more."},
    };
}

void checkValidationBlock(ReportBuilder &builder, const YamlValue &validation)
{
    const QString fix = "\"openenv validate\" refuses the project until this is corrected.";
    Json block = yamlAsJson(validation);
    const Violations wrong = validateLeniently(validationSchema(), block);
    for (const Json &violation : wrong) {
        builder.fail(Check::Manifest,
                     finding(compose("Under validation, %1.", describeViolations(Json::array({violation}))),
                             fix, placeOfLocation(validation, member(violation, "loc"))));
    }
    for (const auto &[keys, holds, rule] : crossRules(block)) {
        if (wrong.empty() && !holds)
            builder.fail(Check::Manifest, finding(rule, fix, placeOfLocation(validation, jsonList(keys))));
    }
}

} // namespace

void checkManifest(const StaticInput &input)
{
    const auto &[builder, project, declared, survey, stop] = input;
    if (project.flaw) {
        Finding flaw = findingOf(*project.flaw);
        if (flaw.error.hint.isEmpty())
            flaw.error.hint = "The server runs without the manifest, but no tool can read the manifest until "
                              "this is corrected.";
        builder.fail(Check::Manifest, flaw);
    }
    for (const Error &mistake : declared.mistakes)
        builder.fail(Check::Manifest, findingOf(mistake));
    const Result<YamlValue> manifest = YamlValue::read(project.manifestPath);
    if (!manifest)
        return;
    if ((*manifest)["name"].text().trimmed().isEmpty()) {
        builder.warn(Check::Manifest,
                     finding("The manifest has no name at its top level, so the folder's is used.",
                             "Add one, as in \"name: my_game\".", manifest->place()));
    }
    if (const YamlValue port = (*manifest)["port"]; port.exists() && project.port == 0) {
        builder.fail(Check::Manifest, finding(compose("\"%1\" is not a port.", shortened(port.text(), 40)),
                                              "Use a number from 1 to 65535.", port.place()));
    }
    if (const YamlValue validation = (*manifest)["validation"]; validation.exists()) {
        checkValidationBlock(builder, validation);
    } else if (project.kind != Project::Kind::Python || survey.usesFramework()) {
        builder.warn(
            Check::Manifest,
            finding("The manifest has no validation block, which \"openenv validate\" requires.",
                    "Copy that block from the openenv.yaml of a new project, and set reward.range to "
                    "your lowest and highest reward. Check holds each reward to that.",
                    manifest->place()));
    }
    builder.pass(Check::Manifest);
}

void checkNetworkPolicy(const StaticInput &input)
{
    input.builder.skip({Check::Network},
                       "Only a container can enforce the policy, as \"openenv validate\" does.");
}

} // namespace es
