#pragma once

#include "codeeditor.h"

#include "core/edit/drafts.h"
#include "core/edit/textfile.h"

#include <QTimer>

namespace es {

/// One open file: what ties its editor to the disk, and to the draft that survives a crash.
class OpenFile : public QObject
{
    Q_OBJECT

public:
    /// What the disk has that the editor has not taken in.
    enum class Conflict { None, Changed, Deleted };

    /// `owner` is as in Drafts. The editor must outlive this.
    OpenFile(QString path, QString owner, Drafts &drafts, CodeEditor &editor);
    ~OpenFile() override;

    const QString &path() const { return m_path; }
    /// After the file has been renamed.
    void setPath(const QString &path);
    bool isDirty() const { return m_editor.isModified() && !m_unreadable; }
    Conflict conflict() const { return m_conflict; }
    /// Why it has no text.
    const std::optional<Error> &unreadable() const { return m_unreadable; }
    /// Why the last save, or the last draft, failed.
    const std::optional<Error> &problem() const { return m_problem; }
    bool isRestored() const { return m_isRestored && isDirty(); }
    QString formatCaption() const { return m_format; }

    /// Takes in what the disk has now, unless there are changes to lose.
    void checkDisk();
    /// Writes nothing over a change on disk that the user has not decided on.
    bool save();
    void saveAsUtf8();
    void saveCopy(const QString &path);
    /// The two ways out of a conflict. The first can be undone.
    void takeFromDisk();
    void keepMine();
    void restore(const Drafts::Draft &draft);
    /// The unsaved text is not to come back.
    void discard();

signals:
    void changed();
    void saved();

private:
    TextFile asEdited() const;
    bool write(bool differsFromDisk);
    void take(const Result<TextFile> &file);
    void keepDraft();

    QString m_path;
    const QString m_owner;
    Drafts &m_drafts;
    CodeEditor &m_editor;
    /// As it was when last read, written or decided on.
    TextFile m_onDisk;
    QString m_format;
    Conflict m_conflict = Conflict::None;
    std::optional<Error> m_unreadable;
    std::optional<Error> m_problem;
    bool m_isRestored = false;
    /// A restored draft began from another text than the disk has.
    std::optional<QString> m_olderOriginal;
    QTimer m_draftDelay;
};

} // namespace es
