#include "messagestream.h"

#include "core/base/text.h"
#include "core/base/waiting.h"

#include <QRegularExpression>

namespace es {

Result<std::optional<Json>> takeFramedMessage(QByteArray &unread)
{
    static const QRegularExpression lengthHeader(R"((?im)^content-length: *(\d{1,10})\r?$)");
    constexpr qsizetype longestHead = 1024;
    const qsizetype headEnd =
        QByteArrayView(unread).first(std::min(unread.size(), longestHead)).indexOf("\r\n\r\n");
    if (headEnd < 0 && unread.size() < longestHead)
        return std::nullopt;
    const QString length =
        lengthHeader.match(QString::fromLatin1(unread.left(std::max<qsizetype>(headEnd, 0)))).captured(1);
    if (length.isEmpty())
        return fail(ErrorCode::InvalidInput, "A message has no Content-Length.");
    if (length.toLongLong() > MessageStream::longestMessage)
        return fail(ErrorCode::InvalidInput,
                    compose("A message is larger than %1.", byteLimit(MessageStream::longestMessage)));
    const qsizetype start = headEnd + 4;
    if (unread.size() - start < length.toLongLong())
        return std::nullopt;
    ES_ASSIGN_OR_RETURN(Json message,
                        parseJson(std::string_view(unread.constData() + start, length.toULongLong())));
    unread.remove(0, start + length.toLongLong());
    return std::optional<Json>(std::in_place, std::move(message));
}

void MessageStream::request(const std::string &name, Json arguments, Callback<Json> done)
{
    m_waiting[++m_lastId] = std::move(done);
    if (m_ending)
        answer(m_lastId, Failure(*m_ending));
    else
        send(requestFor(m_lastId, name, std::move(arguments)));
}

Task<Json> MessageStream::ask(std::string name, Json arguments)
{
    return awaitCallback<Json>(
        std::bind_front(&MessageStream::request, this, std::move(name), std::move(arguments)));
}

void MessageStream::open(QIODevice *device)
{
    m_device = device;
    connect(device, &QIODevice::readyRead, this, &MessageStream::read);
}

void MessageStream::send(const Json &message)
{
    const QByteArray body = QByteArray::fromStdString(dumpJson(message));
    if (m_device && !m_ending)
        m_device->write("Content-Length: " + QByteArray::number(body.size()) + "\r\n\r\n" + body);
}

void MessageStream::answer(const Json &id, Result<Json> result)
{
    const auto waiting = m_waiting.extract(id.is_number_integer() ? id.get<int>() : 0);
    if (waiting && waiting.mapped() && !m_lifetime.stop_requested())
        waiting.mapped()(std::move(result));
}

void MessageStream::end(const Error &reason)
{
    if (m_ending)
        return;
    m_ending = reason;
    while (!m_waiting.empty())
        answer(m_waiting.begin()->first, Failure(reason));
    emit ended(reason);
}

void MessageStream::read()
{
    m_unread += m_device->readAll();
    while (!m_ending) {
        const Result<std::optional<Json>> message = takeFramedMessage(m_unread);
        if (!message)
            return end(message.error());
        if (!*message)
            return;
        receive(**message);
    }
    m_unread.clear();
}

} // namespace es
