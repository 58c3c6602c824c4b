#include "editorassistant.h"

#include "widgets/controls/dialogs.h"

#include <QHelpEvent>
#include <QPointer>
#include <QToolTip>

namespace es {

EditorAssistant::EditorAssistant(CodeEditor &editor, Document &document, CodeAssist &assist)
    : QObject(&editor), m_editor(editor), m_document(document), m_assist(assist)
{
    editor.setCompleter([this] { return complete(); });
    editor.viewport()->installEventFilter(this);
    connect(&editor, &CodeEditor::typed, this, &EditorAssistant::followCall);
    connect(&editor, &CodeEditor::escaped, this, [this] { m_completing.drop(); });
}

bool EditorAssistant::eventFilter(QObject * /*watched*/, QEvent *event)
{
    if (event->type() == QEvent::ToolTip) {
        if (const std::optional<TextPlace> place = m_editor.placeAt(static_cast<QHelpEvent *>(event)->pos()))
            describe(*place, [this, point = m_editor.screenPointOf(*place)](const QString &text) {
                QToolTip::showText(point, ui::plainToolTip(text), m_editor.viewport());
            });
        return true;
    }
    if (event->type() == QEvent::MouseButtonRelease && isPythonFile(m_document.path())
        && static_cast<QMouseEvent *>(event)->modifiers() == Qt::ControlModifier
        && !m_editor.hasSelectedText())
        goToDefinition();
    return false;
}

bool EditorAssistant::complete()
{
    if (!m_assist.server().clientFor(m_document))
        return false;
    const TextPlace place = m_editor.cursorPlace();
    m_completing.start(m_assist.completions(m_document, place),
                       [this, place](const Result<QStringList> &words) {
                           if (words && m_editor.cursorPlace() == place && m_editor.hasFocus())
                               m_editor.showCompletions(*words);
                       });
    return true;
}

void EditorAssistant::followCall(QChar letter)
{
    if (letter != '(' && letter != ',' && letter != ')')
        return;
    const TextPlace place = m_editor.cursorPlace();
    m_describing.start(
        m_assist.signature(m_document, place), [this, place](const Result<CodeAssist::Signature> &signature) {
            if (signature && m_editor.currentLine() == place.line && m_editor.hasFocus())
                m_editor.showSignature(signature->text, signature->activeStart, signature->activeEnd);
        });
}

void EditorAssistant::describe(TextPlace place, const std::function<void(const QString &)> &show)
{
    m_describing.start(m_assist.description(m_document, place),
                       [this, place, show](const Result<QString> &description) {
                           constexpr int mostLines = 20;
                           const QString text = m_editor.messagesAt(place) + "\n\n"
                                                + description.value_or(QString()).section('\n', 0, mostLines);
                           show(shortened(text.trimmed(), 1500));
                       });
}

void EditorAssistant::describeAtCursor()
{
    // A tooltip is for the pointer, and does not stay after a key.
    describe(m_editor.cursorPlace(), [this](const QString &text) { m_editor.showSignature(text, 0, 0); });
}

void EditorAssistant::goToDefinition()
{
    m_commanded.start(m_assist.definition(m_document, m_editor.cursorPlace()),
                      [this](const Result<CodeAssist::Location> &found) {
                          if (found)
                              emit placeFound(found->path, found->place.line, found->place.column);
                          else
                              emit announced(found.error().message);
                      });
}

void EditorAssistant::askForName()
{
    const TextPlace place = m_editor.cursorPlace();
    const QString name = m_editor.wordAtLineIndex(place.line - 1, place.column - 1);
    ui::askForText(m_editor.window(),
                   {tr("Rename"), tr("The name changes in each file of the project that uses it."),
                    tr("New name"), name, tr("Rename")},
                   [assistant = QPointer(this), place](const QString &newName) {
                       if (assistant)
                           assistant->m_commanded.start(
                               assistant->m_assist.rename(assistant->m_document, place, newName.trimmed()),
                               std::bind_front(&EditorAssistant::announce, assistant.data()));
                       return Result<>();
                   });
}

void EditorAssistant::format()
{
    m_commanded.start(m_assist.format(m_document), std::bind_front(&EditorAssistant::announce, this));
}

void EditorAssistant::announce(const Result<QString> &outcome)
{
    emit announced(outcome ? *outcome : (outcome.error().message + ' ' + outcome.error().hint).trimmed());
}

} // namespace es
