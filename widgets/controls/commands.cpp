#include "commands.h"

namespace es {

QAction *Commands::add(QWidget *home, const QString &title, const QKeySequence &shortcut,
                       std::function<void()> run)
{
    auto *action = new QAction(title, home);
    action->setShortcut(shortcut);
    if (!shortcut.isEmpty())
        action->setToolTip(QString("%1 (%2)").arg(title, shortcut.toString(QKeySequence::NativeText)));
    QObject::connect(action, &QAction::triggered, home, std::move(run));
    home->addAction(action);
    m_entries.push_back({action, home});
    return action;
}

} // namespace es
