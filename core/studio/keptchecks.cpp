#include "keptchecks.h"

#include "core/client/remoteclient.h"
#include "core/runner/projectrunner.h"

namespace es {

void KeptChecks::run(Runner &runner, const Project &project, const EpisodeHeader &header,
                     const Connection &connection, const std::shared_ptr<Secrets> &secrets,
                     const IgnoreRules &ignored)
{
    stop();
    const QStringList paths = keptEpisodes(project.folder);
    if (paths.isEmpty())
        return;
    m_total = static_cast<int>(paths.size());
    m_runner = &runner;
    emit changed();

    const auto note = [this](const KeptResult &result) {
        ++m_checked;
        m_passed += static_cast<int>(result.outcome.has_value());
        m_problems.removeKept(result.path);
        if (!result.outcome)
            m_problems.add({{result.outcome.error(), {}, true}, result});
        emit changed();
    };
    const auto check = [=, this](Owned<EnvClient> client) {
        m_client = std::move(client);
        m_client->open([=, this](const Result<Description> &opened) {
            if (opened)
                checkKeptEpisodes(*m_client, header, secrets, paths, ignored, note, [this] { release(); });
            else
                fail(secrets->scrubbed(opened.error()));
        });
    };
    auto *separate = qobject_cast<ProjectRunner *>(&runner);
    if (!separate) {
        // They would run on this thread, so the live episode is painted first.
        m_client = runner.createClient(this);
        return QTimer::singleShot(std::chrono::milliseconds(50), m_client.get(),
                                  [this, check, client = m_client.get()] {
                                      if (m_client.get() == client)
                                          check(std::move(m_client));
                                  });
    }
    // Many servers allow one session, or hold one episode for all.
    separate->openSpare([=, this](const Result<QUrl> &url) {
        if (url)
            check(Owned<EnvClient>(new RemoteClient(*url, connection, this)));
        else
            fail(secrets->scrubbed(url.error()));
    });
}

Result<> KeptChecks::accept(const KeptResult &kept)
{
    return keepEpisode(*kept.replayed, kept.path).map([&] {
        m_passed = std::min(m_passed + 1, m_total);
        m_problems.removeKept(kept.path);
        emit changed();
        emit accepted(kept.path);
    });
}

void KeptChecks::stop()
{
    release();
    m_total = m_checked = m_passed = 0;
    emit changed();
}

void KeptChecks::fail(const Error &error)
{
    m_checked = m_total;
    m_problems.add({{{error.code, "The kept episodes cannot be played. " + error.message,
                      "They need a second copy of the server, beside the live one.", error.place},
                     {},
                     true}});
    release();
    emit changed();
}

void KeptChecks::release()
{
    m_client.reset();
    if (auto *separate = qobject_cast<ProjectRunner *>(std::exchange(m_runner, nullptr).data()))
        separate->closeSpare();
}

} // namespace es
