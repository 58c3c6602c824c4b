#include "page.h"

#include "passagewriter.h"

#include "widgets/theme/theme.h"

#include <QAbstractTextDocumentLayout>
#include <QScrollBar>
#include <QTextBlock>
#include <QTextFrame>
#include <QTimer>

namespace es {
namespace {

constexpr int turnProperty = QTextFormat::UserProperty;

QTextFrameFormat cardFormat(const Passage &passage, bool isSelected)
{
    QTextFrameFormat card;
    card.setProperty(turnProperty, passage.turn);
    card.setBackground(theme::colors().panel);
    card.setPadding(theme::gap);
    card.setBorder(1);
    card.setBorderStyle(QTextFrameFormat::BorderStyle_Solid);
    card.setBorderBrush(isSelected ? theme::colors().accent : theme::colors().panel);
    card.setLeftMargin(passage.isOwn || passage.turn == 0 ? 0 : theme::sectionGap);
    return card;
}

} // namespace

Page::Page(const QString &name)
{
    setAccessibleName(name);
    setReadOnly(true);
    setUndoRedoEnabled(false);
    setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    setWordWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setPlaceholderText(tr("Nothing yet at this step."));
    document()->setDocumentMargin(0);
}

void Page::setPassages(Passages passages, Start start)
{
    if (passages == m_passages)
        return;
    const int scrolled = verticalScrollBar()->value();
    m_passages = std::move(passages);
    layOut();
    moveCursor(start == Start::End ? QTextCursor::End : QTextCursor::Start);
    if (start == Start::Top)
        verticalScrollBar()->setValue(scrolled);
}

void Page::setTranscript(Passages passages, int selectedTurn)
{
    if (std::exchange(m_selectedTurn, selectedTurn) == selectedTurn && passages == m_passages)
        return;
    const int scrolled = verticalScrollBar()->value();
    m_passages = std::move(passages);
    layOut();
    revealSelectedTurn(scrolled);
}

void Page::showEvent(QShowEvent *event)
{
    QTextEdit::showEvent(event);
    // Later, because the layout has not given it its size yet.
    QTimer::singleShot(0, this, [this] { revealSelectedTurn(verticalScrollBar()->value()); });
}

void Page::revealSelectedTurn(int scrolled)
{
    QRectF selected;
    for (QTextFrame *card : document()->rootFrame()->childFrames()) {
        if (card->format().property(turnProperty) == m_selectedTurn)
            selected |= document()->documentLayout()->frameBoundingRect(card);
    }
    if (selected.isNull())
        return;
    // Scrolls just enough to show the selected turn, or its start if the turn is taller than the page.
    const int height = viewport()->height();
    verticalScrollBar()->setValue(
        std::min(qRound(selected.top()), std::max(scrolled, qRound(selected.bottom()) - height)));
}

void Page::layOut()
{
    const bool isConversation = std::ranges::all_of(m_passages, [](const Passage &one) {
        return one.style == Passage::Style::Prose && !one.label.isEmpty();
    });
    clear();
    QTextCursor cursor(document());
    cursor.beginEditBlock();
    const Passage *before = nullptr;
    for (const Passage &passage : m_passages) {
        if (!before || before->turn != passage.turn || before->isOwn != passage.isOwn) {
            cursor.movePosition(QTextCursor::End);
            // The empty line that Qt keeps between two cards is their gap.
            if (passage.turn >= 0 && cursor.block().text().isEmpty()) {
                QTextBlockFormat gap;
                gap.setLineHeight(theme::gap, QTextBlockFormat::FixedHeight);
                cursor.setBlockFormat(gap);
            }
            if (passage.turn >= 0)
                cursor.insertFrame(cardFormat(passage, passage.turn == m_selectedTurn
                                                           && (passage.isOwn || passage.turn == 0)));
        }
        writePassage(cursor, passage,
                     passage.turn >= 0 ? PassageFrame::None
                     : isConversation  ? PassageFrame::Shaded
                                       : PassageFrame::Own);
        before = &passage;
    }
    cursor.endEditBlock();
}

void Page::mouseReleaseEvent(QMouseEvent *event)
{
    QTextEdit::mouseReleaseEvent(event);
    if (event->button() != Qt::LeftButton || textCursor().hasSelection())
        return;
    for (const QTextFrame *frame = textCursor().currentFrame(); frame; frame = frame->parentFrame()) {
        if (frame->format().hasProperty(turnProperty))
            return emit turnClicked(frame->format().intProperty(turnProperty));
    }
}

QVariant Page::loadResource(int /*type*/, const QUrl & /*name*/)
{
    // Given an empty result, Qt would try to load the file itself.
    QImage blank(1, 1, QImage::Format_ARGB32);
    blank.fill(Qt::transparent);
    return blank;
}

void Page::changeEvent(QEvent *event)
{
    QTextEdit::changeEvent(event);
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::FontChange)
        layOut();
}

} // namespace es
