#include "result.h"

namespace es {

QString Error::summary() const
{
    return place.isEmpty() ? message : place + ": " + message;
}

Failure fail(ErrorCode code, QString message, QString hint, QString place)
{
    return Failure(Error{code, std::move(message), std::move(hint), std::move(place)});
}

Failure cancelled()
{
    return fail(ErrorCode::Cancelled, "Cancelled.");
}

} // namespace es
