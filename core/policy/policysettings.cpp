#include "policysettings.h"

#include "core/base/text.h"

#include <QRegularExpression>

namespace es {

namespace {

using PolicyKind = PolicySettings::Kind;

constexpr std::array<std::pair<const char *, PolicyKind>, 10> policyNames{
    {{"random", PolicyKind::Random},
     {"scripted", PolicyKind::Scripted},
     {"optimal", PolicyKind::Optimal},
     {"fixed:", PolicyKind::Fixed},
     {"recorded:", PolicyKind::Recorded},
     {"program:", PolicyKind::Program},
     {"openai/", PolicyKind::OpenAi},
     {"anthropic/", PolicyKind::Anthropic},
     {"http://", PolicyKind::Address},
     {"https://", PolicyKind::Address}}};

Failure unknownPolicy(const QString &text)
{
    static const QRegularExpression mark("[:/].*");
    QStringList names;
    for (const auto &[name, kind] : policyNames)
        names.append(QString(name).remove(mark));
    const qsizetype meant = names.indexOf(closestWord(QString(text).remove(mark), names));
    return fail(ErrorCode::Usage, compose("There is no policy \"%1\".", shortened(text, 80)),
                (meant < 0 ? QString() : compose("Did you mean %1? ", policyNames.at(meant).first))
                    + "A policy is random, optimal, fixed:JSON, recorded:FILE, program:COMMAND, openai/NAME, "
                      "anthropic/NAME, or the address of an OpenAI-compatible server.");
}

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
           "Each message gives you its latest observation and reward. Answer with exactly one action, and "
           "earn as much reward as you can. You may first say in a sentence why.";
}

std::optional<PolicyKind> PolicySettings::kind() const
{
    for (const auto &[name, kind] : policyNames) {
        const bool takesArgument = !QChar(QLatin1String(name).back()).isLetter();
        if (takesArgument ? text.startsWith(name, Qt::CaseInsensitive)
                          : text.compare(name, Qt::CaseInsensitive) == 0)
            return kind;
    }
    return std::nullopt;
}

QString PolicySettings::argument() const
{
    return kind() == Kind::Address ? text.trimmed() : text.section(isModel() ? '/' : ':', 1).trimmed();
}

Result<> PolicySettings::check() const
{
    if (!kind())
        return unknownPolicy(text);
    if (kind() == Kind::Fixed) {
        if (const Result<Json> action = parseJson(argument()); !action || !action->is_object())
            return fail(ErrorCode::Usage,
                        "A fixed action is a JSON object. " + (action ? QString() : action.error().message),
                        R"(Write it like fixed:{"action": "DOWN"}, in single quotes for a shell.)");
    }
    if (argument().isEmpty() && (kind() == Kind::Recorded || kind() == Kind::Program || isModel())) {
        return fail(ErrorCode::Usage, compose("The policy needs %1.", isModel() ? "a model's name"
                                                                      : kind() == Kind::Program ? "a command"
                                                                                                : "a file"));
    }
    return isModel() ? checkModelAddress(address()) : Result<>();
}

QString PolicySettings::caption() const
{
    if (kind() == Kind::Address)
        return model.isEmpty() ? address().authority() : model;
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
