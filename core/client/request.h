#pragma once

#include "core/base/json.h"

namespace es {

/// What a server says of itself. Any part may be null, since not every server has it.
struct Description
{
    /// The body of /metadata.
    Json metadata = {};
    /// The body of /schema. For a plain HTTP server: `action`, `reset` and `query`, from its OpenAPI
    /// document.
    Json schemas = {};
    /// Set only for a plain HTTP server: see plainapi.h.
    Json routes = {};

    bool isPlain() const { return routes.is_object(); }
    /// The server's name. Empty if it reports none, or only its web framework's default.
    QString ownName() const
    {
        const QString name = textOf(member(metadata, "name"));
        return name == "FastAPI" ? QString() : name;
    }
    bool usesTools() const;
    /// Whether reset accepts a seed. A plain server may reject an argument that it does not declare.
    bool takesSeed() const;
    /// The rate of a game that does not wait for its player, from `x-steps-per-second` in the action's
    /// schema.
    std::optional<double> stepsPerSecond() const;
};

struct Request
{
    enum class Kind { Reset, Step, State };

    Kind kind = Kind::Step;
    /// The reset's arguments, or the action.
    Json data = Json::object();
    /// Parameters by name, for a plain HTTP server.
    Json query = Json::object();

    /// "reset", "step" or "state".
    const char *name() const;
};

struct Reply
{
    /// The state, or else {"observation", "reward", "done"} and whatever came with them: see replyshape.h.
    Json value = {};
    /// The reply as the server sent it, if that differs from `value`.
    Json raw = {};
    /// The time from sending the request to receiving the reply.
    double milliseconds = 0.0;
    /// The scores of the rubrics that the step ran, if our launcher serves the project: see rewardparts.h.
    Json rubric = {};
    /// From our launcher, to a client that has asked: the `html` and the `actions` of the environment's own
    /// `render_web` and `web_actions`.
    Json drawing = {};
    /// From our launcher too: the exception behind a tool's error, if the tool's own code slipped
    /// (Origin::Environment) or a rubric raised on the answer.
    std::optional<Error> toolBug = {};
};

/// One message as it crossed the wire.
struct WireMessage
{
    static constexpr qsizetype longestText = 16 * 1024LL;

    bool isSent = false;
    /// "step", "POST /step" or "200".
    QString label;
    /// The first longestText characters.
    QString text;
    qint64 size = 0;
};

} // namespace es
