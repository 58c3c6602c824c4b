#include "pythonexport.h"

#include "replay.h"

#include "core/base/text.h"

#include "core/client/plaincalls.h"

#include <QRegularExpression>

namespace es {
namespace {

constexpr const char *scriptStart =
    R"py("""Plays an episode again, and prints each result. Usage: python SCRIPT [URL]"""

%1
URL = sys.argv[1].rstrip("/") if len(sys.argv) > 1 else %2
)py";

constexpr const char *frameworkImports = R"py(import json
import os
import sys

from openenv.core.generic_client import GenericEnvClient
)py";

constexpr const char *frameworkPlay = R"py(RESET = %1
ACTIONS = [
%2]


def show(result):
    print(json.dumps({"observation": result.observation, "reward": result.reward, "done": result.done}))


with GenericEnvClient(base_url=URL).sync() as env:
    show(env.reset(**RESET))
    for action in ACTIONS:
        show(env.step(action))
)py";

constexpr const char *plainImports = R"py(import json
import os
import sys
from urllib.parse import quote
from urllib.request import HTTPCookieProcessor, Request, build_opener
)py";

constexpr const char *plainPlay = R"py(opener = build_opener(HTTPCookieProcessor())


def call(method, path, body, headers):
    request = Request(URL + path, None if body is None else json.dumps(body).encode(), headers, method=method)
    request.add_header("Content-Type", "application/json")
    if token := os.environ.get("ENVSTUDIO_TOKEN"):
        request.add_unredirected_header("Authorization", "Bearer " + token)
    with opener.open(request) as response:
        reply = json.load(response)
    print(json.dumps(reply))
    return reply


def session(name):
    """The id under which the reset's reply names the episode."""
    for holder in (first, first.get("info"), first.get("observation")):
        for key, value in holder.items() if isinstance(holder, dict) else ():
            if key.lower().replace("_", "").replace("-", "") == name:
                return value
    return ""


first = %1)py";

/// `text` as an expression in which placeholders are looked up. In a URL they stand percent-encoded.
QString pythonText(const QString &text, bool isUrl = false)
{
    static const QRegularExpression standIn("(?:<|%3C)(secret|session)(?::|%3A)([A-Za-z0-9_]+)(?:>|%3E)");
    const auto quoted = [](const QString &part) { return jsonText(part.toStdString()); };
    QStringList parts;
    qsizetype end = 0;
    for (const QRegularExpressionMatch &match : standIn.globalMatch(text)) {
        const bool isSecret = match.captured(1) == "secret";
        if (match.captured().startsWith('%') != isUrl)
            continue;
        if (match.capturedStart() > end)
            parts.append(quoted(text.mid(end, match.capturedStart() - end)));
        const QString value = isSecret
                                  ? compose("os.environ[%1]", quoted(Secrets::variableFor(match.captured(2))))
                                  : compose("session(%1)", quoted(match.captured(2)));
        parts.append(isUrl ? compose("quote(str(%1), safe=\"\")", value) : value);
        end = match.capturedEnd();
    }
    if (end < text.size() || parts.isEmpty())
        parts.append(quoted(text.mid(end)));
    return parts.join(" + ");
}

QString plainCallLine(const Json &routes, const Request &request, const Json &session)
{
    const std::optional<HttpCall> call =
        plainCall({}, routes, request, request.kind == Request::Kind::Reset ? Json() : session);
    if (!call)
        return "None\n";
    Json headers = Json::object();
    for (const auto &[name, value] : call->headers)
        headers[name.toStdString()] = value.toStdString();
    return compose("call(%1, %2, %3, %4)\n", pythonText(call->method),
                   pythonText(call->url.toString(QUrl::FullyEncoded), true),
                   pythonLiteral(parseJson(std::string_view(call->body.toStdString())).value_or(nullptr)),
                   pythonLiteral(headers));
}

} // namespace

QString pythonLiteral(const Json &value)
{
    if (value.is_null())
        return "None";
    if (value.is_boolean())
        return value.get<bool>() ? "True" : "False";
    // JSON's texts and numbers are Python's too.
    if (!value.is_structured())
        return value.is_string() ? pythonText(textOf(value)) : jsonText(value);
    QStringList parts;
    for (auto entry = value.begin(); entry != value.end(); ++entry)
        parts.append((value.is_object() ? pythonText(toQString(entry.key())) + ": " : QString())
                     + pythonLiteral(*entry));
    return compose(value.is_object() ? "{%1}" : "[%1]", parts.join(", "));
}

QString pythonKeywords(const Json &arguments)
{
    if (arguments.size() == 1 && hasMember(arguments, "seed"))
        return "seed=" + pythonLiteral(arguments["seed"]);
    return arguments.empty() ? QString() : "**" + pythonLiteral(arguments);
}

Result<QString> pythonScript(const Episode &episode, const QUrl &url, int lastTurn)
{
    ES_RETURN_IF_FAILED(checkReplayable(episode));
    const EpisodeHeader &header = episode.header();
    const bool isPlain = header.description.isPlain();
    const Turn reset = episode.turnWithoutState(0);
    // Each run gets ids of its own, so the script looks them up.
    Json session = sessionOf(nullptr, *reset.result);
    for (const auto &id : session.items())
        id.value() = "<session:" + id.key() + '>';
    session.update(sessionOf(reset.input, nullptr));

    QString lines = isPlain ? plainCallLine(header.description.routes, reset.request(), session) : QString();
    for (int index = 1; index <= std::min(lastTurn, episode.stepCount()); ++index) {
        const Request step = episode.turnWithoutState(index).request();
        lines += isPlain ? plainCallLine(header.description.routes, step, session)
                         : compose("    %1,\n", pythonLiteral(step.data));
    }
    const QString address = header.target.contains("://") ? header.target : url.toString();
    QString imports = isPlain ? plainImports : frameworkImports;
    if (!isPlain && episode.secretNames().isEmpty())
        imports.remove("import os\n");
    return compose(scriptStart, imports, jsonText(address.toStdString()))
           + (isPlain ? compose(plainPlay, lines)
                      : compose(frameworkPlay, pythonLiteral(reset.input), lines));
}

} // namespace es
