#include "editorarea.h"

#include "editorassistant.h"

#include "core/base/text.h"
#include "widgets/controls/dialogs.h"
#include "widgets/controls/picker.h"
#include "widgets/debug/breakpointgutter.h"
#include "widgets/editor/findbar.h"

// The part of EditorArea that the user calls on: its commands, and the questions that they ask.
namespace es {

void EditorArea::addCommands(Commands &commands, QWidget *mode)
{
    const auto add = [&](CommandGroup group, const QString &title, const QKeySequence &keys,
                         std::function<void()> run) {
        m_textActions.append(commands.add(mode, group, title, keys, std::move(run)));
    };
    const auto withText = [this](std::function<void()> run) {
        return [this, run = std::move(run)] {
            current()->revealText();
            run();
        };
    };
    add(CommandGroup::Files, tr("Save the file"), QKeySequence::Save, [this] { current()->file().save(); });
    add(CommandGroup::Find, tr("Find"), QKeySequence::Find, withText([this] { m_find->open(false); }));
    add(CommandGroup::Find, tr("Find and replace"), QKeySequence("Ctrl+H"),
        withText([this] { m_find->open(true); }));
    add(CommandGroup::Find, tr("Find the next match"), Qt::Key_F3, withText([this] { m_find->find(1); }));
    add(CommandGroup::Find, tr("Find the previous match"), QKeySequence("Shift+F3"),
        withText([this] { m_find->find(-1); }));
    add(CommandGroup::Navigate, tr("Go to a line"), QKeySequence("Ctrl+G"), [this] { goToLine(); });
    add(CommandGroup::Code, tr("Comment the lines in or out"), QKeySequence("Ctrl+/"),
        withText([this] { current()->editor()->toggleComment(); }));
    add(CommandGroup::Code, tr("Complete the word (Ctrl+Space)"), {},
        withText([this] { current()->editor()->complete(); }));
    add(CommandGroup::Code, tr("Switch between the text and its form or picture"), QKeySequence("Ctrl+M"),
        [this] { current()->switchView(); });
    commands.add(mode, CommandGroup::Files, tr("Save all files"), QKeySequence("Ctrl+Alt+S"),
                 [this] { m_documents.saveAll(); });
    commands.add(mode, CommandGroup::Files, tr("Close the file"), QKeySequence("Ctrl+W"),
                 [this] { askToClose(current()); });
    for (const int way : {1, -1}) {
        commands.add(mode, CommandGroup::Navigate, way > 0 ? tr("Next open file") : tr("Previous open file"),
                     QKeySequence(way > 0 ? "Ctrl+PgDown" : "Ctrl+PgUp"), [this, way] {
                         m_tabs->setCurrentIndex((m_tabs->currentIndex() + m_tabs->count() + way)
                                                 % std::max(1, m_tabs->count()));
                         takeFocus();
                     });
    }
}

void EditorArea::addPythonCommands(Commands &commands, QWidget *mode)
{
    using enum CommandGroup;
    // In the editor the keys are VS Code's, whatever they do elsewhere.
    const auto add = [&](CommandGroup group, const QString &title, const char *keys,
                         std::function<void()> run) {
        m_pythonActions.append(Commands::claimKeysIn(
            this, commands.add(mode, group, title, QKeySequence(keys), std::move(run))));
    };
    const auto assistant = [this] { return current()->findChild<EditorAssistant *>(); };
    const auto gutter = [this] { return current()->findChild<BreakpointGutter *>(); };
    add(Code, tr("Go to the definition"), "F12", [=] { assistant()->goToDefinition(); });
    add(Code, tr("Describe the name at the cursor"), "Ctrl+I", [=] { assistant()->describeAtCursor(); });
    add(Code, tr("Rename the name at the cursor…"), "F2", [=] { assistant()->askForName(); });
    add(Code, tr("Format the file"), "Ctrl+Shift+I", [=] { assistant()->format(); });
    add(CommandGroup::Breakpoints, tr("Toggle the breakpoint"), "F9",
        [=, this] { gutter()->toggle(current()->editor()->currentLine()); });
    add(CommandGroup::Breakpoints, tr("Set a breakpoint with a condition…"), "Shift+F9",
        [=, this] { gutter()->askForCondition(current()->editor()->currentLine()); });
    commands.add(mode, CommandGroup::Breakpoints, tr("Remove all breakpoints"), {},
                 [this] { m_studio.debug.breakpoints().clear(); });

    ScriptRunner &scripts = m_studio.scripts;
    add(Scripts, tr("Run this Python file"), "Ctrl+F5", [this, &scripts] {
        emit startWanted(tr("The script"),
                         [&scripts, path = current()->file().path()] { scripts.runScript(path); });
    });
    commands.add(mode, Scripts, tr("Run the project's tests with pytest"), {},
                 [this, &scripts] { emit startWanted("pytest", [&scripts] { scripts.runTests(); }); });
    QAction *stop = commands.add(mode, Scripts, tr("Stop the script or pytest"), QKeySequence("Ctrl+."),
                                 [&scripts] { scripts.stop(); });
    const auto followScripts = [stop, &scripts] { stop->setEnabled(scripts.isBusy()); };
    connect(&scripts, &ScriptRunner::started, stop, followScripts);
    connect(&scripts, &ScriptRunner::finished, stop, followScripts);
    followScripts();
}

void EditorArea::askToClose(FilePage *closing)
{
    if (!closing)
        return;
    const auto finish = [this, closing = QPointer(closing)](bool saves) {
        if (closing && !saves)
            closing->file().discard();
        if (closing && (!saves || closing->file().save()))
            m_documents.close(closing->file());
        takeFocus();
    };
    if (!closing->file().isDirty())
        return finish(false);
    ui::askToChoose(
        this, tr("Close the file"),
        tr("%1 has changes that are not saved.").arg(closing->file().path().section('/', -1)),
        {{tr("Discard them"), std::bind_front(finish, false)}, {tr("Save"), std::bind_front(finish, true)}});
}

void EditorArea::goToLine()
{
    const int lines = current()->editor()->lines();
    const QString range = tr("A line from 1 to %1").arg(lines);
    Picker::popUp(window(), {tr("Line"), tr("Lines"), range, range}, [this, lines](const QString &query) {
        const int line = std::min(query.section(':', 0, 0).toInt(), lines);
        const auto go = [this, line, column = query.section(':', 1).toInt()] {
            open(current()->file().path(), line, column);
        };
        return line < 1
                   ? std::vector<Picker::Item>()
                   : std::vector<Picker::Item>{
                         {current()->editor()->text(line - 1).simplified().left(200), toQString(line), go}};
    });
}

} // namespace es
