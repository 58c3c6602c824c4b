#pragma once

#include "modelwire.h"
#include "policysettings.h"

#include "core/client/backoff.h"
#include "core/client/httpclient.h"

namespace es {

/// State shared by all clients of one model: what its server accepts, and the tokens spent.
struct ModelAccount
{
    void warn(const QString &warning)
    {
        if (!warnings.contains(warning))
            warnings.append(warning);
    }

    PolicySettings settings;
    qint64 tokensSpent = 0;
    /// Empty until a server at an address has named its model.
    std::string model = {};
    bool takesFunctions = true;
    bool takesTemperature = true;
    bool takesSeed = true;
    bool wantsCompletionLimit = false;
    bool takesReasoning = true;
    /// The server has answered a request with functions, so a later error does not mean that it lacks them.
    bool hasTakenFunctions = false;
    /// Halved for as long as the server finds it too large.
    qint64 maxTokens = settings.maxTokens;
    QStringList warnings = {};
};

/// Sends a model one request at a time, with bounded retries. If the provider rejects a parameter, the
/// request is sent again without it.
class ModelClient : public QObject
{
    Q_OBJECT

public:
    /// Gives the system prompt, messages, functions and seed. It is called for each attempt.
    using Question = std::function<ModelQuestion(bool withFunctions)>;

    explicit ModelClient(std::shared_ptr<ModelAccount> account);

    void beginEpisode() { m_largestPrompt = {}; }
    /// Token counts that the server does not give are estimated. Errors never contain the API key.
    void ask(Question question, Callback<ModelAnswer> done);

signals:
    void noted(const QString &line);

private:
    void send();
    void findModel();
    void call(const QByteArray &method, const QString &route, const Json &body,
              std::function<void(const Json &)> take);
    void takeAnswer(const Json &sent, const Json &body);
    void accept(ModelAnswer answer, const Json &sent);
    bool hasOutgrownContext(qint64 tokens, qint64 bytes);
    void takeFailure(const Json &sent, const HttpAnswer &answer);
    bool adaptTo(const QString &complaint, const Json &sent);
    void retry(Error error, std::optional<std::chrono::milliseconds> requested = {});
    void finish(Result<ModelAnswer> answer);
    QString withoutKey(QString text) const;
    bool isAnthropic() const { return m_settings.kind() == PolicySettings::Kind::Anthropic; }

    const std::shared_ptr<ModelAccount> m_account;
    const PolicySettings &m_settings = m_account->settings;
    HttpClient m_http{{}, this};
    Question m_question;
    Callback<ModelAnswer> m_done;
    Backoff m_backoff{m_settings.maxRetries};
    /// The most tokens that the server has counted in a request of this episode, and that request's bytes.
    std::pair<qint64, qint64> m_largestPrompt;
};

} // namespace es
