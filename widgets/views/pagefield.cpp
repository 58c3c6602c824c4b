#include "pagefield.h"

#include "widgets/controls/controls.h"

#include <QKeyEvent>

namespace es {

PageField::PageField(PagePlay &play, QWidget *parent) : QLineEdit(parent), m_play(play)
{
    ui::describe(this, tr("Text for the field"),
                 tr("Enter fills the field and presses Enter. Tab or a click elsewhere only fills it. Escape "
                    "cancels."));
    setProperty("look", "compact");
    setMaxLength(std::numeric_limits<int>::max());
    hide();
}

void PageField::open(const SeenElement &field, QWidget *origin)
{
    m_field = field;
    m_origin = origin;
    setPlaceholderText(field.element().role == "Date" ? tr("YYYY-MM-DD") : field.element().name);
    setText(field.element().value);
    selectAll();
    show();
    raise();
    setFocus();
}

int PageField::follow(const std::shared_ptr<const WebPage> &page)
{
    const int index = m_field ? page->counterpartOf(*m_field->page, m_field->index) : -1;
    if (index < 0)
        return -1;
    m_field = {page, index};
    if (!isModified()) {
        setText(m_field->element().value);
        selectAll();
    }
    return index;
}

void PageField::commit(bool pressesEnter)
{
    const std::optional<SeenElement> field = m_field;
    cancel();
    if (field && (isModified() || pressesEnter))
        m_play.fill(*field, text(), pressesEnter);
}

void PageField::cancel()
{
    m_field.reset();
    if (hasFocus())
        m_origin->setFocus();
    hide();
}

bool PageField::event(QEvent *event)
{
    if (event->type() == QEvent::FocusOut) {
        // A look at another window, or this field's own menu, does not finish it.
        const Qt::FocusReason reason = static_cast<QFocusEvent *>(event)->reason();
        if (m_field && reason != Qt::ActiveWindowFocusReason && reason != Qt::PopupFocusReason)
            commit();
    }
    const bool isKey = event->type() == QEvent::KeyPress || event->type() == QEvent::ShortcutOverride;
    const int key = isKey && m_field ? static_cast<QKeyEvent *>(event)->key() : 0;
    if (key != Qt::Key_Escape && key != Qt::Key_Return && key != Qt::Key_Enter && key != Qt::Key_Tab)
        return QLineEdit::event(event);
    event->accept();
    if (event->type() == QEvent::ShortcutOverride)
        return true;
    const SeenElement field = *m_field;
    if (key == Qt::Key_Escape)
        cancel();
    else
        commit(key != Qt::Key_Tab);
    if (key == Qt::Key_Tab)
        emit passedOn(field, m_origin);
    return true;
}

} // namespace es
