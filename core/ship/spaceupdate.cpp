#include "spaceupdate.h"

#include "core/base/steps.h"
#include "core/base/text.h"

namespace es {

SpaceUpdate::SpaceUpdate(HubClient &hub, const ShipPlan &plan, SpacePlan space,
                         const std::vector<OutgoingFile> &staged, QObject *parent)
    : QObject(parent),
      m_hub(hub),
      m_space(std::move(space)),
      m_request{Repo::space(m_space.id),
                {},
                compose("Ship %1 with EnvStudio", shortened(plan.project.name.simplified(), 80)),
                {},
                m_space.removed,
                plan.request.space.opensPullRequest}
{
    const QStringList sent = m_space.added + m_space.changed;
    const QSet<QString> paths(sent.begin(), sent.end());
    std::ranges::copy_if(staged, std::back_inserter(m_request.files),
                         [&](const OutgoingFile &file) { return paths.contains(file.path); });
    if (const auto readme = std::ranges::find(m_request.files, "README.md", &OutgoingFile::path);
        m_space.readme && readme != m_request.files.end())
        *readme = *m_space.readme;
    if (m_space.record)
        m_request.files.push_back(*m_space.record);
}

void SpaceUpdate::start(const Callback<> &done)
{
    runSteps({std::bind_front(&SpaceUpdate::create, this), std::bind_front(&SpaceUpdate::confirm, this),
              std::bind_front(&SpaceUpdate::makeSettings, this), std::bind_front(&SpaceUpdate::commit, this)},
             done);
}

void SpaceUpdate::create(const Callback<> &done)
{
    if (m_space.state.info)
        return done({});
    const bool isPrivate = m_space.resulting.isPrivate == true;
    accounted(isPrivate ? "Created it as private" : "Created it as public",
              [this, isPrivate](const Callback<> &next) {
                  m_hub.createSpace(m_space.id, isPrivate, m_space.changes.hardware,
                                    onSuccess(next, [this, next](bool isNew) {
                                        m_hasCreated = isNew;
                                        next({});
                                    }));
              })(done);
}

// A build takes minutes, in which somebody may have changed the Space, or created it.
void SpaceUpdate::confirm(const Callback<> &done)
{
    m_hub.info(
        m_space.id, onSuccess(done, [this, done](const SpaceInfo &info) {
            m_info = info;
            m_request.parent = info.sha;
            const std::optional<SpaceInfo> &planned = m_space.state.info;
            const bool isExposed =
                !info.isPrivate && m_space.resulting.isPrivate == true && !m_space.changes.isPrivate;
            const Failure outdated =
                fail(ErrorCode::Failed,
                     compose("The Space %1 has changed since the plan was made.", m_space.id), "Ship again.");
            if (planned && (planned->sha != info.sha || isExposed))
                return done(outdated);
            if (planned || m_hasCreated)
                return done({});
            // An empty one is ours, from an attempt whose answer was lost.
            m_hub.files(m_request.repo, info.sha, onSuccess(done, [outdated, done](const RemoteFiles &files) {
                            done(isEmptySpace(files) ? Result<>() : outdated);
                        }));
        }));
}

void SpaceUpdate::makeSettings(const Callback<> &done)
{
    const SpaceSettings &changes = m_space.changes;
    const QString &id = m_space.id;
    std::vector<AsyncStep> steps;
    if (changes.isPrivate && m_info.mayDifferFrom(*changes.isPrivate)
        && !(m_hasCreated && m_info.isPrivate == changes.isPrivate)) {
        steps.push_back(
            accounted(*changes.isPrivate ? "Made it private" : "Made it public",
                      std::bind_front(&HubClient::setPrivate, &m_hub, m_request.repo, *changes.isPrivate)));
    }
    const std::size_t withoutRestart = steps.size();
    if (!changes.hardware.isEmpty() && changes.hardware != m_info.runtime.hardware)
        steps.push_back(accounted("Set the hardware to " + changes.hardware,
                                  std::bind_front(&HubClient::setHardware, &m_hub, id, changes.hardware)));
    for (const auto &[name, value] : changes.variables.asKeyValueRange())
        steps.push_back(accounted("Set the variable " + name, std::bind_front(&HubClient::setEntry, &m_hub,
                                                                              id, "variables", name, value)));
    for (const QString &name : m_space.droppedVariables)
        steps.push_back(accounted("Removed the variable " + name,
                                  std::bind_front(&HubClient::removeEntry, &m_hub, id, "variables", name)));
    for (const auto &[name, value] : changes.secrets.asKeyValueRange())
        steps.push_back(accounted("Set the secret " + name,
                                  std::bind_front(&HubClient::setEntry, &m_hub, id, "secrets", name, value)));
    m_restarts = steps.size() > withoutRestart;
    runSteps(std::move(steps), onSuccess(done, [this, done] {
                 m_info.isPrivate = m_space.changes.isPrivate.value_or(m_info.isPrivate);
                 m_info.isProtected = m_info.isProtected && !m_space.changes.isPrivate;
                 done({});
             }));
}

AsyncStep SpaceUpdate::accounted(const QString &what, AsyncStep step)
{
    return [this, what, step = std::move(step)](const Callback<> &done) {
        step([this, what, done](const Result<> &outcome) {
            const QString inSentence = what.front().toLower() + what.mid(1);
            if (outcome) {
                m_made.append(inSentence);
                emit logged(compose("%1: %2", m_space.id, inSentence));
            } else if (leavesOutcomeOpen(outcome.error())) {
                m_perhapsMade.append(inSentence);
            }
            done(outcome);
        });
    };
}

void SpaceUpdate::commit(const Callback<> &done)
{
    m_commit.reset(new RepoCommit(m_hub, m_request, this));
    connect(m_commit.get(), &RepoCommit::progressed, this, &SpaceUpdate::progressed);
    connect(m_commit.get(), &RepoCommit::logged, this, &SpaceUpdate::logged);
    m_commit->start(onSuccess(done, [this, done](const RepoCommit::Receipt &receipt) {
        m_receipt = receipt;
        if (m_request.opensPullRequest && receipt.pullRequestUrl.isEmpty())
            return done(fail(ErrorCode::Failed, "The Hub opened no pull request.",
                             "Look at the Space's Community tab."));
        if (!receipt.sha.isEmpty())
            m_info.sha = receipt.sha;
        emit logged(m_request.opensPullRequest ? "Opened " + receipt.pullRequestUrl
                    : receipt.sha.isEmpty()    ? compose("%1 has these files already.", m_space.id)
                                            : compose("%1: committed %2", m_space.id, receipt.sha.left(7)));
        done({});
    }));
}

QString SpaceUpdate::account() const
{
    const QString &id = m_space.id;
    const bool isInDoubt = m_commit && m_commit->mayHaveArrived();
    QStringList sentences;
    if (m_request.opensPullRequest)
        return compose(m_receipt   ? "A pull request was opened on %1."
                       : isInDoubt ? "A pull request may have been opened on %1."
                                   : "The Space %1 is as it was.",
                       id);
    if (m_receipt)
        sentences << compose("The Space %1 was fully updated.", id);
    else if (isInDoubt)
        sentences << compose("The commit was sent and not confirmed, so %1 has all of the new files or none.",
                             id);
    else if (!m_made.isEmpty() || !m_perhapsMade.isEmpty())
        sentences << compose("The files of %1 are as they were.", id);
    else
        sentences << compose(
            m_space.state.info ? "The Space %1 is as it was." : "The Space %1 was not created.", id);
    if (!m_made.isEmpty())
        sentences << compose("Done: %1.", m_made.join(", "));
    if (!m_perhapsMade.isEmpty())
        sentences << compose("Perhaps done: %1.", m_perhapsMade.join(", "));
    return sentences.join(' ');
}

QUrl SpaceUpdate::link() const
{
    return m_request.opensPullRequest ? QUrl(m_receipt->pullRequestUrl)
                                      : m_hub.access().pageOf(Repo::space(m_space.id));
}

BuildWatch::Expect SpaceUpdate::expectation() const
{
    using enum BuildWatch::Expect;
    return !m_receipt->sha.isEmpty() ? Build : m_restarts ? Restart : NoChange;
}

} // namespace es
