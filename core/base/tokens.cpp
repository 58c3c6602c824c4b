#include "tokens.h"

#include "json.h"
#include "text.h"

#include <QRegularExpression>
#include <QUrl>

namespace es {
namespace {

struct TokenShape
{
    const char *kind;
    const char *pattern;
};

// Only shapes with a prefix of their own. Guessing from randomness would stop every push that has a checksum
// in it. Words such as "task" and "disk" end in the prefix "sk", and "ASIA" is a word itself.
constexpr std::array<TokenShape, 12> tokenShapes{{
    {"a Hugging Face token", R"((?:hf_(?:oauth_)?|api_org_)[A-Za-z0-9]{30,})"},
    {"an Anthropic key", R"(sk-ant-[\w-]{30,})"},
    {"an API key",
     R"((?<![TtMm]a|[DdRr]i|[Dd]e|la|[^A-Za-z]a)sk-(?:(?:proj|svcacct|admin|or-v1)-[\w-]{30,}|[A-Za-z0-9]{32,}))"},
    {"an API key", R"((?:gsk_|xai-|r8_|pplx-|[sr]k_live_)[A-Za-z0-9]{24,})"},
    {"an API key", R"((?:nvapi-|wandb_v1_)[\w-]{40,})"},
    {"a GitHub token", R"(gh[pousr]_[A-Za-z0-9]{36,}|github_pat_\w{50,})"},
    {"a GitLab token", R"(glpat-[\w-]{20,})"},
    {"an AWS key", R"((?<![A-Z0-9+]{4})(?:AKIA|ASIA)[A-Z0-9]{16}(?![\w+/]))"},
    {"a Google key", R"((?<![\w+/-]{60})AIza[\w-]{35}(?![\w+/-]{60}))"},
    {"a Slack token", R"(xox[baprs]-\d[A-Za-z0-9-]{20,})"},
    {"a package registry's token", R"(pypi-AgE[\w-]{50,}|npm_[A-Za-z0-9]{36}|dckr_pat_[\w-]{20,})"},
    {"a private key",
     R"(-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----(?:[\s"',]|\\[nr])+(?:Proc-Type|[A-Za-z0-9+/]{40}))"},
}};

QRegularExpression anyShapeAfter(const QString &edge)
{
    QStringList groups;
    for (const TokenShape &shape : tokenShapes)
        groups.append(compose("(%1)", shape.pattern));
    return QRegularExpression(edge + "(?:" + groups.join('|') + ')');
}

/// Captures the user, the password and the host. Digits that end before the @ are a port.
const QRegularExpression &urlWithPassword()
{
    static const QRegularExpression pattern(
        R"(://([^\s:/"'`\\]{0,100}):(?!\d+[?#,;)\]])([^\s/"'`\\]{1,300})@(?!sha256:)([\w.-]+|\[[\d:a-f]+\]))");
    return pattern;
}

/// Captures a password that is a parameter of a database's address. The key of Azure's emulator is public.
const QRegularExpression &connectionWithPassword()
{
    static const QRegularExpression pattern(
        R"(\b(?|(?:jdbc:|(?:postgres|mysql|mariadb|mssql|mongodb|redis|clickhouse|snowflake)[\w+]{0,20}://)"
        R"(|(?:Server|Data Source|AccountName|Endpoint)=(?!devstoreaccount))[^\n"'`]{0,300}?[?&;])"
        R"((?:password|pwd|AccountKey|SharedAccessKey)=([^&;\s"'`\\]{1,300}))"
        R"(|host=[\w.-]+(?: \w+=[\w.-]+){0,9} password='?([^\s"'`\\]{1,300})))",
        QRegularExpression::CaseInsensitiveOption);
    return pattern;
}

bool isPlaceholder(const QString &value)
{
    static const QRegularExpression pattern(
        R"(\A(?:\$[A-Z_]+\d*|\$[a-z_]+|.*\$?\{.*\}.*|\$\(.*\)|<.*>|\[.*\]|%s|%\(\w+\)s|%\w+%|[*.•…x]+)"
        R"(|(?:(?:my|your|the|some|an?|db|database|user|admin|root|proxy|api|access|auth|hf|sk|openai|personal)"
        R"(|pass|word|passwd|phrase|pwd?|secret|token|key|name|here|goes|change|replace|me|this|insert|enter)"
        R"(|example|sample|dummy|test|fake|foo|bar|placeholder|redacted|not?|needed|required|none|empty|x{3,}+))"
        R"([-_. ]?){1,6}(?:1|123|1234)?)\z)",
        QRegularExpression::CaseInsensitiveOption);
    return value.contains(pattern);
}

/// A simple password counts only at a host that others could reach.
bool isRealPassword(const QString &password, const QString &host)
{
    static const QRegularExpression unreachable(
        R"(\A(?:[\w-]+|127\.[\d.]+|0\.0\.0\.0|\[::1\]|host\.docker\.internal)"
        R"(|(?:.*\.)?(?:example(?:\.\w+)?|localhost|test|invalid))\z)",
        QRegularExpression::CaseInsensitiveOption);
    return host.contains(unreachable) ? isDistinctive(password) : !isPlaceholder(password);
}

} // namespace

void forEachToken(const QString &text, TokenEdges edges,
                  const std::function<void(qsizetype, const QString &)> &found)
{
    // A word also begins after the escape of a line end, a byte or a colour, and after the opcode of a string
    // in a pickle that is text.
    static const QRegularExpression atWords =
        anyShapeAfter(R"((?:(?<![A-Za-z0-9+])|(?<=\\n|%[0-9A-F]{2}|[\[;]\dm|[\[;]\d\dm|\AV|\nV|\n[as]V)))");
    static const QRegularExpression anywhere = anyShapeAfter({});
    static const QRegularExpression sample("x{8}|0{16}|example|your[-_]?(?:api|key|token)",
                                           QRegularExpression::CaseInsensitiveOption);
    for (const QRegularExpressionMatch &match :
         (edges == TokenEdges::OfWords ? atWords : anywhere).globalMatch(text)) {
        if (!match.captured().contains(sample))
            found(match.capturedStart(), tokenShapes[match.lastCapturedIndex() - 1].kind);
    }
    for (const QRegularExpressionMatch &match : urlWithPassword().globalMatch(text)) {
        if (isRealPassword(match.captured(2), match.captured(3)) && !match.captured(2).contains(sample))
            found(match.capturedStart(), "a URL with a password");
    }
    for (const QRegularExpressionMatch &match : connectionWithPassword().globalMatch(text)) {
        if (isDistinctive(match.captured(1)) && !match.captured(1).contains(sample))
            found(match.capturedStart(), "a connection string with a password");
    }
}

QString tokenKindIn(const QString &text)
{
    QString kind;
    forEachToken(text, TokenEdges::OfWords,
                 [&](qsizetype, const QString &found) { kind = kind.isEmpty() ? found : kind; });
    return kind;
}

QString urlPasswordIn(const QString &text)
{
    const QRegularExpressionMatch inUrl = urlWithPassword().match(text);
    return inUrl.hasMatch() ? inUrl.captured(2) : connectionWithPassword().match(text).captured(1);
}

QStringList spellingsOf(const QString &value)
{
    const auto inJson = [](const QString &text, bool asAscii) {
        return toQString(Json(text.toStdString()).dump(-1, ' ', asAscii)).mid(1).chopped(1);
    };
    const QString inRepr = QString(value).replace('\\', R"(\\)").replace('\n', R"(\n)");
    const QString inUrl = QUrl::toPercentEncoding(value);
    QStringList spellings{value, inUrl, QString(inUrl).replace("%2F", "/"),
                          QString(inUrl).replace("%20", "+")};
    for (const QString &escaped :
         {inJson(value, false), inJson(value, true), inRepr, QString(inRepr).replace('\'', R"(\')")})
        spellings << escaped << inJson(escaped, false) << inJson(escaped, true);
    spellings.removeDuplicates();
    std::ranges::stable_sort(spellings, std::greater(), &QString::size);
    return spellings;
}

bool isDistinctive(const QString &value)
{
    constexpr qsizetype shortest = 8;
    static const QRegularExpression plain(R"(\A(?:[A-Za-z][a-z]{0,14}|[A-Z]{1,15}|[\d.]{1,11})\z)");
    return value.size() >= shortest && !value.contains(plain) && !isPlaceholder(value);
}

} // namespace es
