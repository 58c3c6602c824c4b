#include "documentview.h"

#include "core/shapes/overview.h"
#include "widgets/controls/controls.h"

#include <QScrollBar>

namespace es {

DocumentView::DocumentView(Timeline &timeline) : TurnView(timeline, {}), m_page(new Page(tr("Page")))
{
    fillWith(m_page);
}

void DocumentView::display(const View &view)
{
    const Turn &turn = timeline.shown();
    const Json &value = turn.field(view.path);
    switch (view.kind) {
    case ViewKind::Chat:
        return m_page->setPassages(chatDocument(value), Page::Start::End);
    case ViewKind::Terminal:
        return m_page->setPassages(terminalDocument(value, turn), Page::Start::End);
    case ViewKind::ToolResult:
        return m_page->setPassages(toolDocument(value, turn));
    default:
        m_page->setPassages(textDocument(value, view.kind == ViewKind::Markdown ? Passage::Style::Markdown
                                                : view.kind == ViewKind::Code   ? Passage::Style::Code
                                                                                : Passage::Style::Prose));
    }
}

JsonView::JsonView(Timeline &timeline) : TurnView(timeline, {}), m_text(ui::textView(tr("Raw JSON")))
{
    fillWith(m_text);
}

void JsonView::display(const View &view)
{
    constexpr qsizetype longest = 40'000;
    const Turn &turn = timeline.shown();
    const auto part = [](const char *name, const Json &value) {
        return compose("  \"%1\": %2", name, excerpt(value, longest, 2).replace('\n', "\n  "));
    };
    QStringList parts;
    if (view.path.empty())
        parts = {part(turn.step == 0 ? "reset" : "action", turn.input), part("result", *turn.result),
                 part("state", *turn.state)};
    if (view.path.empty() && !turn.query.empty())
        parts.insert(1, part("query", turn.query));
    const int scrolled = m_text->verticalScrollBar()->value();
    m_text->setPlainText(view.path.empty() ? "{\n" + parts.join(",\n") + "\n}"
                                           : excerpt(turn.field(view.path), longest, 2));
    m_text->verticalScrollBar()->setValue(scrolled);
}

} // namespace es
