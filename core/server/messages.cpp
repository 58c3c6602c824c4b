#include "messages.h"

#include "publishedschemas.h"

namespace es {
namespace {

MessageReply enveloped(std::string_view type, std::size_t dataBytes, const auto &writeData)
{
    JsonWriter out;
    out.reserve(dataBytes);
    out.beginMap();
    out.key("type").string(type);
    out.key("data");
    writeData(out);
    out.endMap();
    return {out.take()};
}

MessageReply observationReply(const StepResult &result)
{
    return enveloped("observation", result.observation.size() + 2 * result.metadata.size(),
                     [&](JsonWriter &out) { result.write(out, StepResult::EmptyMetadata::Omit); });
}

MessageReply rawReply(std::string_view type, std::string_view data)
{
    return enveloped(type, data.size(), [&](JsonWriter &out) { out.raw(data); });
}

MessageReply answerCall(const tl::expected<mcp::Request, Json> &request, const mcp::Scope &scope)
{
    const Json response = request ? mcp::answer(*request, scope) : request.error();
    return {dumpJson(response), false, mcp::summaryOf(request ? &*request : nullptr, response)};
}

/// `kind` is set as soon as it is known, since a refusal has one too.
Answer<MessageReply> answerOpenEnv(std::string_view text, const mcp::Scope &scope, ReplySummary::Kind &kind)
{
    Result<Json> message = parseJson(text);
    if (!message)
        return refuse("INVALID_JSON", message.error().message.toStdString());
    if (!message->is_object())
        return refuseInvalid(
            {violation("dict_type", Json::array(), "Input should be a valid dictionary", *message)});

    const Json &typeValue = member(*message, "type");
    const std::string type =
        typeValue.is_string() || typeValue.is_null() ? stringOf(typeValue) : dumpJson(typeValue);
    kind = type == "step"    ? ReplySummary::Step
           : type == "reset" ? ReplySummary::Reset
           : type == "state" ? ReplySummary::State
                             : ReplySummary::Other;
    if (kind == ReplySummary::Other && type != "mcp" && type != "close")
        return refuse("UNKNOWN_TYPE", "Unknown message type: " + type);
    const Envelope envelope = kind == ReplySummary::Step || type == "mcp" ? Envelope::RequiredData
                              : kind == ReplySummary::Reset               ? Envelope::OptionalData
                                                                          : Envelope::NoData;
    if (Violations wrong = validate(envelopeSchema(envelope), *message); !wrong.empty())
        return refuseInvalid(std::move(wrong));

    Json data = hasMember(*message, "data") ? std::move((*message)["data"]) : Json::object();
    switch (kind) {
    case ReplySummary::Step:
        if (!scope.session->wasReset() && scope.pool && member(data, "type") != "list_tools"
            && scope.session->continuesLostEpisode(scope.pool->lostEpisodes()))
            return tl::unexpected(LostEpisodes::refusal());
        return scope.session->step(std::move(data)).map(observationReply);
    case ReplySummary::Reset:
        return scope.session->reset(std::move(data)).map(observationReply);
    case ReplySummary::State:
        return scope.session->state().map([](const std::string &state) { return rawReply("state", state); });
    case ReplySummary::Other:
        break;
    }
    if (type == "close")
        return MessageReply{{}, true};
    MessageReply reply = answerCall(mcp::readRequest(std::move(data)), scope);
    reply.text = rawReply("mcp", reply.text).text;
    kind = reply.summary.kind;
    return reply;
}

MessageReply answerJsonRpc(std::string_view text, const mcp::Scope &scope)
{
    const auto request = mcp::readRequest(parseJson(text));
    return request && request->isNotification() ? MessageReply() : answerCall(request, scope);
}

} // namespace

MessageReply answerMessage(Dialect dialect, std::string_view text, const mcp::Scope &scope)
{
    try {
        if (dialect == Dialect::JsonRpc)
            return answerJsonRpc(text, scope);
        ReplySummary::Kind kind = ReplySummary::Other;
        Answer<MessageReply> answer = answerOpenEnv(text, scope, kind);
        MessageReply reply = answer ? std::move(*answer) : refusalReply(dialect, answer.error());
        reply.summary.kind = kind;
        return reply;
    } catch (const std::exception &exception) {
        return lastWords(dialect, {"SESSION_ERROR", exception.what()});
    }
}

MessageReply refusalReply(Dialect dialect, const Refusal &refusal)
{
    return {refusalMessage(dialect, refusal), false, refusal.summary()};
}

MessageReply lastWords(Dialect dialect, const Refusal &refusal)
{
    return {refusalMessage(dialect, refusal), true, refusal.summary()};
}

std::string refusalMessage(Dialect dialect, const Refusal &refusal)
{
    if (dialect == Dialect::JsonRpc)
        return dumpJson(mcp::errorResponse({}, refusal));
    Json data{{"message", refusal.message}, {"code", refusal.code}};
    data.update(refusal.details);
    return rawReply("error", dumpJson(data)).text;
}

} // namespace es
