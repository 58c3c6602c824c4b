#include "core/check/playchecks.h"

#include "core/base/text.h"

namespace es {
namespace {

Result<HttpAnswer> callRoute(const Evidence &evidence, const char *method, const QString &path,
                             const QByteArray &body = {})
{
    QUrl url = evidence.url;
    url.setPath(url.path() + path);
    return evidence.player.env().ask<HttpAnswer>(&EnvUnderTestHost::fetch, HttpCall{method, url, body},
                                                 evidence.player.stepTime());
}

/// Returns the answer's body. `lacks` names what is missing from a body, or gives an empty string.
Json checkRoute(Evidence &evidence, Check check, const char *method, const QString &path,
                const QByteArray &body, const std::function<QString(const Json &)> &lacks)
{
    if (!evidence.builder.wants(check))
        return nullptr;
    const Result<HttpAnswer> answer = callRoute(evidence, method, path, body);
    const Result<Json> json = answer.and_then(&HttpAnswer::json);
    const QString route = compose("%1 %2", method, path);
    const QString place = evidence.placeOf(Survey::Landmark::App, route);
    const QString fix = "OpenEnv's create_app() serves this route correctly. Look for a route of your own "
                        "that takes its place.";
    if (answer && answer->status >= 500) {
        Finding failed{evidence.player.failures().causeOfFailure(EnvUnderTest::Copy::Main, json.error())};
        failed.error = {ErrorCode::Failed, compose("%1 fails. %2", route, failed.error.message),
                        "This route makes a new environment and does not reset it, so __init__ must set all "
                        "that it reads.",
                        failed.error.place.isEmpty() ? place : failed.error.place};
        evidence.builder.fail(check, failed);
    } else if (!json) {
        evidence.builder.fail(check,
                              finding(answer && answer->status != 200
                                          ? compose("%1 answers with status %2.", route, answer->status)
                                          : compose("%1 fails. %2", route, json.error().message),
                                      fix, place));
    } else if (const QString missing = lacks(*json); !missing.isEmpty()) {
        evidence.builder.fail(
            check, finding(compose("%1 answers without %2: %3", route, missing,
                                   shortened(evidence.request.secrets.scrubbed(jsonText(*json)), 120)),
                           fix, place));
    }
    return json.value_or(nullptr);
}

void checkMode(Evidence &evidence, const Json &paths)
{
    ReportBuilder &builder = evidence.builder;
    if (!paths.is_object() || paths.empty())
        return builder.skip({Check::ModeRoutes}, "/openapi.json lists no routes.");
    const bool simulates = hasMember(paths, "/reset");
    builder.report().mode = simulates ? "simulation" : "production";
    for (const char *path : {"/step", "/state"}) {
        if (hasMember(paths, path) != simulates) {
            builder.fail(Check::ModeRoutes, finding(compose(simulates ? "The server has /reset, but no %1."
                                                                      : "The server has %1, but no /reset.",
                                                            path),
                                                    "Serve all of /reset, /step and /state, or none of them.",
                                                    evidence.placeOf(Survey::Landmark::App, path)));
        }
    }
    builder.pass(Check::ModeRoutes);
}

} // namespace

void checkDescribingRoutes(Evidence &evidence)
{
    const auto check = [&](Check which, const char *method, const QString &path, const QByteArray &body,
                           const char *wanted, const std::function<bool(const Json &)> &isGood) {
        Json answer = checkRoute(evidence, which, method, path, body, [&](const Json &json) {
            return isGood(json) ? QString() : QString(wanted);
        });
        evidence.builder.pass(which);
        return answer;
    };
    const Json openApi = check(Check::OpenApi, "GET", "/openapi.json", {}, "a text in info.version",
                               [](const Json &json) { return valueAt(json, "/info/version").is_string(); });
    evidence.builder.report().apiVersion = textOf(valueAt(openApi, "/info/version"));
    check(Check::Health, "GET", "/health", {}, "the status \"healthy\"",
          [](const Json &json) { return member(json, "status") == "healthy"; });
    check(Check::Metadata, "GET", "/metadata", {}, "texts in name and description", [](const Json &json) {
        return member(json, "name").is_string() && member(json, "description").is_string();
    });
    check(Check::SchemaRoute, "GET", "/schema", {}, "the objects action, observation and state",
          [](const Json &json) {
              return member(json, "action").is_object() && member(json, "observation").is_object()
                     && member(json, "state").is_object();
          });
    check(Check::Mcp, "POST", "/mcp", "{}", "jsonrpc \"2.0\"",
          [](const Json &json) { return member(json, "jsonrpc") == "2.0"; });
    checkMode(evidence, member(openApi, "paths"));
}

std::optional<QStringList> toolsOverMcp(const Evidence &evidence)
{
    const Json answer =
        callRoute(evidence, "POST", "/mcp", R"({"jsonrpc":"2.0","id":1,"method":"tools/list"})")
            .and_then(&HttpAnswer::json)
            .value_or(nullptr);
    const Json &tools = valueAt(answer, "/result/tools");
    QStringList names;
    for (const Json &tool : itemsOf(tools))
        names.append(textOf(member(tool, "name")));
    return tools.is_array() ? std::optional(names) : std::nullopt;
}

void checkPlayingRoutes(Evidence &evidence)
{
    ReportBuilder &builder = evidence.builder;
    if (builder.report().mode == "production")
        return builder.skip({Check::HttpRoutes}, "A server in production mode has none of these routes.");
    const Json reset = evidence.request.secrets.reveal(evidence.resetFor(0));
    checkRoute(evidence, Check::HttpRoutes, "POST", "/reset", QByteArray::fromStdString(dumpJson(reset)),
               [](const Json &json) {
                   return hasMember(json, "observation") ? QString() : QString("an observation");
               });
    if (!builder.wants(Check::HttpRoutes))
        return;
    // Each request gets an environment that was never reset, which may well have no state and take no step.
    for (const auto &[method, path, body] : {std::tuple("GET", "/state", ""), {"POST", "/step", "{}"}}) {
        const Result<HttpAnswer> answer = callRoute(evidence, method, path, body);
        const int status = answer ? answer->status : 0;
        if (status / 100 == 2 || status == 422)
            continue;
        Finding failed{status >= 500 ? evidence.player.failures().causeOfFailure(EnvUnderTest::Copy::Main,
                                                                                 answer->json().error())
                                     : Problem{answer.and_then(&HttpAnswer::json).error()}};
        failed.error.message = compose("%1 %2 fails. %3", method, path, failed.error.message);
        failed.error.hint =
            "Over HTTP the environment is used without a reset. Let __init__ set up a whole state.";
        if (failed.error.place.isEmpty())
            failed.error.place = evidence.placeOf(Survey::Landmark::State, path);
        failed.isWarning = status >= 500;
        builder.fail(Check::HttpRoutes, failed);
    }
    builder.pass(Check::HttpRoutes);
}

} // namespace es
