#include "editorproblems.h"

#include "textcheck.h"

namespace es {

EditorProblems::EditorProblems(Documents &documents, LanguageServer &languageServer, CheckModel &check)
    : m_documents(documents), m_languageServer(languageServer), m_check(check)
{
    const auto checkSoon = [this] { m_pause.start(); };
    connect(&documents, &Documents::opened, this, checkSoon);
    connect(&documents, &Documents::closed, this, checkSoon);
    connect(&documents, &Documents::edited, this, [this](const Document &document) {
        if (!isPythonFile(document.path()))
            m_pause.start();
    });
    // What a save has fixed must not come back from here when the run's problems are cleared.
    connect(&m_openTarget, &OpenTarget::saved, this, [this] {
        m_inTexts.clear();
        m_pause.start();
        collect();
    });
    connect(&m_openTarget.problems(), &ProblemList::changed, this, &EditorProblems::collect);
    connect(&languageServer, &LanguageServer::problemsChanged, this, &EditorProblems::collect);
    connect(&check, &CheckModel::changed, this, [this] {
        if (!m_check.isBusy())
            collect();
    });
}

void EditorProblems::checkTexts()
{
    QMap<QString, QString> texts;
    for (const Document *document : m_documents.all()) {
        if (!document->unreadable() && !isPythonFile(document->path()))
            texts[document->path()] = document->text();
    }
    const auto check = [texts, owner = m_documents.owner()] {
        std::vector<Problem> all;
        for (auto file = texts.begin(); file != texts.end(); ++file)
            std::ranges::move(problemsInText(file.key(), *file, owner), std::back_inserter(all));
        return all;
    };
    m_checking.run(!texts.isEmpty(), check, [this](std::vector<Problem> found) {
        m_inTexts = std::move(found);
        collect();
    });
}

void EditorProblems::collect()
{
    const std::vector<ProblemList::Entry> &raised = m_openTarget.problems().entries();
    std::vector<ProblemList::Entry> found = m_languageServer.problems();
    for (const Problem &problem : m_inTexts)
        found.push_back({problem});
    for (const CheckResult &result : m_check.report().results) {
        const bool isOutdated = m_check.isOutdated() && result.info().level > CheckLevel::Static;
        for (const Finding &finding : result.findings) {
            ProblemList::Entry entry{finding};
            entry.isWarning = isOutdated || result.statusOf(finding) != CheckResult::Status::Failed;
            entry.error.message.prepend(isOutdated ? "Check, before a save: " : "Check: ");
            const auto isListed = [&](const Problem &other) {
                return other.error.summary() == finding.error.summary();
            };
            if (entry.line() > 0 && result.statusOf(finding) <= CheckResult::Status::Warned
                && std::ranges::none_of(found, isListed))
                found.push_back(entry);
        }
    }
    std::erase_if(found, [&](const ProblemList::Entry &entry) {
        return std::ranges::any_of(
            raised, [&](const Problem &other) { return other.error.place == entry.error.place; });
    });
    std::ranges::stable_partition(found, std::not_fn(&Problem::isWarning));
    if (m_entries.empty() && raised.empty() && found.empty())
        return;
    m_entries = raised;
    std::ranges::move(found, std::back_inserter(m_entries));
    emit changed();
}

} // namespace es
