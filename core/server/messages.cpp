#include "messages.h"

#include "publishedschemas.h"

namespace es {
namespace {

MessageReply enveloped(std::string_view type, const auto &writeData)
{
    JsonWriter out;
    out.beginMap();
    out.key("type");
    out.string(type);
    out.key("data");
    writeData(out);
    out.endMap();
    return {out.take()};
}

MessageReply observationReply(const StepResult &result)
{
    return enveloped("observation",
                     [&](JsonWriter &out) { result.write(out, StepResult::EmptyMetadata::Omit); });
}

MessageReply rawReply(std::string_view type, std::string_view data)
{
    return enveloped(type, [&](JsonWriter &out) { out.raw(data); });
}

Answer<MessageReply> answerOpenEnv(std::string_view text, const mcp::Scope &scope)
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
    const bool needsData = type == "step" || type == "mcp";
    const bool takesNoData = type == "state" || type == "close";
    if (!needsData && !takesNoData && type != "reset")
        return refuse("UNKNOWN_TYPE", "Unknown message type: " + type);
    const Envelope envelope = needsData     ? Envelope::RequiredData
                              : takesNoData ? Envelope::NoData
                                            : Envelope::OptionalData;
    if (Violations wrong = validate(envelopeSchema(envelope), *message); !wrong.empty())
        return refuseInvalid(std::move(wrong));

    Json data = hasMember(*message, "data") ? std::move((*message)["data"]) : Json::object();
    if (type == "step")
        return scope.session->step(std::move(data)).map(observationReply);
    if (type == "reset")
        return scope.session->reset(std::move(data)).map(observationReply);
    if (type == "state")
        return scope.session->state().map([](const std::string &state) { return rawReply("state", state); });
    if (type == "close")
        return MessageReply{{}, true};
    const auto request = mcp::readRequest(std::move(data));
    return rawReply("mcp", dumpJson(request ? mcp::answer(*request, scope) : request.error()));
}

MessageReply answerJsonRpc(std::string_view text, const mcp::Scope &scope)
{
    const auto request = mcp::readRequest(parseJson(text));
    if (request && request->isNotification())
        return {};
    return {dumpJson(request ? mcp::answer(*request, scope) : request.error())};
}

} // namespace

MessageReply answerMessage(Dialect dialect, std::string_view text, const mcp::Scope &scope)
{
    try {
        if (dialect == Dialect::JsonRpc)
            return answerJsonRpc(text, scope);
        Answer<MessageReply> reply = answerOpenEnv(text, scope);
        return reply ? std::move(*reply) : MessageReply{refusalMessage(dialect, reply.error())};
    } catch (const std::exception &exception) {
        return {refusalMessage(dialect, {"SESSION_ERROR", exception.what()}), true};
    }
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
