#pragma once

#include <QBuffer>
#include <QNetworkRequest>

#include <memory>

namespace es {

/// When a connection drops before the answer, Qt rewinds the body and sends the request again, which would
/// take a step or make a commit twice. This body cannot be rewound.
class OneTimeBody : public QIODevice
{
public:
    /// The body is the next `size` bytes of `source`, which must be open.
    OneTimeBody(std::unique_ptr<QIODevice> source, qint64 size) : m_source(std::move(source)), m_unread(size)
    {
        open(ReadOnly | Unbuffered);
    }
    explicit OneTimeBody(const QByteArray &bytes) : OneTimeBody(bufferOf(bytes), bytes.size()) {}

    /// Sets the request's content headers, and stops Qt from reading the whole body into memory first.
    void describeIn(QNetworkRequest &request, const QByteArray &mediaType) const
    {
        if (!mediaType.isEmpty())
            request.setHeader(QNetworkRequest::ContentTypeHeader, mediaType);
        request.setHeader(QNetworkRequest::ContentLengthHeader, m_unread);
        request.setAttribute(QNetworkRequest::DoNotBufferUploadDataAttribute, true);
    }

    bool isSequential() const override { return true; }
    bool reset() override { return false; }
    qint64 bytesAvailable() const override { return m_unread; }

protected:
    qint64 readData(char *data, qint64 most) override
    {
        const qint64 size = m_source->read(data, std::min(most, m_unread));
        m_unread -= std::max<qint64>(size, 0);
        return size > 0 ? size : -1;
    }
    qint64 writeData(const char * /*data*/, qint64 /*size*/) override { return -1; }

private:
    static std::unique_ptr<QIODevice> bufferOf(const QByteArray &bytes)
    {
        auto buffer = std::make_unique<QBuffer>();
        buffer->setData(bytes);
        buffer->open(ReadOnly);
        return buffer;
    }

    std::unique_ptr<QIODevice> m_source;
    qint64 m_unread;
};

} // namespace es
