#include "description.h"

#include "core/base/text.h"

namespace es::openapp {
namespace {

Json field(std::string_view type, std::string_view about)
{
    return {{"type", type}, {"description", about}};
}

Json orNull(Json schema, const Json &initial = {})
{
    const Json about = schema["description"];
    schema.erase("description");
    return {{"anyOf", Json::array({std::move(schema), {{"type", "null"}}})},
            {"default", initial},
            {"description", about}};
}

Json with(Json schema, const Json &keywords)
{
    schema.update(keywords);
    return schema;
}

Json record(Json properties, const QStringList &required = {})
{
    Json schema{{"type", "object"}, {"properties", std::move(properties)}, {"additionalProperties", false}};
    return required.isEmpty() ? schema : with(schema, {{"required", jsonList(required)}});
}

template<typename Choice>
Json choiceField(Choice initial)
{
    return {{"type", "string"},
            {"enum", choices(initial)},
            {"default", choices(initial).at(static_cast<std::size_t>(initial))}};
}

Json resetSchema(const Settings &settings)
{
    const EpisodeSettings &usual = settings.episode;
    const QStringList names = mapped(settings.tasks, &Task::name);
    const Json task = field("string", "The task to pose. With none, there is no goal");
    return record({
        {"task_name", orNull(names.isEmpty() ? task : with(task, {{"enum", jsonList(names)}}),
                             usual.taskName.isEmpty() ? Json() : Json(usual.taskName.toStdString()))},
        {"apps_config", with(record({{"theme", choiceField(usual.appsConfig.theme)},
                                     {"language", choiceField(usual.appsConfig.language)},
                                     {"layout", choiceField(usual.appsConfig.layout)}}),
                             {{"description", "How the apps look"}})},
        {"max_steps", with(field("integer", "The episode ends after this many steps"),
                           {{"minimum", 1}, {"default", usual.maxSteps}})},
        {"screenshot", with(field("boolean", "Add a picture of the page to each observation"),
                            {{"default", usual.screenshot}})},
    });
}

Json actionSchema()
{
    // Not enums, since a wrong word is a failed action and not a refused message.
    return record(
        {
            {"action_type",
             with(field("string", "One of click (bid), fill (bid, text), select_option (bid, value), "
                                  "goto (url), scroll (direction), send_keys (text) and noop"),
                  {{"examples", jsonList(actionTypes())}})},
            {"bid", orNull(field("string", "The element, as axtree_txt has it in brackets"))},
            {"text", orNull(field("string", "What fill enters or send_keys types. A line break is Enter"))},
            {"value", orNull(field("string", "The value or the label of the option to select"))},
            {"url", orNull(field("string", "Where goto goes, such as /todo"))},
            {"direction", orNull(with(field("string", "Which way to scroll: up or down"),
                                      {{"examples", jsonList({"up", "down"})}}))},
        },
        {"action_type"});
}

Json observationSchema()
{
    const Json open{{"additionalProperties", true}};
    return record({
        {"html", field("string", "The active page, with a bid on each element")},
        {"url", field("string", "The active page's address")},
        {"open_pages_urls",
         with(field("array", "The address of each tab"), {{"items", {{"type", "string"}}}})},
        {"active_page_index", with(field("integer", "Which of those is active"), {{"minimum", 0}})},
        {"screenshot", orNull(field("string", "The viewport as a PNG in base64, when asked for"))},
        {"axtree_txt", field("string", "The active page's accessibility tree, with bids in brackets")},
        {"app_state", with(field("object", "The data of every app"), open)},
        {"task_info", orNull(with(field("object", "The task's name, goal and status"), open))},
        {"last_action_error", orNull(field("string", "Why the last action failed"))},
    });
}

} // namespace

const QStringList &actionTypes()
{
    static const QStringList types{"click", "fill", "select_option", "goto", "scroll", "send_keys", "noop"};
    return types;
}

Json describe(const Settings &settings)
{
    return {
        {"name", "openapp"},
        {"description", "Use four small web apps in a real browser."},
        {"version", "1.0.0"},
        {"max_sessions", settings.maxSessions},
        {"reset", resetSchema(settings)},
        {"action", actionSchema()},
        {"observation", observationSchema()},
        {"reset_observation", observationSchema()},
        {"state", record({{"task_name", orNull(field("string", "The episode's task"))},
                          {"today", field("string", "The date in the apps")}})},
    };
}

} // namespace es::openapp
