#pragma once

#include <QAction>
#include <QWidget>

#include <functional>

namespace es {

/// Commands that stand together in a menu.
enum class CommandGroup {
#define ES_COMMAND_GROUP(name, ...) name,
#include "commandgroups.def"
#undef ES_COMMAND_GROUP
};

/// The one table of everything that the user can do. Shortcuts, buttons, menus and the palette all come from
/// it.
class Commands
{
public:
    struct Entry
    {
        QAction *action;
        /// The shortcut works while this widget is visible.
        QWidget *home;
        CommandGroup group;
    };

    /// `home` owns the action.
    QAction *add(QWidget *home, CommandGroup group, const QString &title, const QKeySequence &shortcut,
                 std::function<void()> run);
    /// Makes the action's shortcut work only while the keyboard is inside `scope`. There it wins over any
    /// other command with the same keys.
    static QAction *claimKeysIn(QWidget *scope, QAction *action);

    const std::vector<Entry> &entries() const { return m_entries; }

private:
    std::vector<Entry> m_entries;
};

} // namespace es
