#include "manualwindow.h"

#include "core/base/files.h"

#include <QAbstractTextDocumentLayout>
#include <QDesktopServices>
#include <QDir>
#include <QHeaderView>
#include <QScreen>
#include <QScrollBar>
#include <QTextBlock>
#include <QTextTable>

// Q_INIT_RESOURCE cannot stand in a namespace.
static void loadManual()
{
    Q_INIT_RESOURCE(manual);
}

namespace es {
namespace {

constexpr const char *manualFolder = ":/manual/";
constexpr int manualTextWidth = 780;

class ManualBrowser : public QTextBrowser
{
protected:
    QVariant loadResource(int /*type*/, const QUrl &name) override
    {
        QImage picture(manualFolder + name.path());
        const int width =
            std::min(picture.width(), qRound((manualTextWidth - 2 * theme::sectionGap) * devicePixelRatio()));
        picture = picture.scaledToWidth(width, Qt::SmoothTransformation);
        picture.setDevicePixelRatio(devicePixelRatio());
        return picture;
    }
};

QString titleOfPage(const QString &text)
{
    return text.section('\n', 0, 0).remove('#').remove('`').trimmed();
}

/// The anchor that GitHub gives a heading.
QString anchorOf(const QString &heading)
{
    static const QRegularExpression dropped(R"([^\w\- ])");
    return heading.toLower().remove(dropped).replace(' ', '-');
}

/// Qt sets Markdown tight, with black rules and its own font for code.
void styleManualPage(QTextDocument &document)
{
    QTextCursor cursor(&document);
    cursor.beginEditBlock();
    std::vector<std::pair<int, int>> code;
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        QTextBlockFormat format = block.blockFormat();
        cursor.setPosition(block.position());
        if (format.headingLevel() > 0)
            format.setTopMargin(block.position() > 0 ? theme::sectionGap : 0);
        const bool isCode = format.hasProperty(QTextFormat::BlockCodeLanguage);
        if (isCode) {
            format.setNonBreakableLines(false);
            format.setBackground(theme::colors().panel);
        } else if (!cursor.currentTable()) {
            format.setBottomMargin(theme::gap);
        }
        cursor.setBlockFormat(format);
        for (const QTextLayout::FormatRange &range : block.textFormats()) {
            if (isCode || (range.format.fontFixedPitch() && format.headingLevel() == 0))
                code.emplace_back(block.position() + range.start, range.length);
        }
    }
    QTextCharFormat codeFormat;
    codeFormat.setFont(theme::font(theme::Font::Code), QTextCharFormat::FontPropertiesSpecifiedOnly);
    for (const auto &[start, length] : code) {
        cursor.setPosition(start);
        cursor.setPosition(start + length, QTextCursor::KeepAnchor);
        cursor.mergeCharFormat(codeFormat);
    }
    for (QTextFrame *frame : document.rootFrame()->childFrames()) {
        if (auto *table = qobject_cast<QTextTable *>(frame)) {
            QTextTableFormat format = table->format();
            format.setBorderCollapse(true);
            format.setBorderBrush(theme::colors().outline);
            format.setCellPadding(theme::unit);
            format.setBottomMargin(theme::gap);
            table->setFormat(format);
        }
    }
    cursor.endEditBlock();
}

} // namespace

ManualWindow::ManualWindow(QWidget *parent)
    : QDialog(parent),
      m_search(
          ui::lineEdit(tr("Search the manual"), tr("Search"), tr("List the pages that have these words"))),
      m_pages(new RowTable(
          tr("Pages"), [this](int row, int) { return titleOfPage(m_texts.value(m_listed.value(row))); },
          tr("No page has these words."))),
      m_page(new ManualBrowser)
{
    loadManual();
    setWindowTitle(tr("EnvStudio manual"));
    for (const QString &name : QDir(manualFolder).entryList({"*.md"}))
        m_texts[name] = skimText(manualFolder + name);
    m_pages->setFont(theme::font(theme::Font::Body));
    m_pages->setColumns({{tr("Page")}});
    m_pages->horizontalHeader()->hide();
    m_page->setAccessibleName(tr("Manual page"));
    m_page->setOpenLinks(false);
    m_page->document()->setDocumentMargin(theme::margin);

    auto *contents = new QWidget;
    contents->setFixedWidth(theme::narrowestPanel);
    ui::add(ui::panel(contents, "panel"), {m_search, ui::growing(m_pages)});
    setLayout(ui::row({contents, m_page}));
    resize(QSize(theme::narrowestPanel + manualTextWidth + theme::sectionGap, theme::windowHeight)
               .boundedTo(screen()->availableSize() * 0.9));

    connect(m_search, &QLineEdit::textChanged, this, &ManualWindow::listPages);
    connect(m_page, &QTextBrowser::anchorClicked, this, &ManualWindow::follow);
    connect(m_pages, &RowTable::selectedRowsChanged, this, [this] {
        if (const QString name = m_pages->selectedKeys().value(0); !name.isEmpty() && name != m_shown) {
            showPage(name);
            m_page->find(m_search->text().trimmed());
        }
    });
    listPages();
}

void ManualWindow::showPage(const QString &link)
{
    if (const QString name = link.section('#', 0, 0);
        !name.isEmpty() && std::exchange(m_shown, name) != name) {
        m_page->setMarkdown(m_texts.value(name));
        styleManualPage(*m_page->document());
        m_pages->selectRow(static_cast<int>(m_listed.indexOf(name)));
    }
    scrollTo(link.section('#', 1));
}

void ManualWindow::listPages()
{
    const QStringList words = m_search->text().split(' ', Qt::SkipEmptyParts);
    m_listed = m_texts.keys();
    m_listed.removeIf([&](const QString &name) {
        return !std::ranges::all_of(
            words, [&](const QString &word) { return m_texts[name].contains(word, Qt::CaseInsensitive); });
    });
    std::ranges::sort(m_listed, {},
                      [this](const QString &name) { return titleOfPage(m_texts[name]).toLower(); });
    m_pages->setKeys(m_listed);
}

void ManualWindow::follow(const QUrl &link)
{
    if (link.scheme() == "https")
        QDesktopServices::openUrl(link);
    else if (link.path().isEmpty() || m_texts.contains(link.path()))
        showPage(link.toString());
}

void ManualWindow::scrollTo(const QString &anchor)
{
    const QTextDocument &document = *m_page->document();
    QTextBlock block = document.begin();
    while (block.isValid() && (block.blockFormat().headingLevel() == 0 || anchorOf(block.text()) != anchor))
        block = block.next();
    // Qt lays a long page out as far as the cursor.
    m_page->moveCursor(QTextCursor::End);
    m_page->setTextCursor(QTextCursor(block.isValid() ? block : document.begin()));
    m_page->verticalScrollBar()->setValue(
        block.isValid() ? qRound(document.documentLayout()->blockBoundingRect(block).top()) - theme::gap : 0);
}

} // namespace es
