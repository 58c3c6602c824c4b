#pragma once

#include "core/base/json.h"

#include <QUrl>

namespace es {

/// Which policy plays, and how. All but `key` and `folder` are parameters of an EvalConfig.
struct PolicySettings
{
    /// Plain is any that needs no treatment of its own. The models come last.
    enum class Kind { Plain, Fixed, Recorded, Program, OpenAi, Anthropic, Address };

    static QString defaultPrompt();

    /// Nothing if `text` names no policy.
    std::optional<Kind> kind() const;
    /// What follows "fixed:" or "openai/", or the address.
    QString argument() const;
    bool isModel() const { return kind() >= Kind::OpenAi; }
    /// Finds what can be found without the environment. Errors are ErrorCode::Usage.
    Result<> check() const;
    /// For a list of runs.
    QString caption() const;

    /// These four are for a model. Routes go below this address.
    QUrl address() const;
    /// At a provider's own address, which always needs a key.
    bool isHosted() const;
    /// From the provider's usual variables. An address gets no hosted provider's key.
    QString keyFromVariables() const;
    QString keychainEntry() const;

    /// As --policy takes it.
    QString text = "random";
    /// For an address. Left empty, the server is asked.
    QString model = {};
    QString baseUrl = {};
    QString prompt = defaultPrompt();
    double temperature = 0.0;
    /// A model's reasoning counts too.
    qint64 maxTokens = 16'384;
    qint64 maxRetries = 3;
    /// For one answer of a model or program. 0 waits for ever.
    double timeoutSeconds = 120;
    /// Read and written together, over a whole run. 0 for no limit.
    qint64 tokenBudget = 0;
    /// Otherwise the model is asked for JSON in its text from the start.
    bool offersFunctions = true;
    /// To a model, and in rollouts.
    bool showsRewards = false;

    QString key = {};
    /// Where a program runs, and a recording's path begins. Empty for our own working folder.
    QString folder = {};
};

} // namespace es
