#include "logstream.h"

#include "core/base/childprocess.h"
#include "core/base/text.h"

namespace es {

LogStream::LogStream(const HubAccess &access, const QString &spaceId, Kind kind, QObject *parent)
    : QObject(parent), m_hub(access, this), m_spaceId(spaceId), m_kind(kind)
{
    m_quiet.setSingleShot(true);
    m_quiet.callOnTimeout(this, [this] { end({}); });
    QTimer::singleShot(0, this, &LogStream::open);
}

void LogStream::stopWhenQuiet()
{
    m_stopsWhenQuiet = true;
    m_quiet.start(std::chrono::seconds(5));
}

void LogStream::open()
{
    constexpr int mostFailures = 5;
    if (const Result<> signedIn = m_hub.access().requireToken(); !signedIn)
        return end(signedIn);
    m_hub.send({.purpose = "give the log of " + m_spaceId,
                .method = "GET",
                .url = m_hub.spaceApi(m_spaceId, m_kind == Kind::Build ? "/logs/build" : "/logs/run"),
                .retries = false,
                .received = std::bind_front(&LogStream::take, this)},
               [this](const Result<HubAnswer> &answer) {
                   if (answer || m_hasEnded)
                       return end({});
                   // A log may well be silent for long.
                   const ErrorCode code = answer.error().code;
                   m_failures += code == ErrorCode::TimedOut ? 0 : 1;
                   if (m_failures > mostFailures
                       || !(leavesOutcomeOpen(answer.error()) || code == ErrorCode::Refused))
                       return end(Failure(answer.error()));
                   QTimer::singleShot(std::chrono::milliseconds(250 << m_failures), this, &LogStream::open);
               });
}

void LogStream::take(const QByteArray &piece, bool isFirst)
{
    if (isFirst) {
        m_unfinished.clear();
        m_eventsRead = 0;
    }
    QByteArrayList lines = (m_unfinished + piece).split('\n');
    m_unfinished = lines.takeLast().left(limits::mebibyte);
    for (const QByteArray &line : std::as_const(lines)) {
        if (m_hasEnded || !line.startsWith("data: {") || ++m_eventsRead <= m_eventsShown)
            continue;
        ++m_eventsShown;
        m_failures = 0;
        if (m_stopsWhenQuiet)
            m_quiet.start(std::chrono::milliseconds(1500));
        const Json event = parseJson(QString::fromUtf8(line.mid(line.indexOf('{')))).value_or(nullptr);
        for (const QByteArray &text : textOf(member(event, "data")).toUtf8().split('\n')) {
            if (!text.trimmed().isEmpty())
                emit lineRead(printedLine(text));
        }
    }
}

void LogStream::end(const Result<> &outcome)
{
    m_hub.cancel();
    if (std::exchange(m_hasEnded, true))
        return;
    m_outcome = outcome;
    emit ended();
}

} // namespace es
