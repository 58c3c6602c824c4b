#include "hostedsession.h"

#include "core/base/quickjson.h"
#include "core/base/text.h"
#include "core/server/httprelay.h"

#include <QTimer>
#include <QtEndian>

namespace es {
namespace {

/// What a waiting message costs beside its text.
constexpr qint64 hostedMessageOverhead = 256;

const QByteArray scoresHeader = "x-envstudio-rubric:";

/// Where the launcher's `rubric` and `tool_bug` begin, or npos. Only it writes no space after this comma, and
/// one after the colon.
std::size_t startOfScores(std::string_view reply)
{
    return reply.starts_with(R"({"type":"observation")") ? reply.rfind(R"(,"rubric": )")
                                                         : std::string_view::npos;
}

Json dataIn(std::string_view message)
{
    Json whole = parseJson(message).value_or(nullptr);
    return hasMember(whole, "data") ? std::move(whole["data"]) : Json::object();
}

} // namespace

class HostedSession::View final : public WatchableSession
{
public:
    explicit View(HostedSession *session) : m_session(session), m_address(session->m_mailbox.address()) {}

    const std::string &id() const override { return m_id; }
    const SessionProgress &progress() const override { return counts; }

    void look(std::function<void(Look)> done) const override
    {
        m_address.post([session = m_session, done = std::move(done)] {
            if (session->m_latestReply.empty())
                return done({.snapshot = {}, .turns = session->m_progress.turns});
            session->m_looks.push_back(done);
            session->proceed();
        });
    }

    void observe(Observer observer) const override
    {
        m_address.post([session = m_session, observer = std::move(observer)] {
            session->m_observer = observer;
            session->m_observedTurns = 0;
            session->proceed();
        });
    }

    SessionProgress counts;

private:
    const std::string m_id = newId();
    HostedSession *const m_session;
    const Mailbox::Address m_address;
};

HostedSession::HostedSession(Setup setup, Client &client, QObject *home)
    : QObject(home),
      m_setup(std::move(setup)),
      m_addsScores(m_setup.isWatchable && !m_setup.head.toLower().contains('\n' + scoresHeader)),
      m_client(&client),
      m_view(std::make_shared<View>(this)),
      m_progress(m_view->counts),
      m_link(std::bind_front(&HostedSession::onFrame, this),
             std::bind_front(&HostedSession::onLinkEnded, this), this)
{
}

HostedSession::~HostedSession()
{
    m_setup.pool.release(m_view->id());
}

void HostedSession::start()
{
    constexpr std::chrono::milliseconds retryTime(1);
    if (!m_client)
        return;
    HostedPool &pool = m_setup.pool;
    const Answer<QString> worker = pool.admit({m_view, m_setup.isListed, m_setup.attaches});
    if (worker) {
        m_window = CallWindow::of(*worker, parent());
        m_link.open(*worker);
        const QByteArray head =
            m_addsScores ? m_setup.head.trimmed() + "\r\n" + scoresHeader + " 1" : m_setup.head;
        m_link.send(WorkerLink::Kind::Open,
                    relayedHead(head, pool.workers().key, m_setup.peer).toStdString());
    } else if (pool.willHaveRoom() && !m_admission.hasExpired()) {
        QTimer::singleShot(retryTime, this, &HostedSession::start);
    } else {
        pool.monitor().noteReply(worker.error().summary(), {}, {});
        m_client->onRefused(worker.error());
    }
}

bool HostedSession::send(frames::Unit message, Clock::time_point asked)
{
    if (m_waitingBytes + m_link.unsentBytes() > limits::backlogBytes)
        return false;
    const bool isText = message.opcode == frames::Opcode::Text;
    m_waiting.push_back({isText ? MessageKind::of(m_setup.dialect, message.payload) : MessageKind(),
                         message.opcode, std::string(message.payload), asked});
    m_waitingBytes += std::ssize(message.payload) + hostedMessageOverhead;
    proceed();
    return true;
}

void HostedSession::leave(const QString &reason)
{
    if (!reason.isEmpty())
        noteCutOff();
    m_client = nullptr;
    m_waiting.clear();
    if (m_window)
        m_window->forget(this);
    m_setup.pool.noteLeft(m_view->id(), reason);
    m_link.send(WorkerLink::Kind::Close, frames::closePayload(QWebSocketProtocol::CloseCodeNormal, {}));
    // A hand-written handler may never read, and so never end.
    if (!m_answersEach)
        deleteLater();
}

void HostedSession::onFrame(WorkerLink::Kind kind, std::string_view payload)
{
    using enum WorkerLink::Kind;
    if (!m_client)
        return;
    if (kind == Text || kind == Binary) {
        takeReply({kind == Text ? frames::Opcode::Text : frames::Opcode::Binary, payload});
    } else if (kind == Receipt) {
        m_window->release(this);
    } else if (kind == Accept) {
        const Json acceptance = parseJson(payload).value_or(nullptr);
        m_isAccepted = true;
        m_answersEach = member(acceptance, "answers_each") == true;
        m_observer = m_setup.pool.noteOpened(m_view->id(), m_setup.peer);
        m_client->onAccepted(textOf(member(acceptance, "headers")).toLatin1().toStdString());
        proceed();
    } else if (kind == Deny) {
        m_client->onDenied(payload);
    } else if (payload.size() >= sizeof(quint16)) {
        constexpr quint16 restarting = 1012;
        const auto code = qFromBigEndian<quint16>(payload.data());
        if (code == restarting)
            noteCutOff();
        m_client->onEnded(static_cast<frames::CloseCode>(code), toQString(payload.substr(sizeof(quint16))));
    }
}

void HostedSession::onLinkEnded()
{
    const std::string message = "The worker process of this session has ended. Connect again, and reset";
    if (m_client) {
        noteCutOff();
        m_setup.pool.monitor().noteReply({ReplySummary::Other, "SESSION_ERROR", message}, {}, m_view->id());
        if (m_isAccepted)
            m_client->onEnded(QWebSocketProtocol::CloseCodeBadOperation, toQString(message));
        else
            m_client->onRefused({"SESSION_ERROR", message});
    }
    m_setup.pool.release(m_view->id());
    deleteLater();
}

void HostedSession::noteCutOff()
{
    if (!std::exchange(m_isCutOff, true) && m_setup.isListed && m_progress.episodes > 0
        && m_progress.isInEpisode)
        m_setup.pool.lostEpisodes().add();
}

bool HostedSession::continuesLostEpisode(const Message &message)
{
    if (m_progress.turns > 0 || !message.kind.isTurn || message.kind.counted != ReplySummary::Step
        || m_setup.attaches)
        return false;
    m_hasLostEpisode = m_hasLostEpisode || m_setup.pool.lostEpisodes().claim();
    return m_hasLostEpisode;
}

void HostedSession::takeReply(frames::Unit reply)
{
    m_hasReplied = true;
    m_window->release(this);
    Message message =
        std::exchange(m_current, std::nullopt).value_or(Message{.kind = {}, .asked = Clock::now()});
    if (message.isOurs) {
        takeState(reply.payload, message.asked);
        return proceed();
    }
    const ReplySummary summary = message.kind.summaryOf(reply.payload);
    m_setup.pool.monitor().noteReply(summary, Clock::now() - message.asked, m_view->id());
    if (message.kind.isTurn && summary.errorCode.empty())
        noteTurn(message, reply.payload);
    if (!m_holdsReply)
        deliver(reply);
    proceed();
}

void HostedSession::noteTurn(Message &message, std::string_view reply)
{
    const std::int64_t step = message.kind.counted == ReplySummary::Reset ? 0 : m_progress.step + 1;
    const Json result = m_setup.isWatchable ? scalarsAt(reply, "/data") : Json();
    const Json &reward = member(result, "reward");
    m_progress.noteTurn(step, reward.is_number() ? reward.get<double>() : 0.0,
                        member(result, "done") == true);
    if (!m_setup.isWatchable || !m_answersEach)
        return;
    m_latestMessage = std::move(message.text);
    m_latestReply = reply;
    m_holdsReply = m_observer != nullptr;
}

void HostedSession::takeState(std::string_view reply, Clock::time_point asked)
{
    const bool hasState = MessageKind().summaryOf(reply).errorCode.empty();
    const Json latest = parseJson(std::string_view(m_latestReply)).value_or(nullptr);
    const SessionSnapshot snapshot{m_progress.episodes,
                                   m_progress.step,
                                   m_progress.total,
                                   dataIn(m_latestMessage),
                                   dumpJson(member(latest, "data")),
                                   hasState ? dumpJson(dataIn(reply)) : "",
                                   member(latest, "rubric")};
    for (const auto &done : std::exchange(m_looks, {}))
        done({snapshot, m_progress.turns, Clock::now() - asked});
    if (m_observer && std::exchange(m_observedTurns, m_progress.turns) != m_progress.turns
        && !m_observer(snapshot))
        m_observer = nullptr;
    if (std::exchange(m_holdsReply, false))
        deliver({frames::Opcode::Text, m_latestReply});
}

void HostedSession::deliver(frames::Unit reply)
{
    if (!m_client)
        return;
    const std::size_t scores = m_addsScores ? startOfScores(reply.payload) : std::string_view::npos;
    if (scores == std::string_view::npos)
        return m_client->onReply(reply);
    const std::string asTheAppSent = std::string(reply.payload.substr(0, scores)) + '}';
    m_client->onReply({reply.opcode, asTheAppSent});
}

// OpenEnv's handler gets one message at a time, so that a watcher's request fits in between any two.
void HostedSession::proceed()
{
    if (!m_client || !m_isAccepted || (m_current && m_answersEach))
        return;
    const bool isUnobserved = m_observer && m_observedTurns != m_progress.turns;
    if (!m_latestReply.empty() && (isUnobserved || !m_looks.empty()))
        return transmit({{.isPlay = true}, frames::Opcode::Text, R"({"type":"state"})", Clock::now(), true});
    while (!m_waiting.empty() && !(m_current && m_answersEach)) {
        m_waitingBytes -= std::ssize(m_waiting.front().text) + hostedMessageOverhead;
        Message next = std::move(m_waiting.front());
        m_waiting.pop_front();
        transmit(std::move(next));
    }
}

void HostedSession::transmit(Message message)
{
    if (m_answersEach && continuesLostEpisode(message)) {
        const Refusal refusal = LostEpisodes::refusal();
        m_setup.pool.monitor().noteReply(refusal.summary(), {}, m_view->id());
        return deliver({frames::Opcode::Text, refusalMessage(m_setup.dialect, refusal)});
    }
    m_current = std::move(message);
    if (m_answersEach && m_hasReplied && m_current->kind.isPlay)
        m_window->request(this);
    else
        sendCall(false);
}

void HostedSession::sendCall(bool wantsReceipt)
{
    using enum WorkerLink::Kind;
    const WorkerLink::Kind kind = m_current->opcode == frames::Opcode::Binary ? Binary
                                  : !m_current->kind.isPlay                   ? Text
                                  : wantsReceipt                              ? PlayWithReceipt
                                                                              : Play;
    m_link.send(kind, m_current->text);
}

} // namespace es
