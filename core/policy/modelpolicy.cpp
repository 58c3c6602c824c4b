#include "modelclient.h"
#include "modelcontext.h"

#include "core/base/text.h"
#include "core/episode/profile.h"

#include <deque>

namespace es {

namespace {

/// A model is told why an answer cannot be used, and asked again. After this many for one step, the episode
/// is an error.
constexpr int mostInvalidAnswers = 3;

QString answerAsText(const ModelAnswer &answer)
{
    QStringList lines{answer.output};
    for (const FunctionCall &call : answer.calls)
        lines.append(compose("%1(%2)", call.name, plainText(call.arguments)));
    return lines.join('\n').trimmed();
}

class ModelPolicy : public Policy
{
public:
    ModelPolicy(const std::shared_ptr<ModelAccount> &account, std::shared_ptr<const ModelContext> context)
        : m_account(account), m_client(account), m_context(std::move(context))
    {
        connect(&m_client, &ModelClient::noted, this, &Policy::logged);
    }

    void begin(const Rollout &rollout, const Json &result) override
    {
        m_seed = rollout.samplingSeed();
        m_conversation.emplace(m_functions, m_context->view, result, true);
        m_client.beginEpisode();
        m_planned.clear();
        m_notedSystem.reset();
        m_notedCut = 0;
        m_textEndsEpisode = false;
        clearNote();
    }

    void observe(const Json &action, const Json &result) override
    {
        const bool isOwn = !m_planned.empty() && m_planned.front().action == action;
        m_conversation->addStep(action, isOwn ? m_planned.front().said : Conversation::Said(), result);
        m_conversation->dropOldPages();
        m_planned.erase(m_planned.begin(), isOwn ? m_planned.begin() + 1 : m_planned.end());
        // Tools seldom end an episode, and a page does so only at its goal.
        m_textEndsEpisode = m_functions.areTools() || looksLikeWebPage(member(result, "observation"));
        clearNote();
    }

    void choose(const Json & /*result*/, const Callback<Choice> &done) override
    {
        if (!m_planned.empty()) {
            setInNote("same_answer", m_planned.front().said.continuesAnswer ? Json(true) : Json());
            return done(std::make_optional<Json>(m_planned.front().action));
        }
        if (const Json &invalid = member(note(), "unusable"); invalid.size() >= mostInvalidAnswers) {
            return done(fail(ErrorCode::Failed, compose("The model gave %1 in a row. The last: %2",
                                                        counted(mostInvalidAnswers, "invalid answer"),
                                                        textOf(invalid.back()["reason"]))));
        }
        m_client.ask(std::bind_front(&ModelPolicy::question, this),
                     [this, done](const Result<ModelAnswer> &answer) {
                         if (answer)
                             takeAnswer(*answer, done);
                         else
                             done(Failure(answer.error()));
                     });
    }

    bool takeRefusal(const Error &refusal) override
    {
        if (refusal.origin != Error::Origin::Other)
            return false;
        const QString output = textOf(member(note(), "words"));
        reject((output + '\n' + m_functions.textOf(m_planned.front().action)).trimmed(), refusal.message);
        return true;
    }

private:
    struct Planned
    {
        Json action;
        Conversation::Said said;
    };

    ModelQuestion question(bool withFunctions)
    {
        ModelQuestion asked{
            .system = m_context->system(withFunctions),
            .messages = m_context->messages(*m_conversation, member(note(), "unusable"), withFunctions),
            .functions = withFunctions ? &m_functions : nullptr,
            .seed = m_seed};
        noteWhatIsSent(asked);
        return asked;
    }

    void noteWhatIsSent(const ModelQuestion &asked)
    {
        if (std::exchange(m_notedSystem, asked.system) != asked.system) {
            setInNote("system", asked.system.toStdString());
            setInNote("briefing", m_context->briefing());
        }
        setInNote("request", requestMark(asked));
        setInNote("as_text", asked.functions ? Json() : Json(true));
        const qint64 cut = m_conversation->cutCharacters();
        if (const qint64 more = cut - std::exchange(m_notedCut, cut); more > 0) {
            setInNote("cut_characters", more);
            m_account->warn(compose("Texts of over %1 were sent to the model without their middle.",
                                    counted(Conversation::longestText, "character")));
        }
    }

    void takeAnswer(const ModelAnswer &answer, const Callback<Choice> &done)
    {
        addTokens(*answer.inputTokens, *answer.outputTokens);
        setOutput(answer.output);
        setInNote("reasoning", answer.reasoning.isEmpty() ? Json() : Json(answer.reasoning.toStdString()));
        const Result<> planned =
            answer.flaw.isEmpty() ? plan(answer) : fail(ErrorCode::InvalidInput, answer.flaw);
        // A server with the wrong parser for its model gives a call as plain text.
        static const QRegularExpression unparsedCall(
            R"(<\|?(tool_call|function[=_]|invoke\b|python_tag)|\[TOOL_CALLS\]|to=functions\.)");
        const bool isFinal = !planned && planned.error().code == ErrorCode::NotFound && m_textEndsEpisode
                             && !answer.output.trimmed().isEmpty() && !answer.output.contains(unparsedCall);
        if (isFinal)
            return done(std::nullopt);
        if (!planned)
            reject(answerAsText(answer), planned.error().message);
        choose(nullptr, done);
    }

    Result<> plan(const ModelAnswer &answer)
    {
        const auto add = [&](const Json &ofCall, const Json &action) {
            m_planned.push_back({action, m_planned.empty() ? Conversation::Said{answer.output.trimmed(),
                                                                                answer.returned, ofCall}
                                                           : Conversation::Said{{}, {}, ofCall, true}});
        };
        for (const FunctionCall &call : answer.calls)
            ES_RETURN_IF_FAILED(m_functions.actionOf(call).map(std::bind_front(add, call.returned)));
        return answer.calls.empty()
                   ? m_functions.actionInText(answer.output).map(std::bind_front(add, Json()))
                   : Result<>();
    }

    void reject(const QString &answer, const QString &reason)
    {
        m_planned.clear();
        setOutput({});
        addInvalid(answer, reason);
    }

    const std::shared_ptr<ModelAccount> m_account;
    ModelClient m_client;
    const std::shared_ptr<const ModelContext> m_context;
    const Functions &m_functions = m_context->functions;
    std::optional<Conversation> m_conversation;
    /// One answer may call several functions, which are played in order.
    std::deque<Planned> m_planned;
    std::optional<QString> m_notedSystem;
    qint64 m_notedCut = 0;
    std::uint64_t m_seed = 0;
    /// Whether an answer without an action now means that the model has finished.
    bool m_textEndsEpisode = false;
};

} // namespace

Result<PreparedPolicy> prepareModelPolicy(const PolicyRequest &request)
{
    const PolicySettings &settings = request.settings;
    const EnvSpec &envSpec = request.envSpec;
    static const QRegularExpression unfitForHeader("[^\\x20-\\x7e]");
    const QString host = settings.address().host();
    const bool isAddress = settings.kind() == PolicySettings::Kind::Address;
    if (settings.key.isEmpty() && settings.isHosted()) {
        return fail(ErrorCode::Usage, compose("There is no key for %1.", host),
                    compose("Set %1, or enter the key in the studio.",
                            isAddress ? "API_KEY" : host.section('.', 1, 1).toUpper() + "_API_KEY"));
    }
    if (settings.key.contains(unfitForHeader))
        return fail(ErrorCode::Usage,
                    "The model's key has a line break or another character that no key has.");
    const auto context = std::make_shared<const ModelContext>(settings, envSpec);
    if (context->functions.all().empty())
        return fail(ErrorCode::Unsupported, "The environment lists no tool that a model could call.");
    const auto account = std::make_shared<ModelAccount>(
        ModelAccount{.settings = settings,
                     .tokensSpent = request.tokensSpent,
                     .model = (isAddress ? settings.model : settings.argument()).toStdString(),
                     .takesFunctions = settings.offersFunctions});
    return PreparedPolicy{
        .create = [account, context] { return std::make_unique<ModelPolicy>(account, context); },
        .modelName = [account] { return toQString(account->model); },
        .warningsSoFar = [account] { return account->warnings; }};
}

QString previewFor(const PolicySettings &settings, const EnvSpec &envSpec, const Json &result)
{
    const ModelContext context(settings, envSpec);
    const Conversation conversation(context.functions, context.view, result, true);
    QStringList parts{"System prompt:\n" + context.system(settings.offersFunctions)};
    for (const Functions::Function &function : context.functions.all()) {
        if (settings.offersFunctions)
            parts << compose("Function %1:\n%2\n%3", function.name, function.description,
                             jsonText(function.parameters));
    }
    parts << "First message:\n" + textOf(conversation.withCalls().front()["content"]);
    return parts.join("\n\n");
}

} // namespace es
