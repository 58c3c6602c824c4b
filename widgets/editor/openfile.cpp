#include "openfile.h"

#include "core/base/userfolders.h"

#include <QFileInfo>

namespace es {

OpenFile::OpenFile(QString path, QString owner, Drafts &drafts, CodeEditor &editor)
    : m_path(std::move(path)), m_owner(std::move(owner)), m_drafts(drafts), m_editor(editor)
{
    editor.setLanguage(Language::of(m_path));
    take(TextFile::read(m_path));
    editor.SendScintilla(CodeEditor::SCI_EMPTYUNDOBUFFER);

    m_draftDelay.setSingleShot(true);
    m_draftDelay.setInterval(std::chrono::milliseconds(300));
    m_draftDelay.callOnTimeout(this, &OpenFile::keepDraft);
    connect(&editor, &CodeEditor::textChanged, this, [this] {
        // Not started anew, or steady typing would put it off for ever.
        if (!m_draftDelay.isActive())
            m_draftDelay.start();
    });
    connect(&editor, &CodeEditor::modificationChanged, this, &OpenFile::changed);
}

OpenFile::~OpenFile()
{
    blockSignals(true);
    if (m_draftDelay.isActive())
        keepDraft();
}

void OpenFile::setPath(const QString &path)
{
    m_drafts.drop(m_owner, std::exchange(m_path, path));
    m_editor.setLanguage(Language::of(path));
    keepDraft();
    emit changed();
}

bool OpenFile::save()
{
    checkDisk();
    return m_conflict != Conflict::Changed && !m_unreadable
           && write(isDirty() || m_conflict == Conflict::Deleted);
}

bool OpenFile::write(bool differsFromDisk)
{
    const TextFile edited = asEdited();
    const Result<> written = differsFromDisk ? edited.write(m_path) : Result<>();
    m_problem = written ? std::nullopt : std::optional(written.error());
    if (written)
        take(edited);
    keepDraft();
    emit changed();
    if (written)
        emit saved();
    return written.has_value();
}

void OpenFile::saveAsUtf8()
{
    m_onDisk.encoding = QStringConverter::Utf8;
    save();
}

void OpenFile::saveCopy(const QString &path)
{
    const Result<> written = asEdited().write(path);
    m_problem = written ? std::nullopt : std::optional(written.error());
    emit changed();
}

void OpenFile::takeFromDisk()
{
    take(TextFile::read(m_path));
    m_problem.reset();
    keepDraft();
    emit changed();
}

void OpenFile::keepMine()
{
    m_onDisk = TextFile::read(m_path).value_or(m_onDisk);
    m_olderOriginal.reset();
    m_conflict = Conflict::None;
    write(true);
}

void OpenFile::restore(const Drafts::Draft &draft)
{
    m_unreadable.reset();
    m_editor.replaceText(draft.text);
    m_editor.adoptHabits(asEdited().lineEnd());
    m_format = asEdited().formatCaption();
    m_isRestored = isDirty();
    if (isDirty() && draft.originalHash != shortHash(m_onDisk.text.toUtf8()))
        m_olderOriginal = draft.originalHash;
    keepDraft();
    checkDisk();
    emit changed();
}

void OpenFile::discard()
{
    m_editor.setModified(false);
    keepDraft();
}

TextFile OpenFile::asEdited() const
{
    return {m_editor.text(), m_onDisk.encoding, m_onDisk.hasBom};
}

void OpenFile::take(const Result<TextFile> &file)
{
    m_unreadable = file ? std::nullopt : std::optional(file.error());
    m_onDisk = file.value_or(TextFile());
    m_conflict = Conflict::None;
    m_isRestored = false;
    m_olderOriginal.reset();
    m_editor.replaceText(m_onDisk.text);
    m_editor.setModified(false);
    m_editor.adoptHabits(m_onDisk.lineEnd());
    m_format = m_onDisk.formatCaption();
}

void OpenFile::checkDisk()
{
    const Conflict before = m_conflict;
    const bool exists = QFileInfo::exists(m_path);
    const Result<TextFile> file = TextFile::read(m_path);
    const bool isSame = file && file->text == m_onDisk.text && !m_olderOriginal && !m_unreadable;
    m_conflict = !exists ? Conflict::Deleted : isSame ? Conflict::None : Conflict::Changed;
    const bool loads = exists && !isDirty() && (!isSame || file->formatCaption() != m_onDisk.formatCaption());
    if (loads)
        take(file);
    if (loads || m_conflict != before)
        emit changed();
}

void OpenFile::keepDraft()
{
    m_draftDelay.stop();
    if (!isDirty())
        return m_drafts.drop(m_owner, m_path);
    const Result<> kept = m_drafts.keep(
        m_owner, {m_path, m_editor.text(), m_olderOriginal.value_or(shortHash(m_onDisk.text.toUtf8()))});
    if (kept || m_problem)
        return;
    m_problem =
        Error{ErrorCode::Io, "Your unsaved changes would not survive a crash. " + kept.error().message,
              "Save them, or make room on the disk.", kept.error().place};
    emit changed();
}

} // namespace es
