#include "moderail.h"

#include "widgets/controls/controls.h"
#include "widgets/theme/icons.h"

#include <QKeyEvent>
#include <QToolButton>

namespace es {

ModeRail::ModeRail() : m_layout(ui::panel(this, "rail", {0, theme::gap, 1, 0}, 0))
{
    setFixedWidth(theme::railWidth);
    m_layout->addStretch();
}

void ModeRail::addMode(QAction *action, const QString &title, const QString &iconName)
{
    action->setIcon(theme::icon(iconName));
    action->setIconText(title);
    auto *button = new QToolButton;
    button->setDefaultAction(action);
    button->setAccessibleName(tr("%1 mode").arg(title));
    button->setProperty("look", "rail");
    button->setFont(theme::font(theme::Font::Small));
    button->setToolButtonStyle(Qt::ToolButtonTextUnderIcon);
    button->setIconSize({theme::railIconSize, theme::railIconSize});
    button->setFixedSize(theme::railWidth - 1, theme::railButtonHeight);
    m_layout->insertWidget(m_layout->count() - 1, button);
}

void ModeRail::keyPressEvent(QKeyEvent *event)
{
    auto *button = qobject_cast<QToolButton *>(focusWidget());
    if (button && (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter))
        button->click();
    else
        QWidget::keyPressEvent(event);
}

} // namespace es
