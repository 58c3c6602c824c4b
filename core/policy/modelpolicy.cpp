#include "conversation.h"
#include "modelclient.h"
#include "policy.h"

#include "core/base/text.h"
#include "core/client/envclient.h"
#include "core/episode/webobservation.h"

#include <deque>

namespace es {

namespace {

/// A model is told why an answer cannot be used, and asked again. After this many for one step, the episode
/// is an error.
constexpr int mostUnusableAnswers = 3;

/// In one pass, so that a description may itself hold "{name}".
QString filledPrompt(const QString &prompt, const Arena &arena)
{
    QStringList parts = prompt.split("{description}");
    parts.replaceInStrings("{name}", arena.title);
    return parts.join(textOf(member(arena.description.metadata, "description"))).trimmed();
}

QString answerAsText(const ModelAnswer &answer)
{
    QStringList lines{answer.words};
    for (const FunctionCall &call : answer.calls)
        lines.append(compose("%1(%2)", call.name, plainText(call.arguments)));
    return lines.join('\n').trimmed();
}

class ModelPolicy : public Policy
{
public:
    ModelPolicy(std::shared_ptr<ModelAccount> account, std::shared_ptr<const Functions> functions,
                QString prompt)
        : m_isHosted(account->settings.isHosted()),
          m_client(std::move(account)),
          m_functions(std::move(functions)),
          m_prompt(std::move(prompt))
    {
        connect(&m_client, &ModelClient::noted, this, &Policy::logged);
    }

    void begin(std::uint64_t seed, const Json &result) override
    {
        constexpr qsizetype longestText = 40'000;
        m_seed = seed;
        m_conversation.emplace(*m_functions, result, longestText);
        m_planned.clear();
        m_wordsEndIt = false;
        clearNote();
    }

    void observe(const Json &action, const Json &result) override
    {
        const bool isOwn = !m_planned.empty() && m_planned.front() == action;
        m_conversation->addStep(action, isOwn ? textOf(member(note(), "words")) : QString(), result);
        m_conversation->dropOldPages();
        m_planned.erase(m_planned.begin(), isOwn ? m_planned.begin() + 1 : m_planned.end());
        // Tools seldom end an episode, and a page does so only at its goal.
        m_wordsEndIt = m_functions->areTools() || looksLikeWebPage(member(result, "observation"));
        clearNote();
    }

    void choose(const Json & /*result*/, const Callback<Choice> &done) override
    {
        if (!m_planned.empty())
            return done(std::make_optional<Json>(m_planned.front()));
        if (const Json &unusable = member(note(), "unusable"); unusable.size() >= mostUnusableAnswers) {
            return done(fail(ErrorCode::Failed, compose("The model gave %1 in a row. The last: %2",
                                                        counted(mostUnusableAnswers, "unusable answer"),
                                                        textOf(unusable.back()["reason"]))));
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
        const QString words = textOf(member(note(), "words"));
        reject((words + '\n' + m_functions->textOf(m_planned.front())).trimmed(), refusal.message);
        return true;
    }

private:
    /// Some servers drop the functions without saying so, and then the model has seen only this.
    QString instructions(bool withFunctions) const
    {
        return (withFunctions ? "Call a function. If you cannot: " : "") + m_functions->instructions();
    }

    ModelQuestion question(bool withFunctions) const
    {
        ModelQuestion asked{
            .system =
                (m_prompt + "\n\n" + (withFunctions && m_isHosted ? QString() : instructions(withFunctions)))
                    .trimmed(),
            .messages = withFunctions ? m_conversation->withCalls() : m_conversation->asText(),
            .functions = withFunctions ? m_functions.get() : nullptr,
            .seed = m_seed};
        for (const Json &unusable : member(note(), "unusable")) {
            const QString answer = textOf(unusable["answer"]);
            asked.messages.push_back(chatMessage("assistant", answer.isEmpty() ? "(nothing)" : answer));
            asked.messages.push_back(
                chatMessage("user", compose("That answer cannot be used. %1\n%2", textOf(unusable["reason"]),
                                            instructions(withFunctions))));
        }
        return asked;
    }

    void takeAnswer(const ModelAnswer &answer, const Callback<Choice> &done)
    {
        addTokens(*answer.inputTokens, *answer.outputTokens);
        setWords(answer.words);
        const Result<> planned = plan(answer);
        const bool isFinal = !planned && planned.error().code == ErrorCode::NotFound && m_wordsEndIt
                             && !answer.ranOutOfTokens && !answer.words.trimmed().isEmpty();
        if (isFinal)
            return done(std::nullopt);
        if (!planned)
            reject(answerAsText(answer),
                   planned.error().message
                       + (answer.ranOutOfTokens ? " It reached the limit of tokens." : ""));
        choose(nullptr, done);
    }

    Result<> plan(const ModelAnswer &answer)
    {
        const auto add = [this](const Json &action) { m_planned.push_back(action); };
        for (const FunctionCall &call : answer.calls) {
            if (Result<> added = m_functions->actionOf(call).map(add); !added)
                return added;
        }
        return answer.calls.empty() ? m_functions->actionInText(answer.words).map(add) : Result<>();
    }

    void reject(const QString &answer, const QString &reason)
    {
        m_planned.clear();
        setWords({});
        addUnusable(answer, reason);
    }

    const bool m_isHosted;
    ModelClient m_client;
    const std::shared_ptr<const Functions> m_functions;
    const QString m_prompt;
    std::optional<Conversation> m_conversation;
    /// One answer may call several functions, which are played in order.
    std::deque<Json> m_planned;
    std::uint64_t m_seed = 0;
    /// Whether an answer in words is now the model's way to stop.
    bool m_wordsEndIt = false;
};

} // namespace

Result<PreparedPolicy> prepareModelPolicy(const PolicyOrder &order)
{
    const PolicySettings &settings = order.settings;
    const Arena &arena = order.arena;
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
    const auto functions = std::make_shared<const Functions>(arena.description, arena.tools);
    if (functions->all().empty())
        return fail(ErrorCode::Unsupported, "The environment lists no tool that a model could call.");
    const auto account = std::make_shared<ModelAccount>(
        ModelAccount{.settings = settings,
                     .tokensSpent = order.tokensSpent,
                     .model = (isAddress ? settings.model : settings.argument()).toStdString(),
                     .takesFunctions = settings.offersFunctions});
    return PreparedPolicy{.create =
                              [account, functions, prompt = filledPrompt(settings.prompt, arena)] {
                                  return std::make_unique<ModelPolicy>(account, functions, prompt);
                              },
                          .modelName = [account] { return toQString(account->model); }};
}

} // namespace es
