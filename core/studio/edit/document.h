#pragma once

#include "core/base/delay.h"
#include "core/edit/drafts.h"
#include "core/edit/textfile.h"

#include <QObject>

namespace es {

/// One open file: its text, what the disk has, and the draft that survives a crash. It needs no editor.
class Document : public QObject
{
    Q_OBJECT

public:
    /// A change on disk that the editor has not loaded.
    enum class Conflict { None, Changed, Deleted };

    /// `owner` is as in Drafts.
    Document(QString path, QString owner, Drafts &drafts);
    ~Document() override;

    const QString &path() const { return m_path; }
    /// Call this after the file has been renamed.
    void setPath(const QString &path);

    QString text() const { return m_editorText ? m_editorText() : m_text; }
    void setText(const QString &text);
    QString lineEnd() const { return asEdited().lineEnd(); }
    /// Hands the text and its undo history to an editor, so that a keystroke does not copy the whole file.
    /// The editor reports through noteEdit() and setModified(). An empty function takes the text back.
    void setEditor(std::function<QString()> editorText);
    void noteEdit();
    void setModified(bool isModified);

    bool isDirty() const { return m_isModified && !m_unreadable; }
    Conflict conflict() const { return m_conflict; }
    /// Why the file could not be read, if it could not.
    const std::optional<Error> &unreadable() const { return m_unreadable; }
    /// Why the last save, or the last draft, failed.
    const std::optional<Error> &problem() const { return m_problem; }
    bool isRestored() const { return m_isRestored && isDirty(); }
    QString formatCaption() const { return m_format; }

    /// Reloads the file from disk, unless that would lose unsaved changes.
    void checkDisk();
    /// Never overwrites a change on disk that the user has not decided on.
    bool save();
    void saveAsUtf8();
    void saveCopy(const QString &path);
    /// takeFromDisk() and keepMine() resolve a conflict. takeFromDisk() can be undone.
    void takeFromDisk();
    void keepMine();
    void restore(const Drafts::Draft &draft);
    /// Drops the draft, so that the unsaved text is not restored later.
    void discard();

signals:
    void pathChanged(const QString &path);
    /// Emitted when the document itself replaces the text, and not for edits in its editor.
    void textReplaced(const QString &text, bool isModified);
    /// The dirty flag, the conflict, the problem or the format has changed.
    void stateChanged();
    void saved();
    /// The text has changed, in the editor or otherwise.
    void edited();

private:
    TextFile asEdited() const;
    bool write(bool differsFromDisk);
    void take(const Result<TextFile> &file);
    void replaceText(const QString &text, bool isModified);
    Result<> writeDraft();
    void keepDraft();

    QString m_path;
    const QString m_owner;
    Drafts &m_drafts;
    QString m_text;
    std::function<QString()> m_editorText;
    bool m_isModified = false;
    /// The file as it was at the last read, write or resolved conflict.
    TextFile m_onDisk;
    QString m_format;
    Conflict m_conflict = Conflict::None;
    std::optional<Error> m_unreadable;
    std::optional<Error> m_problem;
    bool m_isRestored = false;
    /// Set if a restored draft was based on a text that differs from the one on disk.
    std::optional<QString> m_olderOriginal;
    Delay m_draftDelay{this, &Document::keepDraft, std::chrono::milliseconds(300)};
};

} // namespace es
