#include "programcommands.h"

#include "preferencesdialog.h"

#include "core/base/installation.h"
#include "widgets/controls/dialogs.h"
#include "widgets/help/helpdialogs.h"
#include "widgets/help/manualwindow.h"

namespace es {
namespace {

/// A process of its own, since a window has one target, with its ports and children.
void openInNewWindow(QWidget *window, const QString &python, const QString &folder)
{
    QStringList arguments{"--ask-trust"};
    if (!python.isEmpty())
        arguments << "--python" << python;
    if (!QProcess::startDetached(ownProgram("envstudio"), arguments << folder))
        ui::tell(window, QObject::tr("No window was opened"),
                 QObject::tr("The program envstudio cannot be started."));
}

void showManual(QWidget *window, const QString &link)
{
    auto *manual = window->findChild<ManualWindow *>();
    if (!manual)
        manual = new ManualWindow(window);
    manual->show();
    manual->raise();
    manual->activateWindow();
    manual->showPage(link);
}

} // namespace

void addProgramCommands(QWidget *window, Commands &commands, Studio &studio, ThemeSwitch &themes,
                        std::function<QString()> manualPage)
{
    using enum CommandGroup;
    const auto add = [&](CommandGroup group, const char *title, const char *keys, std::function<void()> run) {
        return commands.add(window, group, QObject::tr(title), QKeySequence(keys), std::move(run));
    };
    add(Open, "Open a project in a new window…", "Ctrl+Shift+N", [window, &studio] {
        ui::chooseFolder(window, QObject::tr("Open a project in a new window"),
                         studio.user.settings.projectsFolder(),
                         std::bind_front(openInNewWindow, window, studio.openTarget.host().python()));
    });
    add(Appearance, "Zoom in", "", [&themes] {
        themes.zoomBy(1);
    })->setShortcuts({QKeySequence("Ctrl+="), QKeySequence("Ctrl++")});
    add(Appearance, "Zoom out", "Ctrl+-", [&themes] { themes.zoomBy(-1); });
    add(Appearance, "Zoom to 100%", "Ctrl+0", [&themes] { themes.setZoom(100); });
    add(Appearance, "Theme: dark", "", [&themes] { themes.choose(theme::Scheme::Dark); });
    add(Appearance, "Theme: light", "", [&themes] { themes.choose(theme::Scheme::Light); });
    add(Appearance, "Theme: follow the system", "", [&themes] { themes.choose(std::nullopt); });
    const auto openPreferences = [window, &studio, &themes] {
        auto *dialog = new PreferencesDialog(studio, themes, window);
        dialog->open();
        return dialog;
    };
    add(Program, "Preferences…", "Ctrl+Alt+,", openPreferences);
    add(CommandGroup::Project, "Set the timeouts…", "",
        [openPreferences] { openPreferences()->focusTimeouts(); });
    add(Program, "Quit", "Ctrl+Q", [window] { window->close(); });
    add(Help, "Manual for this screen", "F1",
        [window, page = std::move(manualPage)] { showManual(window, page()); });
    add(Help, "Tutorial", "", [window] { showManual(window, "tutorial.md"); });
    add(Help, "Keyboard shortcuts", "Shift+F1", [window, &commands] { showShortcuts(window, commands); });
    add(Help, "About EnvStudio", "", [window] { showAbout(window); });
}

} // namespace es
