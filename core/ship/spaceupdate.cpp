#include "spaceupdate.h"

#include "core/base/text.h"

namespace es {

SpaceUpdate::SpaceUpdate(HubClient &hub, const ShipPlan &plan, SpacePlan space,
                         const std::vector<OutgoingFile> &staged)
    : m_hub(hub),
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

Task<> SpaceUpdate::run()
{
    if (!m_space.state.info)
        ES_TRY(
            accounted(m_space.resulting.isPrivate == true ? "created it as private" : "created it as public",
                      create()));
    ES_TRY(confirm());
    ES_TRY(makeSettings());
    ES_RETURN(commit());
}

Task<> SpaceUpdate::create()
{
    ES_TRY_VALUE(m_hasCreated, m_hub.createSpace(m_space.id, m_space.resulting.isPrivate == true,
                                                 m_space.changes.hardware));
    co_return {};
}

// A build takes minutes, in which somebody may have changed the Space, or created it.
Task<> SpaceUpdate::confirm()
{
    ES_TRY_VALUE(m_info, m_hub.info(m_space.id));
    m_request.parent = m_info.sha;
    const std::optional<SpaceInfo> &planned = m_space.state.info;
    const bool isExposed =
        !m_info.isPrivate && m_space.resulting.isPrivate == true && !m_space.changes.isPrivate;
    bool hasChanged = planned && (planned->sha != m_info.sha || isExposed);
    if (!planned && !m_hasCreated) {
        // An empty one is ours, from an attempt whose answer was lost.
        ES_TRY_VALUE(const RemoteFiles files, m_hub.files(m_request.repo, m_info.sha));
        hasChanged = !isEmptySpace(files);
    }
    if (hasChanged)
        co_return fail(ErrorCode::Failed,
                       compose("The Space %1 has changed since the plan was made.", m_space.id),
                       "Ship again.");
    co_return {};
}

Task<> SpaceUpdate::makeSettings()
{
    const SpaceSettings &changes = m_space.changes;
    const QString &id = m_space.id;
    if (changes.isPrivate && m_info.mayDifferFrom(*changes.isPrivate)
        && !(m_hasCreated && m_info.isPrivate == changes.isPrivate))
        ES_TRY(accounted(*changes.isPrivate ? "made it private" : "made it public",
                         m_hub.setPrivate(m_request.repo, *changes.isPrivate)));
    const qsizetype withoutRestart = m_made.size();
    if (!changes.hardware.isEmpty() && changes.hardware != m_info.runtime.hardware)
        ES_TRY(accounted("set the hardware to " + changes.hardware, m_hub.setHardware(id, changes.hardware)));
    for (const QString &name : changes.variables.keys())
        ES_TRY(accounted("set the variable " + name,
                         m_hub.setEntry(id, "variables", name, changes.variables[name])));
    for (const QString &name : m_space.droppedVariables)
        ES_TRY(accounted("removed the variable " + name, m_hub.removeEntry(id, "variables", name)));
    for (const QString &name : changes.secrets.keys())
        ES_TRY(
            accounted("set the secret " + name, m_hub.setEntry(id, "secrets", name, changes.secrets[name])));
    m_restarts = m_made.size() > withoutRestart;
    m_info.isPrivate = changes.isPrivate.value_or(m_info.isPrivate);
    m_info.isProtected = m_info.isProtected && !changes.isPrivate;
    co_return {};
}

Task<> SpaceUpdate::accounted(QString what, Task<> change)
{
    const Result<> outcome = co_await change;
    if (outcome) {
        m_made.append(what);
        emit logged(compose("%1: %2", m_space.id, what));
    } else if (leavesOutcomeOpen(outcome.error())) {
        m_perhapsMade.append(what);
    }
    co_return outcome;
}

Task<> SpaceUpdate::commit()
{
    m_commit.emplace(m_hub, m_request);
    connect(&*m_commit, &RepoCommit::progressed, this, &SpaceUpdate::progressed);
    connect(&*m_commit, &RepoCommit::logged, this, &SpaceUpdate::logged);
    ES_TRY_VALUE(m_receipt, m_commit->send());
    const RepoCommit::Receipt &receipt = *m_receipt;
    if (m_request.opensPullRequest && receipt.pullRequestUrl.isEmpty())
        co_return fail(ErrorCode::Failed, "The Hub opened no pull request.",
                       "Look at the Space's Community tab.");
    if (!receipt.sha.isEmpty())
        m_info.sha = receipt.sha;
    emit logged(m_request.opensPullRequest ? "Opened " + receipt.pullRequestUrl
                : receipt.sha.isEmpty()    ? compose("%1 has these files already.", m_space.id)
                                           : compose("%1: committed %2", m_space.id, receipt.sha.left(7)));
    co_return {};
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
