#include "page.h"

#include "widgets/theme/theme.h"

#include <QScrollBar>
#include <QTextBlock>
#include <QTextDocumentFragment>
#include <QTextTable>

namespace es {
namespace {

QTextCharFormat lettering(theme::Font font, const QColor &color)
{
    QTextCharFormat format;
    format.setFont(theme::font(font));
    format.setForeground(color);
    return format;
}

/// Images become their addresses as text, since Qt would open any that names a file.
QTextDocumentFragment fragmentOfMarkdown(const QString &markdown)
{
    QTextDocument parsed;
    parsed.setDefaultFont(theme::font(theme::Font::Body));
    // Outside an edit block, Qt lays a paragraph out again for each piece that it adds.
    QTextCursor cursor(&parsed);
    cursor.beginEditBlock();
    parsed.setMarkdown(markdown, {QTextDocument::MarkdownDialectGitHub, QTextDocument::MarkdownNoHTML});
    // From the end, so that a replacement moves nothing that is still to come.
    for (QTextBlock block = parsed.lastBlock(); block.isValid(); block = block.previous()) {
        QTextBlockFormat blockFormat = block.blockFormat();
        const bool isCode =
            blockFormat.hasProperty(QTextFormat::BlockCodeLanguage) || blockFormat.nonBreakableLines();
        if (isCode) {
            blockFormat.setBackground(theme::colors().floor);
            blockFormat.setNonBreakableLines(false);
            cursor.setPosition(block.position());
            cursor.setBlockFormat(blockFormat);
        }
        QList<QTextLayout::FormatRange> runs = block.textFormats();
        std::ranges::reverse(runs);
        for (const QTextLayout::FormatRange &run : runs) {
            cursor.setPosition(block.position() + run.start);
            cursor.setPosition(block.position() + run.start + run.length, QTextCursor::KeepAnchor);
            if (run.format.isImageFormat())
                cursor.insertText(compose("[image: %1]", shortened(run.format.toImageFormat().name(), 80)),
                                  lettering(theme::Font::Body, theme::colors().quiet));
            else if (run.format.isAnchor())
                cursor.setCharFormat(lettering(theme::Font::Body, theme::colors().accent));
            else if (isCode || run.format.fontFixedPitch())
                cursor.setCharFormat(lettering(theme::Font::Code, theme::colors().text));
        }
    }
    cursor.endEditBlock();
    return QTextDocumentFragment(&parsed);
}

void insertRows(QTextCursor &cursor, const Passage &passage)
{
    const theme::Colors &colors = theme::colors();
    const bool isTable = passage.style == Passage::Style::Table;
    QTextTableFormat format;
    format.setBorder(0);
    format.setBorderCollapse(true);
    format.setCellSpacing(0);
    format.setBottomMargin(theme::margin);
    format.setWidth(QTextLength(QTextLength::PercentageLength, 100));
    if (!isTable)
        format.setColumnWidthConstraints(
            {QTextLength(QTextLength::PercentageLength, 35), QTextLength(QTextLength::PercentageLength, 65)});
    QTextTableCellFormat cellFormat;
    cellFormat.setPadding(theme::unit);
    cellFormat.setBottomBorder(1);
    cellFormat.setBottomBorderStyle(QTextFrameFormat::BorderStyle_Solid);
    cellFormat.setBottomBorderBrush(colors.divider);

    const QTextTable *table = cursor.insertTable(static_cast<int>(passage.rows.size()),
                                                 static_cast<int>(passage.rows[0].size()), format);
    for (int row = 0; row < table->rows(); ++row) {
        for (int column = 0; column < table->columns(); ++column) {
            const bool isName = isTable ? row == 0 : column == 0;
            table->cellAt(row, column).setFormat(cellFormat);
            table->cellAt(row, column)
                .firstCursorPosition()
                .insertText(passage.rows[row][column], isName ? lettering(theme::Font::Body, colors.quiet)
                                                              : lettering(theme::Font::Code, colors.text));
        }
    }
}

void insertDiff(QTextCursor &cursor, const QString &text)
{
    const theme::Colors &colors = theme::colors();
    QString lineEnd;
    for (const QString &line : text.trimmed().split('\n')) {
        const QColor color = line.startsWith('+')    ? colors.good
                             : line.startsWith('-')  ? colors.bad
                             : line.startsWith("@@") ? colors.accent
                                                     : colors.text;
        cursor.insertText(std::exchange(lineEnd, "\n") + line, lettering(theme::Font::Code, color));
    }
}

void insertText(QTextCursor &cursor, const Passage &passage, bool isOnCard)
{
    const theme::Colors &colors = theme::colors();
    const bool isError = passage.style == Passage::Style::Error;
    const bool isCode =
        isError || passage.style == Passage::Style::Code || passage.style == Passage::Style::Diff;
    QTextFrameFormat frame;
    frame.setTopMargin(theme::unit);
    frame.setBottomMargin(theme::margin);
    if (isCode || isOnCard) {
        frame.setPadding(theme::gap);
        frame.setBackground(isError ? colors.badSurface : passage.isOwn ? colors.selection : colors.floor);
    }
    cursor.insertFrame(frame);
    cursor.setBlockFormat({});
    if (passage.style == Passage::Style::Markdown)
        cursor.insertFragment(fragmentOfMarkdown(passage.text));
    else if (passage.style == Passage::Style::Diff)
        insertDiff(cursor, passage.text);
    else
        cursor.insertText(passage.text,
                          lettering(isCode ? theme::Font::Code : theme::Font::Body, colors.text));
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

void Page::layOut()
{
    const theme::Colors &colors = theme::colors();
    const bool isConversation = std::ranges::all_of(m_passages, [](const Passage &one) {
        return one.style == Passage::Style::Prose && !one.label.isEmpty();
    });
    clear();
    QTextCursor cursor(document());
    cursor.beginEditBlock();
    // Qt keeps a block before each frame and table, which serves as its label.
    for (const Passage &passage : m_passages) {
        if (!cursor.block().text().isEmpty())
            cursor.insertBlock();
        cursor.insertText(passage.label,
                          lettering(theme::Font::Heading,
                                    passage.style == Passage::Style::Error ? colors.bad : colors.quiet));
        if (!passage.rows.isEmpty() && !passage.rows[0].isEmpty())
            insertRows(cursor, passage);
        else if (!passage.text.isEmpty())
            insertText(cursor, passage, isConversation);
        cursor.movePosition(QTextCursor::End);
    }
    cursor.endEditBlock();
}

QVariant Page::loadResource(int /*type*/, const QUrl & /*name*/)
{
    // Not nothing, or Qt would go on to try the file itself.
    QImage blank(1, 1, QImage::Format_ARGB32);
    blank.fill(Qt::transparent);
    return blank;
}

void Page::changeEvent(QEvent *event)
{
    QTextEdit::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        layOut();
}

} // namespace es
