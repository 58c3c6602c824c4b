#pragma once

#include <QAction>
#include <QWidget>

#include <functional>

namespace es {

/// The one table of everything that the user can do. Shortcuts, buttons and the palette all come from it.
class Commands
{
public:
    struct Entry
    {
        QAction *action;
        /// The shortcut works while this widget is visible.
        QWidget *home;
    };

    /// `home` owns the action.
    QAction *add(QWidget *home, const QString &title, const QKeySequence &shortcut,
                 std::function<void()> run);

    const std::vector<Entry> &entries() const { return m_entries; }

private:
    std::vector<Entry> m_entries;
};

} // namespace es
