#include "snippetview.h"

namespace es {

SnippetView::SnippetView(QAction *copy)
    : m_tabs(ui::tabBar(tr("Reach it by"), {})), m_code(ui::textView(tr("Client code")))
{
    constexpr int mostLines = 9;
    m_code->setMaximumHeight(mostLines * m_code->fontMetrics().lineSpacing());
    m_code->setMinimumHeight(2 * theme::rowHeight);
    QHBoxLayout *header =
        ui::row({ui::heading(tr("Client code")), m_tabs, ui::button(copy, tr("Copy"), "flat")});
    header->setSpacing(theme::margin);
    header->insertStretch(2, 1);
    QVBoxLayout *column = ui::column(this, theme::unit);
    ui::add(column, {header, m_code});
    connect(m_tabs, &QTabBar::currentChanged, this, [this](int index) {
        m_code->setPlainText(index >= 0 && index < std::ssize(m_snippets) ? m_snippets[index].code
                                                                          : QString());
    });
    hide();
}

void SnippetView::setSnippets(std::vector<Snippet> snippets)
{
    if (std::ranges::equal(snippets, m_snippets, {}, &Snippet::code, &Snippet::code))
        return;
    while (m_tabs->count() > 0)
        m_tabs->removeTab(0);
    m_snippets = std::move(snippets);
    for (const Snippet &snippet : m_snippets)
        m_tabs->addTab(snippet.title);
    m_tabs->updateGeometry();
    setVisible(!m_snippets.empty());
}

} // namespace es
