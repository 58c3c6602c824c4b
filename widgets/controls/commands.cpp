#include "commands.h"

#include <QKeyEvent>

namespace es {
namespace {

class KeyClaim : public QObject
{
public:
    explicit KeyClaim(QAction *action) : QObject(action), m_action(action) {}

protected:
    bool eventFilter(QObject * /*watched*/, QEvent *event) override
    {
        if ((event->type() != QEvent::ShortcutOverride && event->type() != QEvent::KeyPress)
            || !m_action->isEnabled()
            || QKeySequence(static_cast<QKeyEvent *>(event)->keyCombination()) != m_action->shortcut())
            return false;
        event->accept();
        if (event->type() == QEvent::KeyPress)
            m_action->trigger();
        return true;
    }

private:
    QAction *const m_action;
};

} // namespace

QAction *Commands::add(QWidget *home, CommandGroup group, const QString &title, const QKeySequence &shortcut,
                       std::function<void()> run)
{
    auto *action = new QAction(title, home);
    action->setShortcut(shortcut);
    if (!shortcut.isEmpty())
        action->setToolTip(QString("%1 (%2)").arg(title, shortcut.toString(QKeySequence::NativeText)));
    QObject::connect(action, &QAction::triggered, home, std::move(run));
    home->addAction(action);
    m_entries.push_back({action, home, group});
    return action;
}

QAction *Commands::claimKeysIn(QWidget *scope, QAction *action)
{
    qobject_cast<QWidget *>(action->parent())->removeAction(action);
    scope->installEventFilter(new KeyClaim(action));
    return action;
}

} // namespace es
