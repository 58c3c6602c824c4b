#include "policysettings.h"

#include "policytypes.h"

#include "core/base/text.h"

#include <QRegularExpression>

namespace es {

namespace {

Result<> checkModelAddress(const QUrl &url)
{
    if (!url.isValid() || url.host().isEmpty() || (url.scheme() != "http" && url.scheme() != "https"))
        return fail(ErrorCode::Usage, "The model's address is not an http or https URL.",
                    "Write it like http://localhost:11434/v1.");
    if (!url.userInfo().isEmpty())
        return fail(ErrorCode::Usage,
                    "The model's address holds a password, which would be stored with the run.",
                    "Give it as the key, in API_KEY.");
    return {};
}

} // namespace

QString PolicySettings::defaultPrompt()
{
    return "You are the agent in an environment named {name}. {description}\n"
           "Each message gives you its latest observation. Answer with exactly one action, and "
           "earn as much reward as you can. You may first say in a sentence why.";
}

std::optional<PolicySettings::Kind> PolicySettings::kind() const
{
    const PolicyType *type = policyTypeOf(text);
    return type ? std::optional(type->kind) : std::nullopt;
}

QString PolicySettings::argument() const
{
    const PolicyType *type = policyTypeOf(text);
    return type ? text.mid(type->prefix().size()).trimmed() : QString();
}

Result<> PolicySettings::check() const
{
    const PolicyType *type = policyTypeOf(text);
    if (!type)
        return unknownPolicy(text);
    if (kind() == Kind::Fixed) {
        if (const Result<Json> action = parseJson(argument()); !action || !action->is_object())
            return fail(ErrorCode::Usage,
                        "A fixed action is a JSON object. " + (action ? QString() : action.error().message),
                        R"(Write it like fixed:{"action": "DOWN"}, in single quotes for a shell.)");
    }
    if (type->takesArgument() && argument().isEmpty())
        return fail(ErrorCode::Usage, compose("The policy needs a %1.", type->argument.toLower()),
                    compose("Write it as %1%2.", type->name, type->argument));
    return isModel() ? checkModelAddress(address()) : Result<>();
}

QString PolicySettings::caption() const
{
    if (kind() == Kind::Address)
        return model.isEmpty() ? address().authority() : model;
    if (const PolicyType *type = policyTypeOf(text); type && type->takesArgument() && argument().isEmpty())
        return type->title;
    return kind() == Kind::Recorded ? "recorded:" + argument().section('/', -1) : text.simplified();
}

QUrl PolicySettings::address() const
{
    static const QRegularExpression route("(/chat/completions|/messages)?/*\\z");
    const bool isAnthropic = kind() == Kind::Anthropic;
    QString named = kind() == Kind::Address ? argument() : baseUrl.trimmed();
    if (named.isEmpty())
        named = qEnvironmentVariable(isAnthropic ? "ANTHROPIC_BASE_URL" : "OPENAI_BASE_URL").trimmed();
    if (named.isEmpty())
        named = isAnthropic ? "https://api.anthropic.com" : "https://api.openai.com";
    QUrl url(named);
    const QString path = url.path().remove(route);
    // Anthropic's own clients take the address without its version.
    url.setPath(path.isEmpty() || (isAnthropic && !path.endsWith("/v1")) ? path + "/v1" : path);
    return url;
}

bool PolicySettings::isHosted() const
{
    const QString host = address().host();
    return host == "api.openai.com" || host == "api.anthropic.com";
}

QString PolicySettings::keyFromVariables() const
{
    const QString own =
        kind() == Kind::Address
            ? QString()
            : qEnvironmentVariable(kind() == Kind::OpenAi ? "OPENAI_API_KEY" : "ANTHROPIC_API_KEY");
    return (own.trimmed().isEmpty() ? qEnvironmentVariable("API_KEY") : own).trimmed();
}

QString PolicySettings::keychainEntry() const
{
    if (kind() == Kind::Address)
        return "model-key/" + address().toString(QUrl::RemovePath | QUrl::RemoveQuery | QUrl::RemoveUserInfo);
    return kind() == Kind::OpenAi ? "model-key/openai" : "model-key/anthropic";
}

} // namespace es
