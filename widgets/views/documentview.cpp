#include "documentview.h"

#include "core/shapes/overview.h"

namespace es {

DocumentView::DocumentView(Timeline &timeline) : TurnView(timeline, {}), m_page(new Page(tr("Page")))
{
    fillWith(m_page);
}

void DocumentView::display(const View &view)
{
    const Turn &turn = timeline.shown();
    const Json &value = turn.field(view.path);
    if (view.kind == viewkind::chat)
        return m_page->setPassages(chatDocument(value), Page::Start::End);
    if (view.kind == viewkind::terminal)
        return m_page->setPassages(terminalDocument(value, turn), Page::Start::End);
    if (view.kind == viewkind::toolResult)
        return m_page->setPassages(toolDocument(value, turn));
    m_page->setPassages(textDocument(value, view.kind == viewkind::markdown ? Passage::Style::Markdown
                                            : view.kind == viewkind::code   ? Passage::Style::Code
                                                                            : Passage::Style::Prose));
}

} // namespace es
