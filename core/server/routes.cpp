#include "routes.h"

#include "accesspolicy.h"
#include "mcp.h"
#include "openapi.h"
#include "pages.h"
#include "publishedschemas.h"

namespace es {
namespace {

std::string_view bodyText(const QByteArray &body)
{
    return {body.data(), static_cast<std::size_t>(body.size())};
}

HttpResponse refusalResponse(const Refusal &refusal)
{
    if (refusal.code == "VALIDATION_ERROR")
        return HttpResponse::failure(422, member(refusal.details, "errors"));
    Json body{{"detail", refusal.message}, {"code", refusal.code}};
    body.update(refusal.details);
    const int status = refusal.code == "CAPACITY_REACHED" ? 503 : refusal.code == "SESSION_ERROR" ? 400 : 500;
    return {status, dumpJson(body)};
}

HttpResponse resultResponse(const Answer<StepResult> &result)
{
    if (!result)
        return refusalResponse(result.error());
    JsonWriter out;
    result->write(out, StepResult::EmptyMetadata::Null);
    return {200, out.take()};
}

/// FastAPI locates the faults of a request's own fields under "body".
Refusal locatedInBody(Refusal refusal)
{
    if (refusal.details.contains("errors")) {
        for (Json &error : refusal.details["errors"])
            error["loc"].insert(error["loc"].begin(), "body");
    }
    return refusal;
}

Answer<Json> readObject(const QByteArray &body, bool required)
{
    const auto invalid = [](std::string_view type, const std::string &message, Json input) {
        return refuseInvalid({violation(type, Json::array(), message, std::move(input))});
    };
    Result<Json> value = body.trimmed().isEmpty() ? Json() : parseJson(bodyText(body));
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

HttpResponse postReset(Session &session, const QByteArray &body)
{
    return resultResponse(readObject(body, false)
                              .and_then([&](Json arguments) { return session.reset(std::move(arguments)); })
                              .map_error(locatedInBody));
}

HttpResponse postStep(Session &session, const QByteArray &body)
{
    Answer<Json> request = readObject(body, true);
    if (request) {
        if (Violations wrong = validateLeniently(envelopeSchema(Envelope::HttpStep), *request);
            !wrong.empty())
            request = refuseInvalid(std::move(wrong));
    }
    if (!request)
        return refusalResponse(locatedInBody(request.error()));
    return resultResponse(session.step(std::move((*request)["action"])));
}

HttpResponse getState(Session &session)
{
    Answer<std::string> state = session.state();
    return state ? HttpResponse{200, std::move(*state)} : refusalResponse(state.error());
}

void runOn(SerialSession &serial, const Respond &respond, std::function<HttpResponse(Session &)> work)
{
    serial.post([respond, work = std::move(work)](Session &session) {
        try {
            respond(work(session));
        } catch (const std::exception &exception) {
            respond(HttpResponse::failure(500, exception.what()));
        }
    });
}

} // namespace

Routes::Routes(EnvironmentSource source, std::shared_ptr<SessionPool> pool, const ServerOptions &options)
    : m_source(std::move(source)), m_pool(std::move(pool)), m_options(options)
{
}

void Routes::followSource()
{
    const SharedEnvironment latest = m_source.current();
    if (std::exchange(m_environment, latest) == latest)
        return;
    m_documents = {{"/health", R"({"status":"healthy"})"},
                   {"/metadata", dumpJson(latest->metadata)},
                   {"/schema", dumpJson(latest->schemas)},
                   {"/openapi.json", dumpJson(openApiDocument(*latest, m_options.production))}};
}

void Routes::handle(const HttpRequest &request, Respond respond)
{
    if (std::optional<HttpResponse> refusal = checkAccess(request, m_options))
        return respond(std::move(*refusal));
    if (request.headers.contains("origin")) {
        // The origin is allowed, so the browser may show the page the response.
        respond = [respond, origin = request.headers["origin"]](HttpResponse response) {
            response.headers.append({{"access-control-allow-origin", origin},
                                     {"access-control-allow-headers", "*"},
                                     {"access-control-allow-methods", "*"},
                                     {"access-control-expose-headers", "*"},
                                     {"vary", "origin"}});
            respond(std::move(response));
        };
        if (request.method == "OPTIONS")
            return respond({204});
    }
    try {
        followSource();
        dispatch(request, respond);
    } catch (const std::exception &exception) {
        respond(HttpResponse::failure(500, exception.what()));
    }
}

void Routes::dispatch(const HttpRequest &request, const Respond &respond)
{
    const auto accepts = [&](const QByteArray &method) {
        if (request.method == method || (method == "GET" && request.method == "HEAD"))
            return true;
        HttpResponse refusal = HttpResponse::failure(405, "Method Not Allowed");
        refusal.headers.emplace_back("allow", method);
        respond(std::move(refusal));
        return false;
    };
    const auto withBody = [&](auto route) {
        return [route, body = request.body](Session &session) { return route(session, body); };
    };
    const bool simulation = !m_options.production;

    if (m_documents.contains(request.path)) {
        if (accepts("GET"))
            respond({200, m_documents.value(request.path)});
    } else if (simulation && (request.path == "/reset" || request.path == "/step")) {
        if (accepts("POST"))
            playInSession(request, respond, withBody(request.path == "/reset" ? postReset : postStep));
    } else if (simulation && request.path == "/state") {
        if (accepts("GET"))
            playInSession(request, respond, getState);
    } else if (request.path != "/mcp") {
        std::optional<HttpResponse> page = pageFor(request, m_options.webInterface);
        if (!page)
            respond(HttpResponse::failure(404, "Not Found"));
        else if (accepts("GET"))
            respond(std::move(*page));
    } else if (request.method == "DELETE" && request.headers.contains("mcp-session-id")) {
        m_pool->close(request.headers["mcp-session-id"].toStdString());
        respond({204});
    } else if (accepts("POST")) {
        postMcp(request, respond);
    }
}

void Routes::playInSession(const HttpRequest &request, const Respond &respond, SessionWork work)
{
    if (const Answer<SessionPool::Handle> session = sessionFor(request))
        runOn(**session, respond, std::move(work));
    else
        respond(refusalResponse(session.error()));
}

void Routes::postMcp(const HttpRequest &request, const Respond &respond)
{
    const auto call = mcp::readRequest(parseJson(bodyText(request.body)));
    if (!call)
        return respond({200, dumpJson(call.error())});
    if (call->isNotification())
        return respond({202});

    const std::string namedId = call->isAboutTools() ? stringOf(member(call->params, "session_id")) : "";
    const SessionPool::Handle named = namedId.empty() ? nullptr : m_pool->find(namedId);
    if (!namedId.empty() && !named)
        return respond({200, dumpJson(mcp::errorResponse(call->id, mcp::InvalidParams,
                                                         "Unknown session_id: " + namedId))});

    if (!call->needsSession()) {
        HttpResponse response{200, dumpJson(mcp::answer(*call, {*m_environment, m_pool.get()}))};
        // MCP clients send this back, and so get an episode each. It takes a slot only once it is used.
        if (call->method == "initialize")
            response.headers.emplace_back("mcp-session-id", QByteArray::fromStdString(newId()));
        return respond(std::move(response));
    }

    const Answer<SessionPool::Handle> serial = named                    ? named
                                               : call->createsSession() ? m_pool->open(newId())
                                                                        : sessionFor(request);
    if (!serial)
        return respond({200, dumpJson(mcp::errorResponse(call->id, serial.error()))});
    runOn(**serial, respond, [call = *call, pool = m_pool, id = (*serial)->id()](Session &session) {
        return HttpResponse{200,
                            dumpJson(mcp::answer(call, {session.environment(), pool.get(), &session, id}))};
    });
}

Answer<SessionPool::Handle> Routes::sessionFor(const HttpRequest &request)
{
    constexpr qsizetype longestId = 255;
    const QByteArray id = request.headers.value("x-session-id", request.headers.value("mcp-session-id"));
    if (id.size() > longestId)
        return refuse("SESSION_ERROR", "A session id is longer than the limit of 255 characters");
    return id.isEmpty() ? m_pool->defaultSession() : m_pool->open(id.toStdString());
}

} // namespace es
