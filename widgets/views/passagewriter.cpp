#include "passagewriter.h"

#include "core/base/text.h"
#include "widgets/editor/languages.h"
#include "widgets/theme/theme.h"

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

/// Colours `text`, which the document has from `start` on.
void colourCode(QTextCursor cursor, int start, const QString &text, const QString &language)
{
    for (const QTextLayout::FormatRange &run : syntaxColours(text, language)) {
        cursor.setPosition(start + run.start);
        cursor.setPosition(start + run.start + run.length, QTextCursor::KeepAnchor);
        cursor.mergeCharFormat(run.format);
    }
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
        const int start = block.position();
        QList<QTextLayout::FormatRange> runs = block.textFormats();
        std::ranges::reverse(runs);
        for (const QTextLayout::FormatRange &run : runs) {
            cursor.setPosition(start + run.start);
            cursor.setPosition(start + run.start + run.length, QTextCursor::KeepAnchor);
            if (run.format.isImageFormat())
                cursor.insertText(compose("[image: %1]", shortened(run.format.toImageFormat().name(), 80)),
                                  lettering(theme::Font::Body, theme::colors().quiet));
            else if (run.format.isAnchor())
                cursor.setCharFormat(lettering(theme::Font::Body, theme::colors().accent));
            else if (isCode || run.format.fontFixedPitch())
                cursor.setCharFormat(lettering(theme::Font::Code, theme::colors().text));
        }
        if (isCode)
            colourCode(cursor, start, block.text(),
                       blockFormat.stringProperty(QTextFormat::BlockCodeLanguage));
    }
    cursor.endEditBlock();
    return QTextDocumentFragment(&parsed);
}

void insertRows(QTextCursor &cursor, const Passage &passage, bool isInCard)
{
    const theme::Colors &colors = theme::colors();
    const bool isTable = passage.style == Passage::Style::Table;
    QTextTableFormat format;
    format.setBorder(0);
    format.setBorderCollapse(true);
    format.setCellSpacing(0);
    format.setBottomMargin(isInCard ? 0 : theme::margin);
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

bool isFixedPitch(Passage::Style style)
{
    using enum Passage::Style;
    return style == Error || style == Code || style == Diff || style == Call;
}

void insertFrame(QTextCursor &cursor, const Passage &passage, bool isShaded)
{
    const theme::Colors &colors = theme::colors();
    QTextFrameFormat frame;
    frame.setTopMargin(theme::unit);
    frame.setBottomMargin(theme::margin);
    if (isShaded || isFixedPitch(passage.style)) {
        frame.setPadding(theme::gap);
        frame.setBackground(passage.style == Passage::Style::Error ? colors.badSurface
                            : passage.isOwn                        ? colors.selection
                                                                   : colors.floor);
    }
    cursor.insertFrame(frame);
    cursor.setBlockFormat({});
}

void insertText(QTextCursor &cursor, const Passage &passage)
{
    using enum Passage::Style;
    const theme::Colors &colors = theme::colors();
    if (passage.style == Markdown)
        return cursor.insertFragment(fragmentOfMarkdown(passage.text));
    if (passage.style == Diff)
        return insertDiff(cursor, passage.text);
    // Qt would count "\r\n" as one position.
    const QString text = withPlainLineEnds(passage.text);
    const int start = cursor.position();
    cursor.insertText(text, lettering(isFixedPitch(passage.style) ? theme::Font::Code : theme::Font::Body,
                                      passage.style == Call        ? colors.accent
                                      : passage.style == Reasoning ? colors.quiet
                                                                   : colors.text));
    if (passage.style == Code)
        colourCode(cursor, start, text, passage.language);
}

} // namespace

void writePassage(QTextCursor &cursor, const Passage &passage, PassageFrame frame)
{
    const theme::Colors &colors = theme::colors();
    const QTextFrame *parent = cursor.currentFrame();
    const auto startLine = [&] {
        QTextBlockFormat line;
        line.setTopMargin(frame == PassageFrame::None ? theme::unit : 0);
        if (!cursor.block().text().isEmpty())
            cursor.insertBlock(line);
    };
    // Qt keeps a block before each frame and table, which serves as its label.
    if (!passage.label.isEmpty() || frame != PassageFrame::None)
        startLine();
    cursor.insertText(
        passage.label,
        lettering(theme::Font::Heading, passage.style == Passage::Style::Error ? colors.bad : colors.quiet));
    if (!passage.rows.isEmpty() && !passage.rows[0].isEmpty()) {
        insertRows(cursor, passage, frame == PassageFrame::None);
    } else if (!passage.text.isEmpty()) {
        if (frame == PassageFrame::None)
            startLine();
        else
            insertFrame(cursor, passage, frame == PassageFrame::Shaded);
        insertText(cursor, passage);
    }
    cursor = parent->lastCursorPosition();
}

} // namespace es
