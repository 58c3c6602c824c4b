#include "policy.h"

#include "policytypes.h"

#include "core/base/text.h"

namespace es {

void Policy::setOutput(const QString &output)
{
    setInNote("words", output.trimmed().isEmpty() ? Json() : Json(output.trimmed().toStdString()));
}

void Policy::setInNote(const char *name, const Json &value)
{
    if (!value.is_null())
        m_note[name] = value;
    else if (m_note.is_object())
        m_note.erase(name);
}

void Policy::addInvalid(const QString &answer, const QString &reason)
{
    constexpr qsizetype longestAnswer = 8000;
    m_note["unusable"].push_back(
        {{"answer", shortened(answer, longestAnswer).toStdString()}, {"reason", reason.toStdString()}});
}

void Policy::addTokens(qint64 input, qint64 output)
{
    Json &tokens = m_note["tokens"];
    const auto before = [&](const char *name) { return tokens.is_null() ? 0 : tokens[name].get<qint64>(); };
    tokens = {{"input", before("input") + input}, {"output", before("output") + output}};
}

QString noteText(const Json &note)
{
    QStringList parts{textOf(member(note, "words"))};
    if (const QString reasoning = textOf(member(note, "reasoning")); !reasoning.isEmpty())
        parts.append("Reasoning: " + reasoning);
    for (const Json &invalid : member(note, "unusable"))
        parts.append(compose("Invalid answer: “%1” %2", textOf(member(invalid, "answer")),
                             textOf(member(invalid, "reason"))));
    return parts.join("\n\n").trimmed();
}

bool endsRun(const Error &error)
{
    return error.code == ErrorCode::Usage || error.code == ErrorCode::PermissionDenied
           || error.code == ErrorCode::NotFound || error.code == ErrorCode::Unsupported;
}

Result<PreparedPolicy> preparePolicy(const PolicySettings &settings, const EnvSpec &envSpec,
                                     qint64 tokensSpent)
{
    return settings.check().and_then(
        [&] { return policyTypeOf(settings.text)->prepare({settings, envSpec, tokensSpent}); });
}

} // namespace es
