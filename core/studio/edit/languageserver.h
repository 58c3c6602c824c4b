#pragma once

#include "documents.h"
#include "projectpython.h"

#include "core/devtools/languageclient.h"

namespace es {

/// Keeps ty running for the open project while a Python file is open, and tells it what the editor has.
class LanguageServer : public QObject
{
    Q_OBJECT

public:
    /// A larger file is left to the editor alone.
    static constexpr qsizetype longestText = 1'000'000;

    explicit LanguageServer(Documents &documents);

    /// The user's preference.
    bool isEnabled() const;
    void setEnabled(bool isEnabled);

    /// Null unless the server runs and knows the document. It has the latest text of every open file.
    LanguageClient *clientFor(const Document &document);
    /// For the status bar. Empty while all is well.
    const QString &status() const { return m_status; }
    /// The server's diagnostics for the open files.
    const std::vector<ProblemList::Entry> &problems() const { return m_problems; }

signals:
    void statusChanged();
    void problemsChanged();

private:
    void followProject();
    Task<> start(ProjectPython python);
    void stop();
    void noteEnd(const Error &reason);
    void sendTexts();
    void sendChangesOnDisk();
    Task<> diagnose();
    void setProblems(std::vector<ProblemList::Entry> problems);
    void setStatus(const QString &status);

    Documents &m_documents;
    OpenTarget &m_openTarget = m_documents.openTarget();
    /// The interpreter, packages and search paths that the server was started with. A change restarts it.
    QStringList m_surroundings;
    Owned<LanguageClient> m_client;
    int m_restarts = 0;
    QString m_status;
    std::vector<ProblemList::Entry> m_problems;
    struct Texts
    {
        /// As the file was when it was opened.
        QString first;
        QString latest = {};
    };
    /// By real path.
    QMap<QString, Texts> m_texts;
    /// The delay leaves the processor to the project's restart after a save.
    Delay m_following{this, &LanguageServer::followProject, std::chrono::milliseconds(300)};
    Delay m_sending{this, &LanguageServer::sendTexts, std::chrono::milliseconds(300)};
    LatestOnly m_listing{this};
    TaskSlot m_diagnosing{this};
    TaskSlot m_starting{this};
};

} // namespace es
