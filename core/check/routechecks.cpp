#include "playchecks.h"

#include "core/base/text.h"
#include "core/client/replyshape.h"

namespace es {
namespace {

Result<HttpAnswer> callRoute(const Evidence &evidence, const char *method, const QString &path,
                             const QByteArray &body = {})
{
    QUrl url = evidence.url;
    url.setPath(url.path() + path);
    return evidence.player.subject().ask<HttpAnswer>(
        [call = HttpCall{method, url, body}, patience = evidence.player.stepTime()](
            SubjectHost &host, auto done) { host.fetch(call, patience, done); });
}

/// Gives the body. `lacks` names what a good answer has and this one has not.
Json checkRoute(Evidence &evidence, Check check, const char *method, const QString &path,
                const QByteArray &body, const std::function<QString(const Json &)> &lacks)
{
    if (!evidence.ledger.wants(check))
        return nullptr;
    const Result<HttpAnswer> answer = callRoute(evidence, method, path, body);
    const Result<Json> json = answer.and_then(&HttpAnswer::json);
    const QString route = compose("%1 %2", method, path);
    const QString place = evidence.placeOf(Survey::Landmark::App, route);
    const QString fix =
        "OpenEnv's create_app() serves it rightly. Look for a route of your own that takes its place.";
    if (answer && answer->status >= 500) {
        Finding failed{evidence.player.mishaps().causeOfFailure(Subject::Copy::Main, json.error())};
        failed.error = {ErrorCode::Failed, compose("%1 fails. %2", route, failed.error.message),
                        "Fix the error that it raises.",
                        failed.error.place.isEmpty() ? place : failed.error.place};
        evidence.ledger.fail(check, failed);
    } else if (!json) {
        evidence.ledger.fail(check, finding(answer && answer->status != 200
                                                ? compose("%1 answers with status %2.", route, answer->status)
                                                : compose("%1 fails. %2", route, json.error().message),
                                            fix, place));
    } else if (const QString missing = lacks(*json); !missing.isEmpty()) {
        evidence.ledger.fail(check, finding(compose("%1 answers without %2: %3", route, missing,
                                                    shortened(jsonText(*json), 120)),
                                            fix, place));
    }
    return json.value_or(nullptr);
}

void checkMode(Evidence &evidence, const Json &paths)
{
    Ledger &ledger = evidence.ledger;
    if (!paths.is_object() || paths.empty())
        return ledger.skip({Check::ModeRoutes}, "/openapi.json lists no routes.");
    const bool simulates = hasMember(paths, "/reset");
    ledger.report().mode = simulates ? "simulation" : "production";
    for (const char *path : {"/step", "/state"}) {
        if (hasMember(paths, path) != simulates) {
            ledger.fail(
                Check::ModeRoutes,
                finding(compose(simulates ? "It has /reset, but no %1." : "It has %1, but no /reset.", path),
                        "Serve all of /reset, /step and /state, or none.",
                        evidence.placeOf(Survey::Landmark::App, path)));
        }
    }
    ledger.pass(Check::ModeRoutes);
}

} // namespace

void checkDescribingRoutes(Evidence &evidence)
{
    const auto check = [&](Check which, const char *method, const QString &path, const QByteArray &body,
                           const char *wanted, const std::function<bool(const Json &)> &isGood) {
        Json answer = checkRoute(evidence, which, method, path, body, [&](const Json &json) {
            return isGood(json) ? QString() : QString(wanted);
        });
        evidence.ledger.pass(which);
        return answer;
    };
    const Json openApi = check(Check::OpenApi, "GET", "/openapi.json", {}, "a text in info.version",
                               [](const Json &json) { return valueAt(json, "/info/version").is_string(); });
    evidence.ledger.report().apiVersion = textOf(valueAt(openApi, "/info/version"));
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
    Ledger &ledger = evidence.ledger;
    if (ledger.report().mode == "production")
        return ledger.skip({Check::HttpRoutes}, "A server in production mode has none of them.");
    const Json reset = evidence.request.secrets.reveal(evidence.resetFor(0));
    checkRoute(evidence, Check::HttpRoutes, "POST", "/reset", QByteArray::fromStdString(dumpJson(reset)),
               [](const Json &json) {
                   return hasMember(json, "observation") ? QString() : QString("an observation");
               });
    if (!ledger.wants(Check::HttpRoutes))
        return;
    // Each request gets an environment that was never reset, which may well have no state and take no step.
    for (const auto &[method, path, body] : {std::tuple("GET", "/state", ""), {"POST", "/step", "{}"}}) {
        const Result<HttpAnswer> answer = callRoute(evidence, method, path, body);
        const int status = answer ? answer->status : 0;
        if (status == 200 || status == 422)
            continue;
        Finding failed{status >= 500 ? evidence.player.mishaps().causeOfFailure(Subject::Copy::Main,
                                                                                answer->json().error())
                                     : Problem{answer.and_then(&HttpAnswer::json).error()}};
        failed.error.message = compose("%1 %2 fails. %3", method, path, failed.error.message);
        failed.error.hint =
            "Over HTTP the environment is used without a reset. Let __init__ set up a whole state.";
        if (failed.error.place.isEmpty())
            failed.error.place = evidence.placeOf(Survey::Landmark::State, path);
        failed.isWarning = status >= 500;
        ledger.fail(Check::HttpRoutes, failed);
    }
    ledger.pass(Check::HttpRoutes);
}

} // namespace es
