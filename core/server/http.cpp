#include "http.h"

namespace es {

HttpResponse HttpResponse::failure(int status, Json detail)
{
    HttpResponse response{status};
    response.summary = {ReplySummary::Other, "HTTP_" + std::to_string(status), stringOf(detail)};
    response.body = dumpJson({{"detail", std::move(detail)}});
    return response;
}

HttpResponse HttpResponse::refusing(const Refusal &refusal)
{
    HttpResponse response;
    if (refusal.code == "VALIDATION_ERROR") {
        response = failure(422, member(refusal.details, "errors"));
    } else {
        Json body{{"detail", refusal.message}, {"code", refusal.code}};
        body.update(refusal.details);
        response.status = refusal.code == "CAPACITY_REACHED" ? 503
                          : refusal.code == "SESSION_ERROR"  ? 400
                                                             : 500;
        response.body = dumpJson(body);
    }
    response.summary = refusal.summary();
    return response;
}

} // namespace es
