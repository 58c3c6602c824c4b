#include "leaks.h"

#include "core/base/text.h"

#include <QRegularExpression>

#include <map>

namespace es {
namespace {

// Longer than any token, so that one across two pieces is seen whole.
constexpr qsizetype overlap = 4096;
// A shorter value turns up in ordinary text by chance.
constexpr qsizetype shortestKnown = 12;

struct TokenShape
{
    const char *kind;
    const char *pattern;
};

// Only shapes with a prefix of their own. Guessing from randomness would stop every push that has a checksum
// in it.
constexpr std::array<TokenShape, 12> tokenShapes{{
    {"a Hugging Face token", R"((?:hf_(?:oauth_)?|api_org_)[A-Za-z0-9]{30,})"},
    {"an Anthropic key", R"(sk-ant-[\w-]{30,})"},
    {"an API key", R"(sk-(?:(?:proj|svcacct|admin|or-v1)-[\w-]{30,}|[A-Za-z0-9]{32,}))"},
    {"an API key", R"((?:gsk_|xai-|r8_|pplx-|[sr]k_live_)[A-Za-z0-9]{24,})"},
    {"an API key", R"((?:nvapi-|wandb_v1_)[\w-]{40,})"},
    {"a GitHub token", R"(gh[pousr]_[A-Za-z0-9]{36,}|github_pat_\w{50,})"},
    {"a GitLab token", R"(glpat-[\w-]{20,})"},
    {"an AWS key", R"((?:AKIA|ASIA)[A-Z0-9]{16}(?![\w+/]))"},
    {"a Google key", R"(AIza[\w-]{35}(?![\w+/-]))"},
    {"a Slack token", R"(xox[baprs]-\d[A-Za-z0-9-]{20,})"},
    {"a package registry's token", R"(pypi-AgE[\w-]{50,}|npm_[A-Za-z0-9]{36}|dckr_pat_[\w-]{20,})"},
    {"a private key",
     R"(-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----(?:[\s"',]|\\[nr])+(?:Proc-Type|[A-Za-z0-9+/]{40}))"},
}};

/// Calls `found` with the place and kind of each token.
void forEachToken(const QString &text, const std::function<void(qsizetype, const QString &)> &found)
{
    static const QRegularExpression anyShape = [] {
        QStringList groups;
        for (const TokenShape &shape : tokenShapes)
            groups.append(compose("(%1)", shape.pattern));
        // At the start of a word, or after the escape of a line end, a byte or a colour.
        return QRegularExpression(R"((?:(?<![A-Za-z0-9+])|(?<=\\n|%[0-9A-F]{2}|[\[;]\dm|[\[;]\d\dm))(?:)"
                                  + groups.join('|') + ')');
    }();
    static const QRegularExpression placeholder("x{8}|0{16}|example|your_?(?:api|key|token)",
                                                QRegularExpression::CaseInsensitiveOption);
    for (const QRegularExpressionMatch &match : anyShape.globalMatch(text)) {
        if (!match.captured().contains(placeholder))
            found(match.capturedStart(), tokenShapes[match.lastCapturedIndex() - 1].kind);
    }
}

/// Pickled training arguments and tar files hold tokens as they are. Weights are too large to try every shape
/// on.
Result<std::vector<Leak>> findInBinary(const OutgoingFile &file, const QMap<QString, QString> &known,
                                       const std::stop_token &stop)
{
    constexpr qsizetype longestToken = 64;
    QByteArray window;
    QString kind;
    const auto scan = [&](const QByteArray &piece) {
        window = window.right(overlap) + piece;
        for (qsizetype at = 0; kind.isEmpty() && (at = window.indexOf("hf_", at)) >= 0; ++at)
            kind = tokenKindIn(QString::fromLatin1(window.mid(at, longestToken)));
        for (const auto &[description, value] : known.asKeyValueRange()) {
            if (value.size() >= shortestKnown && window.contains(value.toUtf8()))
                kind = description;
        }
        return kind.isEmpty();
    };
    return file.read(scan, stop).map([&] {
        return std::vector<Leak>(kind.isEmpty() ? 0 : 1, {file.path, 0, kind});
    });
}

} // namespace

bool looksLikeSecretFile(const QString &fileName)
{
    static const QRegularExpression secret(
        R"(\A(.*\.env([. ].*)?|env\.(local|dev|prod)\w*|\.envrc|id_(rsa|dsa|ecdsa|ed25519)([._-].*)?)"
        R"(|.*\.(pem|key|p12|pfx|p8|ppk|jks|keystore|kdbx|tfstate|tfvars|ovpn))"
        R"(|(.*[._-])?(credentials?|secrets?|service[_-]?account)([ ._-].*)?\.(json|ya?ml|toml|ini|cfg|txt|csv))"
        R"(|\.?((hf|api|access|auth|openai|github)[_-])?(token|api[_-]?keys?)(\.(txt|json))?)"
        R"(|\.?(credentials|secrets)|kaggle\.json|kubeconfig|stored_tokens|(passwords?|cookies)\.txt|.*\.netrc)"
        R"(|[._](netrc|pypirc|npmrc|pgpass|htpasswd|git-credentials|ssh|aws|gnupg))\z)",
        QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression harmless(
        R"([._-](example|sample|template|dist)(\.|\z)|\.(pub|py|md|js|ts)\z)",
        QRegularExpression::CaseInsensitiveOption);
    return fileName.contains(secret) && !fileName.contains(harmless);
}

bool suggestsSecret(const QString &name)
{
    static const QRegularExpression telltale("TOKEN|SECRET|KEY|PASS|CREDENTIAL|AUTH",
                                             QRegularExpression::CaseInsensitiveOption);
    return name.contains(telltale);
}

Result<> checkPublicVariables(const Variables &variables)
{
    for (const auto &[name, value] : variables.asKeyValueRange()) {
        if (const QString kind = tokenKindIn(value); !kind.isEmpty())
            return fail(ErrorCode::Usage,
                        compose("The variable %1 holds %2, which visitors could read.", name, kind),
                        "Make it a secret.");
    }
    return {};
}

QString Leak::place() const
{
    return line > 0 ? compose("%1:%2", path, line) : path;
}

QString tokenKindIn(const QString &text)
{
    QString kind;
    forEachToken(text, [&](qsizetype, const QString &found) { kind = found; });
    return kind;
}

Result<std::vector<Leak>> findLeaks(const OutgoingFile &file, const QMap<QString, QString> &known,
                                    const std::stop_token &stop)
{
    constexpr std::size_t mostLeaks = 10;
    std::map<qint64, QString> byLine;
    std::optional<QStringDecoder> decoder;
    QString window;
    qint64 firstLine = 1;
    bool isBinary = false;
    const auto note = [&](qsizetype position, const QString &kind) {
        if (byLine.size() < mostLeaks)
            byLine.try_emplace(firstLine + QStringView(window).left(position).count('\n'), kind);
    };
    const auto scan = [&](const QByteArray &piece) {
        isBinary =
            !decoder && !QStringConverter::encodingForData(piece) && piece.left(overlap).contains('\0');
        if (isBinary)
            return false;
        if (!decoder)
            decoder = decoderFor(piece);
        const qsizetype done = std::max<qsizetype>(0, window.size() - overlap);
        firstLine += QStringView(window).left(done).count('\n');
        window = window.mid(done) + QString((*decoder)(piece));
        // A pair of surrogates that was cut in two would make the whole text unfit for matching.
        if (!window.isEmpty() && window.front().isLowSurrogate())
            window.remove(0, 1);
        for (auto entry = known.begin(); entry != known.end(); ++entry) {
            if (const qsizetype at = entry->size() < shortestKnown ? -1 : window.indexOf(*entry); at >= 0)
                note(at, entry.key());
        }
        forEachToken(window.isValidUtf16() ? window : QString::fromLatin1(window.toLatin1()), note);
        return byLine.size() < mostLeaks;
    };
    return file.read(scan, stop).and_then([&]() -> Result<std::vector<Leak>> {
        if (isBinary)
            return findInBinary(file, known, stop);
        std::vector<Leak> leaks;
        leaks.reserve(byLine.size());
        for (const auto &[line, kind] : byLine)
            leaks.push_back({file.path, line, kind});
        return leaks;
    });
}

} // namespace es
