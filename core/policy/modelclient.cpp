#include "modelclient.h"

#include "core/base/durations.h"
#include "core/base/text.h"
#include "core/client/replyshape.h"
#include "core/episode/fieldpath.h"

#include <QTimer>

namespace es {

namespace {

Json jsonInAnswer(const HttpAnswer &answer)
{
    return parseReply(std::string_view(answer.body.constData(), answer.body.size())).value_or(nullptr);
}

QString providerComplaint(const HttpAnswer &answer)
{
    const Json body = jsonInAnswer(answer);
    for (const Json *said : {&member(member(body, "error"), "message"), &member(body, "error"),
                             &member(body, "message"), &member(body, "detail")}) {
        if (!said->is_null())
            return plainText(*said).left(limits::kibibyte * 4).simplified();
    }
    return answer.body.trimmed().startsWith('<') ? "An HTML page."
                                                 : QString::fromUtf8(answer.body.left(4000)).simplified();
}

qint64 estimatedTokens(std::size_t bytes)
{
    constexpr std::size_t bytesInAToken = 4;
    return static_cast<qint64>(bytes / bytesInAToken) + 1;
}

} // namespace

ModelClient::ModelClient(std::shared_ptr<ModelAccount> account) : m_account(std::move(account)) {}

void ModelClient::ask(Question question, Callback<ModelAnswer> done)
{
    m_question = std::move(question);
    m_done = std::move(done);
    m_backoff.reset();
    send();
}

void ModelClient::send()
{
    constexpr std::uint64_t seedRange = 1ULL << 31U;
    const ModelAccount &account = *m_account;
    if (m_settings.tokenBudget > 0 && account.tokensSpent >= m_settings.tokenBudget) {
        return finish(fail(ErrorCode::Unsupported,
                           compose("The budget of %1 is spent: %2 were used.",
                                   counted(m_settings.tokenBudget, "token"), account.tokensSpent),
                           "Raise the budget to continue."));
    }
    if (account.model.empty())
        return findModel();

    ModelQuestion question = m_question(account.takesFunctions);
    question.model = account.model;
    question.maxTokens = account.maxTokens;
    question.returnsReasoning = account.takesReasoning;
    question.limitsCompletion = account.wantsCompletionLimit;
    if (account.takesTemperature)
        question.temperature = m_settings.temperature;
    question.seed =
        account.takesSeed && question.seed ? std::optional(*question.seed % seedRange) : std::nullopt;
    const Json body = isAnthropic() ? anthropicBody(question) : openAiBody(question);
    call("POST", isAnthropic() ? "/messages" : "/chat/completions", body,
         std::bind_front(&ModelClient::takeAnswer, this, body));
}

void ModelClient::findModel()
{
    call("GET", "/models", nullptr, [this](const Json &list) {
        QStringList names;
        for (const Json &model : member(list, "data"))
            names.append(textOf(member(model, "id")));
        names.removeAll(QString());
        if (names.size() != 1) {
            return finish(
                fail(ErrorCode::Usage,
                     compose("%1 offers %2, so one must be named. %3", m_settings.address().authority(),
                             counted(names.size(), "model"), shortened(names.join(", "), 400))
                         .trimmed(),
                     "Give its name: --model NAME, or Model in the studio."));
        }
        if (std::exchange(m_account->model, names.first().toStdString()).empty())
            emit noted(compose("The model is %1.", names.first()));
        send();
    });
}

void ModelClient::call(const QByteArray &method, const QString &route, const Json &body,
                       std::function<void(const Json &)> take)
{
    HttpCall call{method, m_settings.address(),
                  body.is_null() ? QByteArray() : QByteArray::fromStdString(dumpJson(body))};
    call.url.setPath(call.url.path() + route);
    if (isAnthropic())
        call.headers.emplace_back("anthropic-version", "2023-06-01");
    if (const QByteArray key = m_settings.key.toUtf8(); !key.isEmpty())
        call.headers.emplace_back(isAnthropic() ? "x-api-key" : "Authorization",
                                  isAnthropic() ? key : "Bearer " + key);
    m_http.send(call, fromSeconds(m_settings.timeoutSeconds),
                [this, body, take = std::move(take)](const Result<HttpAnswer> &answer) {
                    if (!answer)
                        retry(answer.error());
                    else if (answer->succeeded())
                        take(jsonInAnswer(*answer));
                    else
                        takeFailure(body, *answer);
                });
}

void ModelClient::takeAnswer(const Json &sent, const Json &body)
{
    std::optional<ModelAnswer> answer = isAnthropic() ? readAnthropicAnswer(body) : readOpenAiAnswer(body);
    if (!answer) {
        return retry(
            {ErrorCode::Unavailable,
             compose("%1 did not answer as a model does: %2", m_settings.address().authority(),
                     body.is_null() ? "it sent no JSON." : shortened(withoutKey(jsonText(body)), 200)),
             "Check the address, which usually ends in /v1."});
    }
    m_account->hasTakenFunctions = m_account->hasTakenFunctions || hasMember(sent, "tools");
    accept(std::move(*answer), sent);
}

void ModelClient::accept(ModelAnswer answer, const Json &sent)
{
    const std::size_t sentBytes = dumpJson(sent).size();
    const qint64 countedTokens = answer.inputTokens.value_or(0);
    answer.output = withoutKey(answer.output);
    answer.reasoning = withoutKey(answer.reasoning);
    if (!answer.inputTokens)
        answer.inputTokens = estimatedTokens(sentBytes);
    if (!answer.outputTokens) {
        std::size_t bytes = answer.output.toUtf8().size() + answer.reasoning.toUtf8().size();
        for (const FunctionCall &call : answer.calls)
            bytes += call.name.size() + dumpJson(call.arguments).size();
        answer.outputTokens = estimatedTokens(bytes);
    }
    m_account->tokensSpent += *answer.inputTokens + *answer.outputTokens;
    if (hasOutgrownContext(countedTokens, static_cast<qint64>(sentBytes))) {
        return finish(
            fail(ErrorCode::Failed,
                 compose("The episode has outgrown the model's context: its server reads only %1, and "
                         "drops the start.",
                         counted(m_largestPrompt.first, "token")),
                 "Give the server a larger context. For Ollama, set OLLAMA_CONTEXT_LENGTH."));
    }
    finish(std::move(answer));
}

// Ollama drops the oldest messages in silence. All that shows is that its count stops growing.
bool ModelClient::hasOutgrownContext(qint64 tokens, qint64 bytes)
{
    constexpr qint64 smallestContext = 512;
    const auto [mostTokens, bytesThen] = m_largestPrompt;
    if (tokens > mostTokens)
        m_largestPrompt = {tokens, bytes};
    return !m_settings.isHosted() && tokens >= smallestContext && tokens <= mostTokens
           && 4 * bytes > 5 * bytesThen;
}

void ModelClient::takeFailure(const Json &sent, const HttpAnswer &answer)
{
    const int status = answer.status;
    const QString complaint = withoutKey(providerComplaint(answer));
    const QString message =
        compose("%1 answered with status %2: %3", answer.url.authority(), status, shortened(complaint, 400));
    if (status == 401 || status == 402 || status == 403 || answer.body.contains("insufficient_quota"))
        return finish(fail(ErrorCode::PermissionDenied, message,
                           m_settings.key.isEmpty() ? "It needs a key, in API_KEY."
                                                    : "Check the key and its account."));
    // Groq answers a malformed call with an error, which is the model's doing.
    if (const Json body = jsonInAnswer(answer); valueAt(body, "/error/code") == "tool_use_failed")
        return accept({.output = textOf(valueAt(body, "/error/failed_generation")),
                       .flaw = "Its function call is malformed."},
                      sent);
    if (status != 429 && adaptTo(complaint, sent))
        return send();
    if (status == 404 || status == 405)
        return finish(fail(ErrorCode::NotFound, message, "Check the model's name and the address."));
    if (status == 408 || status == 409 || status == 429 || status >= 500)
        return retry({ErrorCode::Unavailable, message}, answer.retryAfter());
    finish(fail(ErrorCode::Failed, message));
}

// Each case takes something out of the request or lowers it, so this cannot go on for ever.
bool ModelClient::adaptTo(const QString &complaint, const Json &sent)
{
    static const QRegularExpression notTaken(
        "unsupported|not support|only supported|deprecated|unknown|unrecogni|not permitted|requires --|not "
        "allowed",
        QRegularExpression::CaseInsensitiveOption);
    const auto refuses = [&](const char *key, const char *word) {
        return hasMember(sent, key) && complaint.contains(notTaken)
               && complaint.contains(word, Qt::CaseInsensitive);
    };
    const auto change = [this](bool &setting, bool value, const QString &warning) {
        setting = value;
        if (!warning.isEmpty())
            m_account->warn(warning);
        return true;
    };
    if (refuses("max_tokens", "max_completion_tokens") && !isAnthropic())
        return change(m_account->wantsCompletionLimit, true, {});
    if (refuses("temperature", "temperature"))
        return change(m_account->takesTemperature, false,
                      "The provider rejects the temperature, so requests are sent without it.");
    if (refuses("seed", "seed"))
        return change(m_account->takesSeed, false, {});
    if ((refuses("tools", "tool") || refuses("tools", "function")) && !m_account->hasTakenFunctions)
        return change(m_account->takesFunctions, false,
                      "The provider rejects function calls, so the model is asked for JSON in its text.");
    const bool hasReasoning = std::ranges::any_of(member(sent, "messages"), [](const Json &message) {
        return std::ranges::any_of(reasoningMembers, std::bind_front(hasMember, std::cref(message)));
    });
    if (hasReasoning && complaint.contains("reasoning")
        && (complaint.contains(notTaken) || complaint.contains("remove")))
        return change(m_account->takesReasoning, false,
                      "The provider rejects earlier reasoning, so requests are sent without it.");

    static const QRegularExpression tooLarge(
        R"(max_(completion_|new_)?tokens.{0,80}(too large|>|exceed|less than|at most|range)|in the completion\))");
    constexpr qint64 fewestTokens = 512;
    const Json &limit = member(sent, hasMember(sent, "max_tokens") ? "max_tokens" : "max_completion_tokens");
    if (!complaint.contains(tooLarge) || !limit.is_number() || limit <= fewestTokens)
        return false;
    m_account->maxTokens = std::min(m_account->maxTokens, limit.get<qint64>() / 2);
    m_account->warn(compose("The model refuses a limit of %1 for an answer, so it gets a lower one.",
                            counted(m_settings.maxTokens, "token")));
    return true;
}

void ModelClient::retry(Error error, std::optional<std::chrono::milliseconds> requested)
{
    constexpr std::chrono::milliseconds longestWait = std::chrono::minutes(1);
    const auto wait = error.origin == Error::Origin::Permanent ? std::nullopt : m_backoff.next(requested);
    if (!wait) {
        error.message = "The model failed. " + error.message;
        if (m_backoff.retries() > 0)
            error.message += compose(" It was asked %1 times.", m_backoff.retries() + 1);
        return finish(Failure(error));
    }
    emit noted(compose("%1 Trying again in %2 s.", error.message, toSeconds(std::min(*wait, longestWait))));
    QTimer::singleShot(std::min(*wait, longestWait), this, &ModelClient::send);
}

void ModelClient::finish(Result<ModelAnswer> answer)
{
    std::exchange(m_done, {})(std::move(answer));
}

QString ModelClient::withoutKey(QString text) const
{
    // A placeholder such as "none", which local servers get, is no secret and may be a word of the answer.
    constexpr qsizetype shortestSecret = 12;
    return m_settings.key.size() < shortestSecret ? text : text.replace(m_settings.key, "••••");
}

} // namespace es
