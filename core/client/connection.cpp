#include "connection.h"

#include "core/base/installation.h"
#include "core/base/text.h"

#include <QFile>
#include <QRegularExpression>
#include <QSslConfiguration>

namespace es {
namespace {

QSslConfiguration withOwnCertificates()
{
    QSslConfiguration configuration = QSslConfiguration::defaultConfiguration();
    // The portable installation has them, for a system that has none.
    if (const QString bundled = ownData("certificates.pem");
        QFile::exists(bundled) && QSslConfiguration::systemCaCertificates().isEmpty())
        configuration.addCaCertificates(bundled);
    if (const QString trusted = qEnvironmentVariable("SSL_CERT_FILE"); !trusted.isEmpty())
        configuration.addCaCertificates(trusted);
    return configuration;
}

} // namespace

QNetworkRequest Connection::requestFor(const QUrl &url) const
{
    QNetworkRequest request(url);
    for (const auto &[name, value] : headers)
        request.setRawHeader(name, value);
    if (url.scheme() == "https" || url.scheme() == "wss") {
        static const QSslConfiguration configuration = withOwnCertificates();
        request.setSslConfiguration(configuration);
    }
    return request;
}

Result<Headers> parseHeaders(const QString &token, const QStringList &lines)
{
    static const QRegularExpression header(R"(\A([\w!#$%&'*+.^`|~-]+)\s*:[ \t]*([^\x00-\x1f\x7f]*)\z)");
    static const QRegularExpression bearer(R"(\A(?:Bearer +)?([!-~]+)\z)",
                                           QRegularExpression::CaseInsensitiveOption);
    Headers headers;
    if (!token.trimmed().isEmpty()) {
        const QRegularExpressionMatch match = bearer.match(token.trimmed());
        if (!match.hasMatch())
            return fail(ErrorCode::Usage, "A token is one word of ASCII characters.", "Paste it again.");
        headers.emplace_back("Authorization", "Bearer " + match.captured(1).toUtf8());
    }
    for (qsizetype index = 0; index < lines.size(); ++index) {
        const QRegularExpressionMatch match = header.match(lines[index].trimmed());
        if (match.hasMatch())
            headers.emplace_back(match.captured(1).toUtf8(), match.captured(2).toUtf8());
        else if (!lines[index].trimmed().isEmpty())
            return fail(ErrorCode::Usage,
                        compose("Header %1 is not of the form \"Name: value\".", index + 1));
    }
    return headers;
}

} // namespace es
