#include "routes.h"

#include "accesspolicy.h"
#include "openapi.h"
#include "pages.h"
#include "publishedschemas.h"
#include "taskapi.h"

namespace es {
namespace {

HttpResponse resultResponse(const Answer<StepResult> &result)
{
    if (!result)
        return HttpResponse::refusing(result.error());
    JsonWriter out;
    result->write(out, StepResult::EmptyMetadata::Null);
    return {200, out.take()};
}

constexpr QByteArrayView cookieName = "envstudio_session=";

QByteArray sessionIdIn(const HttpRequest &request)
{
    return request.headers.value("x-session-id", request.headers.value(mcp::sessionHeader));
}

std::string cookieIn(const HttpRequest &request)
{
    for (const QByteArray &cookie : request.headers.value("cookie").split(';')) {
        if (cookie.trimmed().startsWith(cookieName))
            return cookie.trimmed().mid(cookieName.size()).toStdString();
    }
    return {};
}

/// To go on in a new episode would give a reward that belongs to none of the client's.
auto refuseWithoutEpisode()
{
    return refuse("SESSION_ERROR",
                  "This session has no episode. It was never reset, has expired, or was lost "
                  "in a restart. Call /reset first.");
}

HttpResponse postReset(Session &session, const QByteArray &body)
{
    return resultResponse(readBodyObject(body, false)
                              .and_then([&](Json arguments) { return session.reset(std::move(arguments)); })
                              .map_error(locatedInBody));
}

HttpResponse postStep(Session &session, const QByteArray &body)
{
    Answer<Json> request = readBody(body, envelopeSchema(Envelope::HttpStep));
    if (!request)
        return HttpResponse::refusing(request.error());
    if (!session.wasReset() && member((*request)["action"], "type") != "list_tools")
        return HttpResponse::refusing(refuseWithoutEpisode().value());
    return resultResponse(session.step(std::move((*request)["action"])));
}

HttpResponse getState(Session &session)
{
    Answer<std::string> state = session.state();
    return state ? HttpResponse{200, std::move(*state)} : HttpResponse::refusing(state.error());
}

void runOn(SerialSession &serial, const HttpRequest &request, const Respond &respond,
           std::function<HttpResponse(Session &)> work)
{
    auto task = [respond, work = std::move(work)](Session &session) {
        try {
            respond(work(session));
        } catch (const std::exception &exception) {
            respond(HttpResponse::failure(500, exception.what()));
        }
    };
    serial.post(std::move(task), request.body.size());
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
    if (request.headers.contains("origin")) {
        // The origin is allowed, so the browser may show the page the response.
        respond = [respond, origin = request.headers["origin"]](HttpResponse response) {
            response.headers.append({{"access-control-allow-origin", origin},
                                     {"access-control-allow-headers", "*, authorization"},
                                     {"access-control-allow-methods", "*"},
                                     {"access-control-expose-headers", "*"},
                                     {"vary", "origin"}});
            respond(std::move(response));
        };
        if (request.method == "OPTIONS")
            return respond({204});
    }
    if (std::optional<HttpResponse> refusal = checkToken(request, m_options))
        return respond(std::move(*refusal));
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
        const std::optional<HttpResponse> refusal = request.refusalUnless(method);
        if (refusal)
            respond(*refusal);
        return !refusal;
    };
    const auto withBody = [&](auto route) {
        return [route, body = request.body](Session &session) { return route(session, body); };
    };
    const bool simulation = !m_options.production;

    if (m_documents.contains(request.path)) {
        if (accepts("GET"))
            respond({200, m_documents.value(request.path)});
    } else if (request.path == "/ready" || request.path == "/metrics") {
        if (accepts("GET"))
            respond(request.path == "/ready"
                        ? readinessResponse(m_pool->isStopping(), m_pool->count() >= m_pool->capacity())
                        : metrics());
    } else if (simulation && request.path == "/reset") {
        if (accepts("POST"))
            playInSession(request, respond, ReplySummary::Reset, withBody(postReset));
    } else if (simulation && request.path == "/step") {
        if (accepts("POST"))
            playInSession(request, respond, ReplySummary::Step, withBody(postStep));
    } else if (simulation && request.path == "/state") {
        if (accepts("GET"))
            playInSession(request, respond, ReplySummary::State, getState);
    } else if (std::optional<HttpResponse> aboutTasks = answerTaskApi(*m_environment, request)) {
        respond(std::move(*aboutTasks));
    } else if (request.path != "/mcp") {
        std::optional<HttpResponse> page = pageFor(request, m_options.webInterface);
        if (!page)
            respond(HttpResponse::failure(404, "Not Found"));
        else if (accepts("GET"))
            respond(std::move(*page));
    } else if (request.method == "DELETE" && request.headers.contains(mcp::sessionHeader)) {
        const std::string id = request.headers[mcp::sessionHeader].toStdString();
        m_pool->close(id);
        m_unusedMcpIds.forget(id);
        respond({204});
    } else if (accepts("POST")) {
        postMcp(request, respond);
    }
}

HttpResponse Routes::metrics() const
{
    const Metrics::Gauges gauges{m_environment->name(), m_pool->count(), m_pool->capacity(),
                                 m_pool->isStopping()};
    return {200, m_pool->monitor().metrics().text(gauges), {}, Metrics::contentType};
}

void Routes::playInSession(const HttpRequest &request, const Respond &respond, ReplySummary::Kind kind,
                           SessionWork work)
{
    SessionWork counted = [kind, work = std::move(work)](Session &session) {
        HttpResponse response = work(session);
        response.summary.kind = kind;
        return response;
    };
    if (kind == ReplySummary::Reset && sessionIdIn(request).isEmpty())
        return postUnnamedReset(request, respond, std::move(counted));
    const Answer<SessionPool::Handle> serial = sessionFor(request, kind == ReplySummary::Reset);
    if (!serial)
        return respond(HttpResponse::refusing(serial.error()));
    runOn(**serial, request, respond, std::move(counted));
}

void Routes::postUnnamedReset(const HttpRequest &request, const Respond &respond, SessionWork work)
{
    const UnnamedSessions::Entry entry = m_pool->unnamed().begin(cookieIn(request));
    runOn(*entry.session, request, respond,
          [cookie = entry.cookie, pool = m_pool, work = std::move(work)](Session &session) {
              HttpResponse response = work(session);
              // A reset that fails leaves the episode that was being shared as it was.
              if (!session.wasReset())
                  pool->unnamed().drop(cookie);
              else
                  response.headers.emplace_back("set-cookie", cookieName.toByteArray() + cookie.c_str()
                                                                  + "; HttpOnly; SameSite=Lax");
              return response;
          });
}

void Routes::postMcp(const HttpRequest &request, const Respond &respond)
{
    const auto call = mcp::readRequest(parseJson(request.bodyText()));
    if (!call)
        return respond(mcp::httpResponse(nullptr, call.error()));
    const bool hasSession = m_pool->find(request.headers.value(mcp::sessionHeader).toStdString()) != nullptr;
    if (std::optional<HttpResponse> refusal =
            call->method == "initialize" ? std::nullopt : m_unusedMcpIds.checkHeaders(request, hasSession))
        return respond(std::move(*refusal));
    if (call->isNotification())
        return respond({202});

    const std::string namedId = call->isAboutTools() ? stringOf(member(call->params, "session_id")) : "";
    const SessionPool::Handle named = namedId.empty() ? nullptr : m_pool->find(namedId);
    if (!namedId.empty() && !named)
        return respond(mcp::httpResponse(
            &*call, mcp::errorResponse(call->id, mcp::InvalidParams, "Unknown session_id: " + namedId)));

    if (!call->needsSession()) {
        HttpResponse response = mcp::httpResponse(&*call, mcp::answer(*call, {*m_environment, m_pool.get()}));
        if (call->method == "initialize")
            m_unusedMcpIds.issue(response);
        return respond(std::move(response));
    }

    const Answer<SessionPool::Handle> serial = named                    ? named
                                               : call->createsSession() ? m_pool->open(newId())
                                                                        : sessionFor(request, true);
    if (!serial)
        return respond(mcp::httpResponse(&*call, mcp::errorResponse(call->id, serial.error())));
    m_unusedMcpIds.forget((*serial)->id());
    runOn(**serial, request, respond,
          [call = *call, pool = m_pool, id = (*serial)->id(),
           isStandard = request.headers.contains(mcp::sessionHeader)](Session &session) {
              return mcp::httpResponse(
                  &call, mcp::answer(call, {session.environment(), pool.get(), &session, id, isStandard}));
          });
}

Answer<SessionPool::Handle> Routes::sessionFor(const HttpRequest &request, bool mayOpen)
{
    constexpr qsizetype longestId = 255;
    const std::string id = sessionIdIn(request).toStdString();
    if (id.size() > longestId)
        return refuse("SESSION_ERROR", "A session id is longer than the limit of 255 characters");
    if (!id.empty() && mayOpen)
        return m_pool->open(id);
    if (SessionPool::Handle found = id.empty() ? m_pool->unnamed().find(cookieIn(request)) : m_pool->find(id))
        return found;
    return refuseWithoutEpisode();
}

} // namespace es
