#include "plaincalls.h"

#include "plainapi.h"

#include "core/base/text.h"

namespace es {
namespace {

/// One spelling for session_id, sessionId and X-Session-Id.
std::string sessionKey(const std::string &name)
{
    const QString letters = toQString(name).toLower().remove('-').remove('_');
    return (letters.startsWith('x') ? letters.mid(1) : letters).toStdString();
}

QByteArray parameterText(const Json &value)
{
    return QByteArray::fromStdString(value.is_string() ? stringOf(value) : dumpJson(value));
}

/// Takes the route's parameters from the request's query, else out of `body`, else from the session.
Json parametersFor(const Json &routes, const Request &request, const Json &session, Json &body)
{
    const Json &route = member(routes, request.name());
    const Json &fields = member(route, "fields");
    Json values = Json::object();
    for (const auto &parameter : member(route, "parameters").items()) {
        const std::string &name = parameter.key();
        const Json &given = member(request.query, name);
        values[name] = !given.is_null()        ? given
                       : hasMember(body, name) ? body[name]
                                               : member(session, sessionKey(name));
        if (hasMember(body, name) && std::ranges::find(fields, Json(name)) == fields.end())
            body.erase(name);
    }
    for (const auto &given : request.query.items()) {
        const auto declares = [&](const Json &one) {
            return hasMember(member(one, "parameters"), given.key());
        };
        if (std::ranges::none_of(routes, declares))
            values[given.key()] = given.value();
    }
    return values;
}

} // namespace

std::optional<HttpCall> plainCall(const QUrl &root, const Json &routes, const Request &request,
                                  const Json &session)
{
    const Json &route = member(routes, request.name());
    if (!route.is_object())
        return std::nullopt;
    Json body = request.data;
    if (member(route, "wraps") == true && !member(body, "action").is_object())
        body = {{"action", request.data}};
    Json fields = member(route, "fields");
    // A state that is read by task shows that an untyped step needs the task too.
    if (request.kind == Request::Kind::Step && fields.empty() && member(route, "parameters").empty()) {
        for (const auto &parameter : membersOf(member(member(routes, "state"), "parameters"))) {
            if (isTaskName(parameter.first))
                fields.push_back(parameter.first);
        }
    }
    for (const Json &field : fields) {
        const std::string name = stringOf(field);
        // Not "level" or "difficulty", which an action may mean in another sense.
        const bool namesTask = isTaskName(name) && (name.starts_with("task") || name.starts_with("scenario"));
        if (body.is_object() && member(body, name).is_null() && (isSessionName(name) || namesTask)
            && hasMember(session, sessionKey(name)))
            body[name] = session[sessionKey(name)];
    }

    HttpCall call{parameterText(member(route, "method")), root};
    QByteArray path = QUrl::toPercentEncoding(textOf(member(route, "path")), "/{}");
    QByteArrayList query;
    const Json parameters = parametersFor(routes, request, session, body);
    for (const auto &parameter : parameters.items()) {
        const Json &place = member(member(route, "parameters"), parameter.key());
        const QByteArray name = QByteArray::fromStdString(parameter.key());
        // A list repeats its name, and null has no items.
        for (const Json &item : parameter.value()) {
            const QByteArray text = parameterText(item);
            if (place == "path")
                path.replace('{' + name + '}', text.toPercentEncoding());
            else if (place == "header")
                call.headers.emplace_back(name.toPercentEncoding(), text.simplified());
            else
                query.append(name.toPercentEncoding() + '=' + text.toPercentEncoding());
        }
    }
    call.url.setPath(root.path(QUrl::FullyEncoded) + path, QUrl::TolerantMode);
    if (!query.isEmpty())
        call.url.setQuery(query.join('&'));
    if (call.method != "GET")
        call.body = QByteArray::fromStdString(dumpJson(body));
    return call;
}

Json sessionOf(const Json &arguments, const Json &result)
{
    constexpr std::size_t mostFields = 500;
    Json session = Json::object();
    // A server that keeps one environment for each task needs the task with every step.
    for (const auto &[name, value] : membersOf(arguments)) {
        if (isTaskName(name) && value.is_primitive())
            session[sessionKey(name)] = value;
    }
    for (const Json *holder : {&result, &member(result, "info"), &member(result, "observation")}) {
        for (auto entry = holder->begin();
             holder->is_object() && holder->size() <= mostFields && entry != holder->end(); ++entry) {
            if (entry->is_primitive() && !entry->is_null() && isSessionName(entry.key()))
                session.emplace(sessionKey(entry.key()), Json(*entry));
        }
    }
    return session;
}

} // namespace es
