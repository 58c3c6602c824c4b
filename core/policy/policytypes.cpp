#include "policytypes.h"

#include "core/base/text.h"
#include "modelpolicy.h"
#include "programpolicy.h"
#include "simplepolicies.h"

#include <QRegularExpression>

namespace es {

const std::vector<PolicyType> &policyTypes()
{
    using enum PolicySettings::Kind;
    static const std::vector<PolicyType> types{
        {"random", prepareRandomPolicy, "Random", "Draws from the schema, or from the legal actions."},
        {"scripted", prepareScriptedPolicy},
        {"optimal", prepareOptimalPolicy, "Optimal", "The best play on a grid level."},
        {"fixed:", prepareFixedPolicy, "Fixed action", "The same action on every step.", "JSON",
         R"({"action": "DOWN"})", Fixed},
        {"recorded:", prepareRecordedPolicy, "Recording", "Its actions, in order.", "FILE",
         "An episode's file", Recorded},
        {"program:", prepareProgramPolicy, "Program",
         "A command that reads a JSON line for each turn, and writes an action. It runs in the project's "
         "folder.",
         "COMMAND", "python3 policy.py", Program},
        {"openai/", prepareModelPolicy, "OpenAI model", {}, "NAME", "The model's name", OpenAi},
        {"anthropic/", prepareModelPolicy, "Anthropic model", {}, "NAME", "The model's name", Anthropic},
        {"http://",
         prepareModelPolicy,
         "Model at an address",
         "llama.cpp, vLLM, Ollama, or any other OpenAI-compatible server.",
         {},
         "http://localhost:11434/v1",
         Address},
        {.name = "https://", .prepare = prepareModelPolicy, .kind = Address},
    };
    return types;
}

const PolicyType *policyTypeOf(const QString &text)
{
    const auto found = std::ranges::find_if(policyTypes(), [&](const PolicyType &type) {
        return type.takesArgument() ? text.startsWith(type.name, Qt::CaseInsensitive)
                                    : text.compare(type.name, Qt::CaseInsensitive) == 0;
    });
    return found == policyTypes().end() ? nullptr : &*found;
}

Failure unknownPolicy(const QString &text)
{
    static const QRegularExpression mark("[:/].*");
    QStringList words;
    QStringList usages;
    for (const PolicyType &type : policyTypes()) {
        words.append(QString(type.name).remove(mark));
        if (!type.title.isEmpty() && !type.prefix().isEmpty())
            usages.append(type.name + type.argument);
    }
    const qsizetype meant = words.indexOf(closestWord(QString(text).remove(mark), words));
    return fail(
        ErrorCode::Usage, compose("There is no policy \"%1\".", shortened(text, 80)),
        (meant < 0 ? QString() : compose("Did you mean %1? ", policyTypes().at(meant).name))
            + compose("A policy is %1, or the address of an OpenAI-compatible server.", usages.join(", ")));
}

} // namespace es
