#include "logstream.h"

#include "core/base/childprocess.h"
#include "core/base/text.h"
#include "core/base/waiting.h"

namespace es {

LogStream::LogStream(const HubAccess &access, QString spaceId, Kind kind)
    : m_hub(access, m_stop.get_token()), m_spaceId(std::move(spaceId)), m_kind(kind)
{
}

void LogStream::stopWhenQuiet()
{
    m_quiet.start(std::chrono::seconds(5));
}

Task<> LogStream::read()
{
    ES_TRY(m_hub.access().requireToken());
    const HubCall call{.purpose = "give the log of " + m_spaceId,
                       .method = "GET",
                       .url = m_hub.spaceApi(m_spaceId, m_kind == Kind::Build ? "/logs/build" : "/logs/run"),
                       .retries = false,
                       .received = std::bind_front(&LogStream::take, this)};
    while (true) {
        ES_AWAIT(const Result<HubAnswer> answer, m_hub.send(call));
        if (answer || m_stop.stop_requested())
            co_return {};
        // A log may well be silent for long.
        const ErrorCode code = answer.error().code;
        const std::optional<Backoff::Time> wait =
            code == ErrorCode::TimedOut ? Backoff::Time(250) : m_backoff.next();
        if (!wait || !(leavesOutcomeOpen(answer.error()) || code == ErrorCode::Refused))
            co_return Failure(answer.error());
        ES_AWAIT(std::ignore, sleepFor(*wait, m_stop.get_token()));
    }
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
        if (!line.startsWith("data: {") || ++m_eventsRead <= m_eventsShown)
            continue;
        ++m_eventsShown;
        m_backoff.reset();
        if (m_quiet.isActive())
            m_quiet.start(std::chrono::milliseconds(1500));
        const Json event = parseJson(QString::fromUtf8(line.mid(line.indexOf('{')))).value_or(nullptr);
        for (const QByteArray &text : textOf(member(event, "data")).toUtf8().split('\n')) {
            if (!text.trimmed().isEmpty())
                emit lineRead(printedLine(text));
        }
    }
}

} // namespace es
