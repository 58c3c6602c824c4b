#include "core/check/playchecks.h"

namespace es {

void checkStartup(Evidence &evidence)
{
    const EnvUnderTestHost::Started started = evidence.player.awaitStart(EnvUnderTest::Copy::Main);
    evidence.url = started.url;
    std::optional<Problem> failure = started.failure;
    if (!failure && evidence.request.target.isShared()) {
        const HttpCall call{"GET", QUrl(started.url.toString() + "/health")};
        const Result<HttpAnswer> answer =
            evidence.player.env().ask<HttpAnswer>(&EnvUnderTestHost::fetch, call, evidence.player.stepTime());
        const Result<Json> json = answer.and_then(&HttpAnswer::json);
        if (!answer || (!json && json.error().code == ErrorCode::PermissionDenied))
            failure = Problem{json.error()};
    }
    if (!failure)
        return evidence.builder.pass(Check::Startup);
    if (failure->error.hint.isEmpty())
        failure->error.hint =
            "This happens before the first reset. \"envctl serve\" prints the whole start-up log.";
    evidence.builder.fail(Check::Startup, {*failure});
    evidence.obstacle = "The environment does not start.";
}

/// This check passes later, with the first reset that is answered.
void checkWebSocket(Evidence &evidence)
{
    PlayedSession &session = evidence.firstSession.emplace(evidence.player);
    const Result<> opened = session.open();
    // An error in making the environment is repeated to the next session, where its cause is looked for.
    session.close();
    const QString place = evidence.placeOf(Survey::Landmark::App, "/ws");
    if (!opened) {
        evidence.builder.fail(
            Check::WebSocket,
            finding(opened.error().message,
                    "Serve the app that create_app() makes, with the package websockets installed. "
                        + opened.error().hint,
                    place));
        evidence.obstacle = "No session can be opened.";
    } else if (evidence.player.description().isPlain()) {
        evidence.builder.report().notes
            << "Sessions were not checked. A plain HTTP server usually holds one episode, which its clients "
               "overwrite for each other.";
        evidence.builder.warn(
            Check::WebSocket,
            finding(
                "The environment is a plain HTTP server, which OpenEnv's clients and trainers cannot use.",
                "Put the rules in an Environment class, and serve that with create_app().", place));
    }
}

} // namespace es
