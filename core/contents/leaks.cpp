#include "leaks.h"

#include "archivereader.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/base/tokens.h"
#include "core/base/userfolders.h"

#include <QRegularExpression>
#include <QTemporaryFile>

namespace es {
namespace {

/// Whether an archive's entry is named like a secret. A .pem is often a certificate, so its text decides.
bool isSecretEntry(const QString &entry)
{
    const QString name = entry.section('/', -1);
    return looksLikeSecretFile(name) && !name.endsWith(".pem", Qt::CaseInsensitive);
}

class ArchiveSearch
{
public:
    ArchiveSearch(const OutgoingFile &file, const KnownSecrets &known, std::stop_token stop)
        : m_file(file),
          m_known(known),
          m_stop(std::move(stop)),
          m_mostBytes(std::max(limits::unpackedBytes, limits::unpackedRatio * file.size))
    {
    }

    Result<std::vector<Leak>> run()
    {
        const Result<> searched = search(m_file.source, {}, 1);
        if (m_stop.stop_requested())
            return cancelled();
        if (!searched && m_leaks.empty())
            m_leaks.push_back({.path = m_file.path, .kind = searched.error().message, .isUnsearched = true});
        return m_leaks;
    }

private:
    Result<> search(const QString &path, const QString &within, int depth)
    {
        constexpr qint64 bytesOfAnEntry = 512;
        if (depth > limits::archiveNesting)
            return fail(ErrorCode::Unsupported,
                        compose("its archives are more than %1 deep", limits::archiveNesting));
        ArchiveReader reader(path);
        while (m_leaks.empty()) {
            const Result<std::optional<QString>> name = reader.next();
            if (!name || !*name)
                return name.map([](const auto &) {});
            const QString entry =
                within.isEmpty() || (*name)->isEmpty() ? within + **name : within + '/' + **name;
            if (Result<> searched =
                    spend(bytesOfAnEntry).and_then([&] { return searchEntry(reader, entry, depth); });
                !searched)
                return searched;
        }
        return {};
    }

    Result<> searchEntry(ArchiveReader &reader, const QString &entry, int depth)
    {
        Result<QByteArray> piece = reader.read();
        if (piece && !piece->isEmpty() && isSecretEntry(entry)) {
            m_leaks.push_back({m_file.path, 0, "a file that looks like a secret", entry});
            return {};
        }
        std::optional<QTemporaryFile> inner;
        if (piece && startsLikeArchive(*piece))
            inner.emplace(scratchFolder() + "/envstudio-archive-XXXXXX");
        const Failure unwritable =
            fail(ErrorCode::Io, "an archive in it cannot be written to a temporary file");
        if (inner && !inner->open())
            return unwritable;
        ContentScan scan(m_known);
        for (; piece && !piece->isEmpty(); piece = reader.read()) {
            ES_RETURN_IF_FAILED(spend(piece->size()));
            if (inner && (inner->write(*piece) != piece->size() || !inner->flush()))
                return unwritable;
            if (!inner && !scan.add(*piece))
                break;
        }
        for (const auto &[line, kind] : scan.found())
            m_leaks.push_back({m_file.path, line, kind, entry});
        if (!piece)
            return Failure(piece.error());
        return inner ? search(inner->fileName(), entry, depth + 1) : Result<>();
    }

    Result<> spend(qint64 bytes)
    {
        m_bytes += bytes;
        if (m_bytes > m_mostBytes || m_stop.stop_requested())
            return fail(ErrorCode::Unsupported, compose("it unpacks to more than %1", byteSize(m_mostBytes)));
        return {};
    }

    const OutgoingFile &m_file;
    const KnownSecrets &m_known;
    const std::stop_token m_stop;
    const qint64 m_mostBytes;
    qint64 m_bytes = 0;
    std::vector<Leak> m_leaks;
};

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

KnownSecrets knownSecretsFor(const QString &folder, const QString &hubToken, const Variables &named)
{
    // A shorter value turns up in ordinary text by chance, unless it is distinctive.
    constexpr qsizetype shortestNamed = 12;
    KnownSecrets known;
    const auto add = [&](const QString &description, const QString &value) {
        if (!known.key(value).isEmpty() || (value.size() < shortestNamed && !isDistinctive(value)))
            return;
        for (const QString &spelling : spellingsOf(value))
            known.insert(description, spelling);
    };
    const auto addAll = [&](const char *description, const Variables &values) {
        for (const auto &[name, value] : values.asKeyValueRange())
            add(compose(description, name), value);
    };
    add("your Hub token", hubToken);
    addAll("the value of the secret %1", named);
    addAll("the value of your variable %1", distinctiveValuesOf(ownCredentials()));
    if (!folder.isEmpty())
        addAll("the value of %1 from a .env file", distinctiveValuesOf(dotEnvCredentials(folder)));
    return known;
}

Result<> checkPublicVariables(const Variables &variables, const QString &folder)
{
    const KnownSecrets known = variables.isEmpty() ? KnownSecrets() : knownSecretsFor(folder);
    for (const auto &[name, value] : variables.asKeyValueRange()) {
        ContentScan scan(known);
        scan.add(value.toUtf8());
        if (!scan.found().empty())
            return fail(ErrorCode::Usage,
                        compose("The variable %1 holds %2, which visitors could read.", name,
                                scan.found().begin()->second),
                        "Make it a secret.");
    }
    return {};
}

QString Leak::place() const
{
    const QString file = entry.isEmpty() ? path : compose("%1/%2", path, entry);
    return line > 0 ? compose("%1:%2", file, line) : file;
}

QString Leak::sentence() const
{
    return compose(isUnsearched ? "This archive cannot be searched for secrets, since %1." : "This holds %1.",
                   kind);
}

Result<std::vector<Leak>> findLeaks(const OutgoingFile &file, const KnownSecrets &known,
                                    const std::stop_token &stop)
{
    static const QRegularExpression archiveName(R"(\.(zip|tar|t?gz|t?bz2|t?xz|zst|lz4|lzma|lz|7z|rar)\z)",
                                                QRegularExpression::CaseInsensitiveOption);
    ContentScan scan(known);
    std::optional<bool> isArchive;
    const auto add = [&](const QByteArray &piece) {
        if (!isArchive)
            isArchive =
                !file.source.isEmpty()
                && (startsLikeArchive(piece) || (file.path.contains(archiveName) && piece.contains('\0')));
        return !*isArchive && scan.add(piece);
    };
    ES_RETURN_IF_FAILED(file.read(add, stop));
    if (isArchive == true)
        return ArchiveSearch(file, known, stop).run();
    std::vector<Leak> leaks;
    for (const auto &[line, kind] : scan.found())
        leaks.push_back({file.path, line, kind});
    return leaks;
}

Result<std::vector<Leak>> findLeaks(const std::vector<OutgoingFile> &files, const KnownSecrets &known,
                                    const QStringList &allowed, const std::stop_token &stop)
{
    std::vector<Leak> leaks;
    for (const OutgoingFile &file : files) {
        ES_ASSIGN_OR_RETURN(const std::vector<Leak> found,
                            allowed.contains(file.path) ? std::vector<Leak>() : findLeaks(file, known, stop));
        leaks.insert(leaks.end(), found.begin(), found.end());
    }
    return leaks;
}

Result<> refuseLeaks(const std::vector<Leak> &leaks)
{
    if (leaks.empty())
        return {};
    const Leak &first = leaks.front();
    return fail(
        ErrorCode::InvalidInput,
        first.sentence()
            + (leaks.size() > 1 ? compose(" The scan found %1 more.", leaks.size() - 1) : QString()),
        compose(first.isUnsearched
                    ? "Nothing was built or sent. Leave it out, or if you know that it holds no secret, "
                      "allow it: --allow-token %1"
                    : "Nothing was built or sent. Take it out and pass it as a secret. If it is "
                      "harmless, allow it for this file: --allow-token %1",
                shellQuoted(first.path)),
        first.place());
}

} // namespace es
