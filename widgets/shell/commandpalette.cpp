#include "commandpalette.h"

#include <QHeaderView>
#include <QKeyEvent>

namespace es {

CommandPalette::CommandPalette(const Commands &commands, QWidget *window)
    : QWidget(window, Qt::Popup),
      m_commands(commands),
      m_query(
          ui::lineEdit(tr("Command"), tr("Type a command"), tr("Words of a command's name, in any order"))),
      m_matches(new QTreeWidget),
      m_noMatch(ui::paragraph(tr("No command matches. Try fewer letters.")))
{
    setAccessibleName(tr("Command palette"));
    ui::styleRows(m_matches, tr("Commands"));
    m_matches->setColumnCount(2);
    m_matches->setFocusPolicy(Qt::NoFocus);
    m_matches->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    m_matches->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);

    QVBoxLayout *layout = ui::panel(this, "popup");
    layout->setContentsMargins(QMargins() + theme::gap);
    layout->addWidget(m_query);
    layout->addWidget(m_noMatch);
    layout->addWidget(m_matches, 1);
    resize(theme::dialogWidth, theme::paletteHeight);

    connect(m_query, &QLineEdit::textChanged, this, &CommandPalette::list);
    connect(m_matches, &QTreeWidget::itemClicked, this, &CommandPalette::choose);
}

void CommandPalette::popUp()
{
    m_query->clear();
    list();
    move(parentWidget()->mapToGlobal(
        QPoint((parentWidget()->width() - width()) / 2, theme::topBarHeight + theme::gap)));
    show();
    m_query->setFocus();
}

void CommandPalette::keyPressEvent(QKeyEvent *event)
{
    const int rows = m_matches->topLevelItemCount();
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
        choose(m_matches->currentItem());
    } else if ((event->key() == Qt::Key_Up || event->key() == Qt::Key_Down) && rows > 0) {
        const int row = m_matches->currentIndex().row() + (event->key() == Qt::Key_Up ? rows - 1 : 1);
        m_matches->setCurrentItem(m_matches->topLevelItem(row % rows));
    } else {
        QWidget::keyPressEvent(event);
    }
}

void CommandPalette::list()
{
    const QStringList words = m_query->text().split(' ', Qt::SkipEmptyParts);
    m_matches->clear();
    int leading = 0;
    for (std::size_t index = 0; index < m_commands.entries().size(); ++index) {
        const QAction *action = m_commands.entries()[index].action;
        const auto isInTitle = [action](const QString &word) {
            return action->text().contains(word, Qt::CaseInsensitive);
        };
        if (!action->isEnabled() || !std::ranges::all_of(words, isInTitle))
            continue;
        auto *item =
            new QTreeWidgetItem({action->text(), action->shortcut().toString(QKeySequence::NativeText)});
        item->setData(0, Qt::UserRole, static_cast<int>(index));
        item->setData(1, ui::ToneRole, static_cast<int>(ui::Tone::Quiet));
        item->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
        const bool leads = action->text().startsWith(words.value(0), Qt::CaseInsensitive);
        m_matches->insertTopLevelItem(leads ? leading++ : m_matches->topLevelItemCount(), item);
    }
    m_matches->setCurrentItem(m_matches->topLevelItem(0));
    m_noMatch->setVisible(m_matches->topLevelItemCount() == 0);
}

void CommandPalette::choose(const QTreeWidgetItem *item)
{
    if (!item)
        return;
    hide();
    emit chosen(m_commands.entries()[item->data(0, Qt::UserRole).toInt()]);
}

} // namespace es
