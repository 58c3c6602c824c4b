#pragma once

#include "replysummary.h"

#include "core/schema/validator.h"

namespace es {

/// An error as the protocol reports it.
struct Refusal
{
    /// One of OpenEnv's codes, such as EXECUTION_ERROR.
    std::string_view code;
    std::string message;
    /// Further members of the reply.
    Json details = Json::object();

    ReplySummary summary() const
    {
        const Json &errors = member(details, "errors");
        return {ReplySummary::Other, std::string(code),
                errors.is_array() ? describeViolations(errors).toStdString() : message};
    }
};

template<typename T = void>
using Answer = tl::expected<T, Refusal>;

inline tl::unexpected<Refusal> refuse(std::string_view code, std::string message,
                                      Json details = Json::object())
{
    return tl::unexpected(Refusal{code, std::move(message), std::move(details)});
}

/// Has the code of a full server, since in both cases a client should try again or try another server.
inline Refusal stoppingRefusal()
{
    return {"CAPACITY_REACHED", "The server is stopping, and takes no new session."};
}

inline Refusal capacityRefusal(int sessions, int most)
{
    return {"CAPACITY_REACHED",
            "Server at capacity: " + std::to_string(sessions) + '/' + std::to_string(most)
                + " sessions active. Cannot accept new connections.",
            {{"active_sessions", sessions}, {"max_sessions", most}}};
}

inline tl::unexpected<Refusal> refuseInvalid(Violations violations, std::string message = "Invalid message")
{
    return refuse("VALIDATION_ERROR", std::move(message), {{"errors", std::move(violations)}});
}

} // namespace es
