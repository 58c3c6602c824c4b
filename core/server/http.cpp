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

QByteArray headerIn(const QByteArray &head, const QByteArray &name)
{
    const qsizetype line = head.indexOf('\n' + name + ':');
    if (line < 0)
        return {};
    const qsizetype start = line + name.size() + 2;
    return head.mid(start, head.indexOf('\n', start) - start).trimmed();
}

HttpResponse readinessResponse(bool isStopping, bool isFull)
{
    if (!isStopping && !isFull)
        return {200, R"({"status":"ready"})"};
    return {503, isStopping ? R"({"status":"stopping"})" : R"({"status":"full"})"};
}

Refusal locatedInBody(Refusal refusal)
{
    if (refusal.details.contains("errors")) {
        for (Json &error : refusal.details["errors"])
            error["loc"].insert(error["loc"].begin(), "body");
    }
    return refusal;
}

Answer<Json> readBodyObject(const QByteArray &body, bool required)
{
    const auto invalid = [](std::string_view type, const std::string &message, Json input) {
        return refuseInvalid({violation(type, Json::array(), message, std::move(input))});
    };
    Result<Json> value =
        body.trimmed().isEmpty() ? Json() : parseJson(std::string_view(body.data(), body.size()));
    if (!value)
        return invalid("json_invalid", value.error().message.toStdString(), Json::object());
    if (value->is_null())
        return required ? invalid("missing", "Field required", nullptr) : Answer<Json>(Json::object());
    if (!value->is_object()) {
        return invalid("model_attributes_type",
                       "Input should be a valid dictionary or object to extract fields from", *value);
    }
    return std::move(*value);
}

Answer<Json> readBody(const QByteArray &body, const Schema &schema)
{
    Answer<Json> object = readBodyObject(body, true);
    if (object) {
        if (Violations wrong = validateLeniently(schema, *object); !wrong.empty())
            object = refuseInvalid(std::move(wrong));
    }
    return std::move(object).map_error(locatedInBody);
}

std::optional<HttpResponse> HttpRequest::refusalUnless(const QByteArray &allowed) const
{
    if (method == allowed || (allowed == "GET" && method == "HEAD"))
        return std::nullopt;
    HttpResponse refusal = HttpResponse::failure(405, "Method Not Allowed");
    refusal.headers.emplace_back("allow", allowed);
    return refusal;
}

} // namespace es
