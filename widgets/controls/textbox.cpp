#include "textbox.h"

#include "controls.h"

#include <QAbstractTextDocumentLayout>
#include <QKeyEvent>
#include <QRegularExpression>
#include <QScopedValueRollback>
#include <QTextBlock>

namespace es {

TextBox::TextBox(const QString &name, const QString &toolTip, int fewestLines, int mostLines,
                 EnterKey enterKey)
    : m_fewestLines(fewestLines), m_mostLines(mostLines), m_enterKey(enterKey), m_lines(fewestLines)
{
    ui::describe(this, name, toolTip);
    setProperty("look", "field");
    setFont(theme::font(theme::Font::Code));
    setTabChangesFocus(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    if (enterKey == EnterKey::Submits)
        setWordWrapMode(QTextOption::WrapAnywhere);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    document()->setDocumentMargin(0);
    connect(this, &QPlainTextEdit::textChanged, this, [this] {
        if (!m_isBeingSet)
            emit edited();
    });
    // This layout measures its height in lines.
    connect(document()->documentLayout(), &QAbstractTextDocumentLayout::documentSizeChanged, this,
            [this](const QSizeF &size) {
                const int lines = std::clamp(static_cast<int>(size.height()), m_fewestLines, m_mostLines);
                if (std::exchange(m_lines, lines) != lines)
                    updateGeometry();
            });
}

QString TextBox::text() const
{
    return document()->toRawText().replace(QChar::ParagraphSeparator, '\n');
}

void TextBox::setText(const QString &text)
{
    const QScopedValueRollback isBeingSet(m_isBeingSet, true);
    if (text != this->text())
        setPlainText(text);
}

QSize TextBox::sizeHint() const
{
    return {0, m_lines * (fontMetrics().lineSpacing() + 1) + theme::margin + 2};
}

bool TextBox::focusNextPrevChild(bool next)
{
    const QTextCursor cursor = textCursor();
    if (!next || cursor.blockNumber() == 0
        || !cursor.block().text().left(cursor.positionInBlock()).trimmed().isEmpty())
        return QPlainTextEdit::focusNextPrevChild(next);
    insertPlainText("    ");
    return true;
}

void TextBox::keyPressEvent(QKeyEvent *event)
{
    static const QRegularExpression indentation(R"(\A[ \t]*)");
    if (event->key() != Qt::Key_Return && event->key() != Qt::Key_Enter)
        return QPlainTextEdit::keyPressEvent(event);
    if (m_enterKey == EnterKey::Submits && !event->modifiers().testFlag(Qt::ShiftModifier))
        return emit submitted();
    insertPlainText(
        '\n'
        + indentation.match(textCursor().block().text().left(textCursor().positionInBlock())).captured());
    ensureCursorVisible();
}

} // namespace es
