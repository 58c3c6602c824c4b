#pragma once

#include <QString>

#include <tl/expected.hpp>

#include <functional>

namespace es {

enum class ErrorCode {
    Usage,
    NotFound,
    InvalidInput,
    /// A file is not UTF-8, and has no byte order mark that names another encoding.
    NotUtf8,
    NewerFormat,
    Unsupported,
    Io,
    Unavailable,
    PermissionDenied,
    /// The session is over: its socket closed, or never opened.
    Disconnected,
    TimedOut,
    /// The environment answered with an error, and the session goes on.
    Refused,
    Failed,
    Mismatch,
    /// The operation would replace something not known to be the user's own, and was not told to.
    WouldOverwrite,
    Cancelled,
};

struct Error
{
    /// Where the error came from. Callers can act on this whichever code the transport assigns.
    enum class Origin {
        Other,
        /// The server rejected a session or a request because it is at capacity.
        FullServer,
        /// The environment's code threw, as opposed to its server rejecting the request.
        Environment,
        /// Asking again would give the same failure, as with a certificate that is not trusted.
        Permanent,
    };

    ErrorCode code = ErrorCode::Failed;
    /// The cause, as a sentence.
    QString message = {};
    /// What to do next.
    QString hint = {};
    /// `file:line`, a JSON path, or nothing.
    QString place = {};
    Origin origin = Origin::Other;

    /// "place: message", without the hint.
    QString summary() const;
};

template<typename T = void>
using Result = tl::expected<T, Error>;
using Failure = tl::unexpected<Error>;
template<typename T = void>
using Callback = std::function<void(Result<T>)>;

Failure fail(ErrorCode code, QString message, QString hint = {}, QString place = {});
Failure cancelled();

} // namespace es

#define ES_JOINED_NAME(stem, line) stem##line
#define ES_LOCAL_NAME(stem, line) ES_JOINED_NAME(stem, line)

/// These two return the error of a Result that has failed. A coroutine uses ES_TRY and ES_TRY_VALUE instead.
#define ES_RETURN_IF_FAILED(...)                                                                             \
    do {                                                                                                     \
        if (auto checkedResult = (__VA_ARGS__); !checkedResult)                                              \
            return tl::make_unexpected(std::move(checkedResult.error()));                                    \
    } while (false)

// NOLINTBEGIN(bugprone-macro-parentheses): `target` may be a declaration.
#define ES_ASSIGN_OR_RETURN(target, ...)                                                                     \
    auto ES_LOCAL_NAME(outcome, __LINE__) = (__VA_ARGS__);                                                   \
    if (!ES_LOCAL_NAME(outcome, __LINE__))                                                                   \
        return tl::make_unexpected(std::move(ES_LOCAL_NAME(outcome, __LINE__).error()));                     \
    target = std::move(*ES_LOCAL_NAME(outcome, __LINE__))
// NOLINTEND(bugprone-macro-parentheses)
