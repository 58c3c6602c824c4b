#include "picker.h"

#include <QHeaderView>
#include <QKeyEvent>

namespace es {

void Picker::popUp(QWidget *window, const Words &words, Lister list)
{
    auto *picker = new Picker(window, words, std::move(list));
    picker->move(window->mapToGlobal(
        QPoint((window->width() - picker->width()) / 2, theme::topBarHeight + theme::gap)));
    picker->show();
    picker->m_query->setFocus();
}

std::vector<Picker::Item> Picker::matching(std::vector<Item> items, const QString &query)
{
    const QStringList words = query.split(' ', Qt::SkipEmptyParts);
    std::erase_if(items, [&](const Item &item) {
        return !std::ranges::all_of(
            words, [&](const QString &word) { return item.text.contains(word, Qt::CaseInsensitive); });
    });
    std::ranges::stable_partition(items, [&](const Item &item) {
        return item.text.endsWith(' ' + query.trimmed(), Qt::CaseInsensitive);
    });
    std::ranges::stable_partition(items, [&](const Item &item) {
        return item.text.section('/', -1).startsWith(words.value(0), Qt::CaseInsensitive);
    });
    return items;
}

Picker::Picker(QWidget *window, const Words &words, Lister list)
    : QWidget(window, Qt::Popup),
      m_list(std::move(list)),
      m_query(ui::lineEdit(words.queryName, words.placeholder, words.placeholder)),
      m_matches(new QTreeWidget),
      m_noMatch(ui::paragraph(words.noMatch))
{
    setAttribute(Qt::WA_DeleteOnClose);
    ui::styleRows(m_matches, words.listName);
    m_matches->setColumnCount(2);
    m_matches->setFocusPolicy(Qt::NoFocus);
    m_matches->setTextElideMode(Qt::ElideMiddle);
    m_matches->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    m_matches->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);

    QVBoxLayout *layout = ui::panel(this, "popup", QMargins() + theme::gap);
    ui::add(layout, {m_query, m_noMatch, ui::growing(m_matches)});
    resize(theme::dialogWidth, theme::paletteHeight);

    connect(m_query, &QLineEdit::textChanged, this, &Picker::list);
    connect(m_matches, &QTreeWidget::itemClicked, this, &Picker::choose);
    this->list();
}

void Picker::keyPressEvent(QKeyEvent *event)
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

void Picker::list()
{
    constexpr std::size_t mostShown = 200;
    m_items = m_list(m_query->text());
    m_items.resize(std::min(m_items.size(), mostShown));
    m_matches->clear();
    for (const Item &item : m_items) {
        auto *row = new QTreeWidgetItem(m_matches, {item.text, item.remark});
        row->setData(1, ui::ToneRole, static_cast<int>(ui::Tone::Quiet));
        row->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
    }
    m_matches->setCurrentItem(m_matches->topLevelItem(0));
    m_noMatch->setVisible(m_items.empty());
}

void Picker::choose(const QTreeWidgetItem *item)
{
    if (!item)
        return;
    const std::function<void()> chosen = m_items[m_matches->indexFromItem(item).row()].chosen;
    close();
    chosen();
}

} // namespace es
