#pragma once

#include "languageserver.h"

#include "core/studio/check/checkmodel.h"

namespace es {

/// All that Edit lists and marks: what running the project has raised, then what is found as the user types,
/// and then Check's findings that have a line.
class EditorProblems : public QObject
{
    Q_OBJECT

public:
    EditorProblems(Documents &documents, LanguageServer &languageServer, CheckModel &check);

    /// They start with the entries of OpenTarget::problems().
    const std::vector<ProblemList::Entry> &entries() const { return m_entries; }
    bool isFromRunning(std::size_t index) const { return index < m_openTarget.problems().entries().size(); }

signals:
    void changed();

private:
    void checkTexts();
    void collect();

    Documents &m_documents;
    OpenTarget &m_openTarget = m_documents.openTarget();
    LanguageServer &m_languageServer;
    CheckModel &m_check;
    std::vector<Problem> m_inTexts;
    std::vector<ProblemList::Entry> m_entries;
    Delay m_pause{this, &EditorProblems::checkTexts, std::chrono::milliseconds(300)};
    LatestOnly m_checking{this};
};

} // namespace es
