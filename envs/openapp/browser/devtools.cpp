#include "devtools.h"

#include "faults.h"

#include "core/base/text.h"

#include <QEventLoop>
#include <QRegularExpression>

#include <charconv>

namespace es::openapp {
namespace {

constexpr std::chrono::seconds answerTime(30);

/// A page's text may hold half of a surrogate pair, which UTF-8 cannot.
Json parseMessage(std::string_view text)
{
    if (Result<Json> parsed = parseJson(text))
        return std::move(*parsed);
    static const QRegularExpression loneHalf(R"((\\\\|\\ud[89ab]..\\ud[c-f]..)(*SKIP)(*FAIL)|\\ud[89a-f]..)",
                                             QRegularExpression::CaseInsensitiveOption);
    return parseJson(toQString(text).replace(loneHalf, QString(QChar::ReplacementCharacter)))
        .value_or(Json());
}

} // namespace

bool Reply::arrivesBy(Clock::time_point deadline) const
{
    return m_text.wait_until(deadline) == std::future_status::ready;
}

Json Reply::take()
{
    if (!arrivesBy(Clock::now() + answerTime))
        throw BrowserFault(compose("The browser did not answer within %1 s.", answerTime.count()));
    const std::string text = m_text.get();
    if (text.empty())
        throw BrowserFault("The browser has crashed.");
    Json message = parseMessage(text);
    if (!hasMember(message, "result"))
        throw PageFault(textOf(member(member(message, "error"), "message")));
    return std::move(message["result"]);
}

DevTools::DevTools(const Command &command, Listener listener) : m_listener(std::move(listener))
{
    std::promise<void> serving;
    const std::future<void> isServing = serving.get_future();
    m_thread.reset(QThread::create(
        [this, command, serving = std::move(serving)]() mutable { serve(command, serving); }));
    m_thread->setObjectName("browser");
    m_thread->start();
    isServing.wait();
}

DevTools::~DevTools()
{
    m_onThread.post([this] {
        m_process->closeInput();
        m_process->terminate();
    });
    m_thread->wait();
}

void DevTools::serve(const Command &command, std::promise<void> &serving)
{
    QEventLoop loop;
    ChildProcess process(command, nullptr, ChildProcess::Lifetime::BoundWithInput);
    const Mailbox mailbox(&process);
    std::string unread;
    process.passErrorsThrough();
    QObject::connect(&process, &ChildProcess::errorsRead, &loop, [&](const QByteArray &bytes) {
        std::size_t start = 0;
        const std::size_t searched = unread.size();
        unread.append(bytes.constData(), bytes.size());
        for (std::size_t end = unread.find('\0', searched); end != std::string::npos;
             end = unread.find('\0', start)) {
            receive(std::string_view(unread).substr(start, end - start));
            start = end + 1;
        }
        unread.erase(0, start);
    });
    QObject::connect(&process, &ChildProcess::finished, &loop, [&](const ProcessExit &exit) {
        finish(exit);
        loop.quit();
    });
    m_process = &process;
    m_onThread = mailbox.address();
    serving.set_value();
    loop.exec();
}

Reply DevTools::send(std::string_view method, Json params, const std::string &session)
{
    std::promise<std::string> text;
    Reply reply(text.get_future());
    const std::scoped_lock lock(m_mutex);
    if (m_exit) {
        text.set_value({});
        return reply;
    }
    Json message{{"id", ++m_lastId}, {"method", method}, {"params", std::move(params)}};
    if (!session.empty())
        message["sessionId"] = session;
    m_waiting.emplace(m_lastId, Waiting{session, std::move(text)});
    m_onThread.post(
        [this, bytes = QByteArray::fromStdString(dumpJson(message) + '\0')] { m_process->write(bytes); });
    return reply;
}

std::optional<ProcessExit> DevTools::exit() const
{
    const std::scoped_lock lock(m_mutex);
    return m_exit;
}

void DevTools::receive(std::string_view message)
{
    // Replies are large, and are parsed by the sessions that wait for them rather than all on this thread.
    if (constexpr std::string_view replyStart = R"({"id":)"; message.starts_with(replyStart)) {
        std::int64_t id = 0;
        std::from_chars(message.data() + replyStart.size(), message.data() + message.size(), id);
        const std::scoped_lock lock(m_mutex);
        if (auto waiting = m_waiting.extract(id))
            waiting.mapped().text.set_value(std::string(message));
        return;
    }
    const Json parsed = parseMessage(message);
    const DevToolsEvent event{stringOf(member(parsed, "method")), member(parsed, "params"),
                              stringOf(member(parsed, "sessionId"))};
    m_listener(event);
    if (event.method == "Inspector.targetCrashed")
        abandon(event.session);
    else if (event.method == "Target.detachedFromTarget")
        abandon(stringOf(member(event.params, "sessionId")));
}

void DevTools::abandon(const std::string &session)
{
    const std::scoped_lock lock(m_mutex);
    for (auto waiting = m_waiting.begin(); waiting != m_waiting.end();) {
        const auto entry = waiting++;
        if (entry->second.session == session)
            m_waiting.extract(entry).mapped().text.set_value(
                R"({"error": {"message": "The page has closed."}})");
    }
}

void DevTools::finish(const ProcessExit &exit)
{
    {
        const std::scoped_lock lock(m_mutex);
        m_exit = exit;
        for (auto &[id, waiting] : std::exchange(m_waiting, {}))
            waiting.text.set_value({});
    }
    m_listener({ended, {}, {}});
}

} // namespace es::openapp
