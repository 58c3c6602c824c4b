#include "visit.h"

namespace es::openapp {
namespace {

/// Past every field's own limit. A refused text is shown again, and this bounds that page.
constexpr qsizetype longestEcho = 8000;

QString decodedFormPart(QByteArray part)
{
    const QByteArray bytes = QByteArray::fromPercentEncoding(part.replace('+', ' '));
    return QString::fromUtf8(bytes.constData(), bytes.size());
}

} // namespace

Visit::Visit(const WebRequest &request)
    : m_reads(request.method == "GET" || request.method == "HEAD"),
      m_posts(request.method == "POST"),
      m_segments(request.url.path().split('/', Qt::SkipEmptyParts))
{
    const QByteArray form = m_posts ? request.body : request.url.query(QUrl::FullyEncoded).toLatin1();
    for (const QByteArray &pair : form.split('&')) {
        const qsizetype equals = pair.indexOf('=');
        if (equals > 0)
            m_fields.insert(decodedFormPart(pair.left(equals)), decodedFormPart(pair.mid(equals + 1)));
    }
}

QString Visit::line(const QString &field) const
{
    return paragraphs(field).replace('\n', ' ');
}

QString Visit::paragraphs(const QString &field) const
{
    QString text = m_fields.value(field).replace("\r\n", "\n");
    for (QChar &character : text) {
        if (character != '\n' && character.category() == QChar::Other_Control)
            character = ' ';
    }
    return text.trimmed().left(longestEcho);
}

bool Visit::matches(const QString &pattern) const
{
    return std::ranges::equal(
        pattern.split('/', Qt::SkipEmptyParts), m_segments,
        [](const QString &wanted, const QString &segment) { return wanted == "*" || wanted == segment; });
}

} // namespace es::openapp
