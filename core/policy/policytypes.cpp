#include "policytypes.h"

#include "core/base/text.h"

#include <QRegularExpression>

namespace es {

#define ES_POLICY(function, ...) Result<PreparedPolicy> function(const PolicyRequest &request);
#include "policies.def"
#undef ES_POLICY

const std::vector<PolicyType> &policyTypes()
{
    using enum PolicySettings::Kind;
    static const std::vector<PolicyType> types{
#define ES_POLICY(function, ...) {.prepare = (function), __VA_ARGS__},
#include "policies.def"
#undef ES_POLICY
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
