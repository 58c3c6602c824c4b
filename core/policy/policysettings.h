#pragma once

#include "core/base/json.h"

#include <QUrl>

namespace es {

/// Which policy plays, and how. All but `key` and `folder` are parameters of an EvalConfig.
struct PolicySettings
{
    /// Plain is any policy that needs no special handling. The model kinds must come last.
    enum class Kind { Plain, Fixed, Recorded, Program, OpenAi, Anthropic, Address };

    static QString defaultPrompt();

    /// Nothing if `text` names no policy.
    std::optional<Kind> kind() const;
    /// What follows "fixed:" or "openai/", or the address.
    QString argument() const;
    bool isModel() const { return kind() >= Kind::OpenAi; }
    /// Validates what it can without the environment. Errors are ErrorCode::Usage.
    Result<> check() const;
    /// The policy's label in a list of runs.
    QString caption() const;

    /// The base URL of the model's API. This and the next three functions apply only to models.
    QUrl address() const;
    /// Whether the model is at a provider's own address, which always needs a key.
    bool isHosted() const;
    /// Reads the provider's usual environment variables. A custom address never gets a hosted provider's key.
    QString keyFromVariables() const;
    QString keychainEntry() const;

    /// The policy as --policy takes it.
    QString text = "random";
    /// The model to use at a custom address. If it is empty, the server is asked.
    QString model = {};
    QString baseUrl = {};
    QString prompt = defaultPrompt();
    double temperature = 0.0;
    /// The limit for one answer, including the model's reasoning.
    qint64 maxTokens = 16'384;
    qint64 maxRetries = 3;
    /// The timeout for one answer of a model or program. 0 waits forever.
    double timeoutSeconds = 120;
    /// The limit on input plus output tokens over a whole run. 0 for no limit.
    qint64 tokenBudget = 0;
    /// If false, the model is asked from the start to write JSON in its text.
    bool offersFunctions = true;
    /// Whether rewards are shown to a model and in rollouts.
    bool showsRewards = false;

    QString key = {};
    /// A program's working folder, and the base of a recording's path. Empty for our own working folder.
    QString folder = {};
};

} // namespace es
