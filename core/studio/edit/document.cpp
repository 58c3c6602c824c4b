#include "document.h"

#include "core/base/userfolders.h"

#include <QFileInfo>

namespace es {

Document::Document(QString path, QString owner, Drafts &drafts)
    : m_path(std::move(path)), m_owner(std::move(owner)), m_drafts(drafts)
{
    take(TextFile::read(m_path));
}

Document::~Document()
{
    if (m_draftDelay.isActive())
        std::ignore = writeDraft();
}

void Document::setPath(const QString &path)
{
    m_drafts.drop(m_owner, std::exchange(m_path, path));
    keepDraft();
    emit pathChanged(path);
}

void Document::setText(const QString &text)
{
    replaceText(text, m_isModified || text != this->text());
    noteEdit();
}

void Document::setEditor(std::function<QString()> editorText)
{
    m_text = text();
    m_editorText = std::move(editorText);
}

void Document::noteEdit()
{
    // Not started again, or steady typing would put it off for ever.
    if (!m_draftDelay.isActive())
        m_draftDelay.start();
    emit edited();
}

void Document::setModified(bool isModified)
{
    if (std::exchange(m_isModified, isModified) != isModified)
        emit stateChanged();
}

void Document::replaceText(const QString &text, bool isModified)
{
    m_text = text;
    emit textReplaced(text, isModified);
    setModified(isModified);
}

bool Document::save()
{
    checkDisk();
    return m_conflict != Conflict::Changed && !m_unreadable
           && write(isDirty() || m_conflict == Conflict::Deleted);
}

bool Document::write(bool differsFromDisk)
{
    const TextFile edited = asEdited();
    const Result<> written = differsFromDisk ? edited.write(m_path) : Result<>();
    m_problem = written ? std::nullopt : std::optional(written.error());
    if (written)
        take(edited);
    keepDraft();
    emit stateChanged();
    if (written)
        emit saved();
    return written.has_value();
}

void Document::saveAsUtf8()
{
    m_onDisk.encoding = QStringConverter::Utf8;
    save();
}

void Document::saveCopy(const QString &path)
{
    const Result<> written = asEdited().write(path);
    m_problem = written ? std::nullopt : std::optional(written.error());
    emit stateChanged();
}

void Document::takeFromDisk()
{
    take(TextFile::read(m_path));
    m_problem.reset();
    keepDraft();
    emit stateChanged();
}

void Document::keepMine()
{
    m_onDisk = TextFile::read(m_path).value_or(m_onDisk);
    m_olderOriginal.reset();
    m_conflict = Conflict::None;
    write(true);
}

void Document::restore(const Drafts::Draft &draft)
{
    m_unreadable.reset();
    setText(draft.text);
    m_format = asEdited().formatCaption();
    m_isRestored = isDirty();
    if (isDirty() && draft.originalHash != shortHash(m_onDisk.text.toUtf8()))
        m_olderOriginal = draft.originalHash;
    keepDraft();
    checkDisk();
    emit stateChanged();
}

void Document::discard()
{
    replaceText(text(), false);
    keepDraft();
}

TextFile Document::asEdited() const
{
    return {text(), m_onDisk.encoding, m_onDisk.hasBom};
}

void Document::take(const Result<TextFile> &file)
{
    m_unreadable = file ? std::nullopt : std::optional(file.error());
    m_onDisk = file.value_or(TextFile());
    m_conflict = Conflict::None;
    m_isRestored = false;
    m_olderOriginal.reset();
    m_format = m_onDisk.formatCaption();
    replaceText(m_onDisk.text, false);
}

void Document::checkDisk()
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
        emit stateChanged();
}

Result<> Document::writeDraft()
{
    m_draftDelay.stop();
    if (isDirty())
        return m_drafts.keep(m_owner,
                             {m_path, text(), m_olderOriginal.value_or(shortHash(m_onDisk.text.toUtf8()))});
    m_drafts.drop(m_owner, m_path);
    return {};
}

void Document::keepDraft()
{
    const Result<> kept = writeDraft();
    if (kept || m_problem)
        return;
    m_problem =
        Error{ErrorCode::Io, "Your unsaved changes would not survive a crash. " + kept.error().message,
              "Save them, or make room on the disk.", kept.error().place};
    emit stateChanged();
}

} // namespace es
