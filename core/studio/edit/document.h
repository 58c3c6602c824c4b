#pragma once

#include "core/edit/drafts.h"
#include "core/edit/textfile.h"

#include <QObject>
#include <QTimer>

namespace es {

/// One open file: its text, what the disk has, and the draft that survives a crash. It needs no editor.
class Document : public QObject
{
    Q_OBJECT

public:
    /// What the disk has that the editor has not taken in.
    enum class Conflict { None, Changed, Deleted };

    /// `owner` is as in Drafts.
    Document(QString path, QString owner, Drafts &drafts);
    ~Document() override;

    const QString &path() const { return m_path; }
    /// After the file has been renamed.
    void setPath(const QString &path);

    QString text() const { return m_editorText ? m_editorText() : m_text; }
    void setText(const QString &text);
    QString lineEnd() const { return asEdited().lineEnd(); }
    /// An editor holds the text from here on, with its undo history, so that no key copies the whole file. It
    /// reports through noteEdit() and setModified(). An empty function takes the text back.
    void setEditor(std::function<QString()> editorText);
    void noteEdit();
    void setModified(bool isModified);

    bool isDirty() const { return m_isModified && !m_unreadable; }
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
    void pathChanged(const QString &path);
    /// By the document itself, and not by its editor.
    void textReplaced(const QString &text, bool isModified);
    /// Whether it is dirty, its conflict, its problem or its format.
    void stateChanged();
    void saved();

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
