#include "jsonview.h"

#include "core/shapes/overview.h"
#include "widgets/controls/controls.h"

#include <QScrollBar>

namespace es {

JsonView::JsonView(Timeline &timeline) : TurnView(timeline, {}), m_text(ui::textView(tr("Raw JSON")))
{
    fillWith(m_text);
}

void JsonView::display(const View &view)
{
    const int scrolled = m_text->verticalScrollBar()->value();
    m_text->setPlainText(rawJsonText(timeline.shown(), view.path));
    m_text->verticalScrollBar()->setValue(scrolled);
}

} // namespace es
