#pragma once

#include "core/base/json.h"

#include <envstudio/random.h>

/// Random values for property tests, which RapidCheck gives the seeds.
namespace es::testing {

inline std::string anyText(envstudio::Random &random)
{
    static const std::vector<std::string> pieces{"a",
                                                 "b",
                                                 "0",
                                                 "-",
                                                 "/",
                                                 "~",
                                                 "\"",
                                                 "\\",
                                                 "\n",
                                                 "\r",
                                                 " ",
                                                 "é",
                                                 "😀",
                                                 "\u2028",
                                                 "null",
                                                 "=1",
                                                 std::string(1, '\0')};
    std::string text;
    for (auto count = random.between(0, 4); count > 0; --count)
        text += random.pick(pieces);
    return text;
}

/// Its keys are often those that the studio gives a meaning.
inline Json anyJson(envstudio::Random &random, int depth = 3)
{
    static const std::vector<std::string> names{
        "x",        "y",       "grid",          "width",       "height",  "shape",  "messages",
        "role",     "content", "stdout",        "tool_name",   "result",  "error",  "screen",
        "position", "maze",    "legal_actions", "action_mask", "agent_x", "agent_y"};
    switch (random.between(0, depth > 0 ? 9 : 5)) {
    case 0:
        return nullptr;
    case 1:
        return random.chance(0.5);
    case 2:
        return random.between(-1, 4);
    case 3:
        return random.pick(
            std::vector<Json>{1.0, -0.0, 1e300, 5e-324, UINT64_MAX, INT64_MIN, random.fraction()});
    case 4:
    case 5:
        return anyText(random);
    case 6:
        return Json::array_t(random.between(0, 4), anyJson(random, depth - 1));
    default:
        break;
    }
    Json made = random.chance(0.3) ? Json::array() : Json::object();
    for (auto count = random.between(0, 5); count > 0; --count)
        (made.is_array() ? made.emplace_back()
                         : made[random.chance(0.7) ? random.pick(names) : anyText(random)]) =
            anyJson(random, depth - 1);
    return made;
}

inline Json anyObjectSchema(envstudio::Random &random, int depth);

/// Made of the shapes that Pydantic writes.
inline Json anySchema(envstudio::Random &random, int depth)
{
    const auto inner = [&] { return anySchema(random, depth - 1); };
    switch (random.between(0, depth > 0 ? 11 : 5)) {
    case 0:
        return {{"type", "boolean"}};
    case 1:
        return {{"type", "integer"}, {"minimum", random.between(-3, 3)}, {"exclusiveMaximum", 10}};
    case 2:
        return {{"type", "number"}, {"maximum", 1.5}};
    case 3:
        return {{"type", "string"},
                {"minLength", random.between(0, 2)},
                {"maxLength", random.pick(std::vector{5, 500})}};
    case 4:
        return {{"enum", {"a", "1", 1}}, {"default", "a"}};
    case 5:
        return {{"$ref", "#/$defs/node"}};
    case 6:
        return {{"anyOf", {inner(), {{"type", "null"}}}}};
    case 7:
        return {{"anyOf", Json::array({inner(), inner()})}};
    case 8:
        return {{"type", "array"}, {"items", inner()}, {"maxItems", 3}};
    case 9:
        return {{"type", "object"}, {"additionalProperties", inner()}};
    case 10: {
        Json branches = Json::array();
        for (const char *tag : {"one", "two"}) {
            Json &branch = branches.emplace_back(anyObjectSchema(random, depth - 1));
            branch["properties"]["type"] = {{"const", tag}};
            branch["required"].push_back("type");
        }
        return {{"oneOf", branches}};
    }
    default:
        return anyObjectSchema(random, depth - 1);
    }
}

inline Json anyObjectSchema(envstudio::Random &random, int depth)
{
    Json schema{{"type", "object"}, {"additionalProperties", false}};
    for (auto count = random.between(1, 3); count > 0; --count) {
        const std::string name = "field" + std::to_string(count);
        schema["properties"][name] = anySchema(random, depth);
        if (random.chance(0.5))
            schema["required"].push_back(name);
    }
    return schema;
}

inline Json anyActionSchema(envstudio::Random &random)
{
    Json schema = anyObjectSchema(random, 2);
    schema["$defs"]["node"] = {{"type", "object"}, {"properties", {{"next", {{"$ref", "#/$defs/node"}}}}}};
    return schema;
}

} // namespace es::testing
