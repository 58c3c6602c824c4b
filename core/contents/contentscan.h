#pragma once

#include <QMap>
#include <QStringDecoder>

#include <map>
#include <optional>

namespace es {

/// Secret values to look for, keyed by a description such as "your Hub token".
using KnownSecrets = QMultiMap<QString, QString>;

/// Looks for tokens and known values in content of any size, text or binary, that arrives in pieces.
class ContentScan
{
public:
    /// `known` must outlive the scan.
    explicit ContentScan(const KnownSecrets &known) : m_known(known) {}

    /// Scans the next piece. Returns false once there is no need to continue.
    bool add(const QByteArray &piece);

    /// The kinds of the first few secrets found, by line. Binary content has at most one, on line 0.
    const std::map<qint64, QString> &found() const { return m_found; }

private:
    void addText(const QByteArray &piece);
    void addBinary(const QByteArray &piece);

    const KnownSecrets &m_known;
    std::map<qint64, QString> m_found;
    bool m_isBinary = false;
    std::optional<QStringDecoder> m_decoder;
    QString m_text;
    qint64 m_firstLine = 1;
    QByteArray m_bytes;
};

} // namespace es
