#pragma once

#include "diskwatch.h"

#include "core/base/text.h"
#include "core/studio/target/opentarget.h"

namespace es {

/// The open files of the open project or level. Saving one reloads the target.
class Documents : public QObject
{
    Q_OBJECT

public:
    explicit Documents(OpenTarget &openTarget);

    /// The project's folder or the level's file. Empty for a target with nothing to edit.
    const QString &owner() const { return m_owner; }
    /// Opens the file and makes it current. A file has one document, whichever link leads to it.
    Document &open(const QString &path);
    /// `path` as it is below owner(). Python and a language server name files by where they really are.
    QString ownPath(const QString &path) const;
    /// Unsaved text stays in its draft.
    void close(Document &document);
    std::vector<Document *> all() const
    {
        return mapped<std::vector<Document *>>(m_documents, &std::unique_ptr<Document>::get);
    }
    /// Null if nothing is open.
    Document *current() const { return m_current < 0 ? nullptr : m_documents.at(m_current).get(); }
    void setCurrent(int index);
    void followRename(const QString &from, const QString &to);
    /// Closes what was at or below `path`, unless it has changes.
    void followRemoval(const QString &path);

    /// Maps each path to its unsaved text.
    QMap<QString, QString> unsavedTexts() const;
    /// The files of `owner` whose unsaved text is in a draft.
    QStringList draftedFiles(const QString &owner);
    /// The projects and levels that were left with unsaved drafts since the studio started.
    QStringList ownersLeftUnsaved();
    /// The first file that cannot be saved becomes the current one.
    bool saveAll();
    void discardAll();

    OpenTarget &openTarget() const { return m_openTarget; }

signals:
    /// Every document of `previous` has been closed, and none of the new owner's is open yet.
    void ownerChanged(const QString &previous);
    /// The new document is last in the list.
    void opened(es::Document &document);
    /// The document is destroyed after this.
    void closed(int index);
    void currentChanged(int index);
    void edited(es::Document &document);
    void draftUnreadable(const es::Error &error);

private:
    void followTarget();
    void remember() const;

    OpenTarget &m_openTarget;
    Drafts m_drafts;
    DiskWatch m_disk;
    QString m_owner;
    QSet<QString> m_leftOwners;
    std::vector<std::unique_ptr<Document>> m_documents;
    int m_current = -1;
    bool m_isSavingAll = false;
};

/// Whether two paths lead to one file.
bool isSameFile(const QString &one, const QString &other);

} // namespace es
