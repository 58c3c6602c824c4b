#include "probe.h"

#include "core/base/steps.h"
#include "core/base/text.h"
#include "core/episode/compare.h"
#include "core/shapes/gridscene.h"
#include "core/shapes/resetarguments.h"

#include <QTimer>

namespace es {

Probe::Probe(Endpoint endpoint, RunSettings settings, Secrets &secrets, Callback<Findings> done)
    : m_endpoint(std::move(endpoint)),
      m_settings(std::move(settings)),
      m_secrets(secrets),
      m_done(std::move(done))
{
    QTimer::singleShot(0, this, &Probe::begin);
}

void Probe::begin()
{
    Findings &found = m_findings;
    const auto readScene = [this](const Callback<> &done) {
        if (!m_settings.readsStates && !m_endpoint.environment)
            return done({});
        m_client->send({Request::Kind::State, Json::object(), m_secrets.reveal(m_settings.query)},
                       [this, done](const Result<Reply> &state) {
                           if (state && looksLikeGridScene(state->value)) {
                               for (const char *name : {"agent_x", "agent_y", "grid"})
                                   m_findings.scene[name] = state->value[name];
                           }
                           done({});
                       });
    };
    runSteps(
        {[&](const Callback<> &done) {
             m_client = m_endpoint.connect(nullptr, storeIn(found.description, done));
         },
         [&](const Callback<> &done) { m_client->listTools(found.description, storeIn(found.tools, done)); },
         std::bind_front(&Probe::reset, this, 0), readScene, std::bind_front(&Probe::reset, this, 1),
         std::bind_front(&Probe::tryAnotherSession, this)},
        std::bind_front(&Probe::finish, this));
}

void Probe::tryAnotherSession(const Callback<> &done)
{
    if (!unrepeatedPart() || m_settings.reusesSessions || m_findings.description.isPlain())
        return done({});
    m_client.reset();
    // A server that allows one session has to free the last one first.
    QTimer::singleShot(std::chrono::milliseconds(200), this, [this, done] {
        m_client =
            m_endpoint.connect(&m_findings.description, [this, done](const Result<Description> &opened) {
                if (opened)
                    reset(2, done);
                else
                    done({});
            });
    });
}

std::optional<QString> Probe::unrepeatedPart() const
{
    const std::vector<Difference> found = differences(m_resets[0], m_resets[1], {}, 1);
    if (found.empty() || m_resets[0].is_null() || m_resets[1].is_null())
        return std::nullopt;
    return found.front().path.isEmpty() ? "their observation" : found.front().path;
}

QString Probe::seedWarning() const
{
    if (!m_findings.description.takesSeed())
        return "The server takes no seed, so episodes may not repeat, and pair by chance.";
    if (!unrepeatedPart())
        return {};
    if (differences(m_resets[0], m_resets[2], {}, 1).empty())
        return "The environment ignores its seed, and each new session begins alike. So all episodes may be "
               "one and the same: reuse sessions to get others.";
    return compose("Two resets with one seed differ in %1, so episodes may not repeat, and pair by chance.",
                   *unrepeatedPart());
}

void Probe::reset(std::size_t number, const Callback<> &done)
{
    Json &result = m_resets.at(number);
    m_secrets.learnFields(m_findings.description.schemas);
    m_secrets.learnFields(m_findings.tools);
    Request request{Request::Kind::Reset, m_secrets.reveal(m_secrets.conceal(m_settings.reset)),
                    m_secrets.reveal(m_secrets.conceal(m_settings.query))};
    if (m_findings.description.takesSeed())
        request.data["seed"] = m_settings.seedOf(number == 2 ? 1 : 0);
    m_client->send(request, [this, &result, number, done](const Result<Reply> &reply) {
        if (reply && number == 0)
            m_findings.result = reply->value;
        result = reply ? member(reply->value, "observation") : Json();
        // Any other failure may be that seed's alone, and is for its episode to report.
        const bool isFull = number == 0 && !reply && reply.error().origin == Error::Origin::FullServer;
        done(isFull ? Failure(reply.error()) : Result<>());
    });
}

void Probe::finish(const Result<> &outcome)
{
    m_client.reset();
    if (!outcome && outcome.error().origin == Error::Origin::FullServer) {
        if (m_backoff.hasWaitedLong())
            emit waitingForRoom();
        return QTimer::singleShot(m_backoff.next(), this, &Probe::begin);
    }
    m_findings.warnings += unknownResetArguments(m_findings.description, m_settings.reset);
    if (const QString warning = seedWarning(); !warning.isEmpty())
        m_findings.warnings.append(warning);
    m_done(outcome.map([this] { return m_findings; }));
}

} // namespace es
