#include "theme.h"

#include "studiostyle.h"

#include <QApplication>
#include <QPalette>
#include <QPointer>
#include <QRegularExpression>
#include <QScreen>
#include <QWidget>

namespace es::theme {
namespace {

int zoomPercent = 100;

Colors darkColors()
{
    return {.rail = 0x101217,
            .canvas = 0x14161b,
            .panel = 0x1b1e26,
            .divider = 0x2a2e38,
            .field = 0x14161b,
            .control = 0x252934,
            .outline = 0x3a4050,
            .text = 0xe4e7ee,
            .quiet = 0x9aa3b5,
            .placeholder = 0x7b8497,
            .disabled = 0x626a7b,
            .accent = 0x6c9bff,
            .primary = 0x3f74e8,
            .onPrimary = 0xffffff,
            .selection = 0x22304f,
            .good = 0x6fdca0,
            .goodSurface = 0x173527,
            .warning = 0xf2c45c,
            .changed = 0x3a3218,
            .bad = 0xff8585,
            .badSurface = 0x3d2022,
            .floor = 0x222631,
            .wall = 0x464d5f,
            .hazard = 0x6b2f2a,
            .hazardMark = 0xff9b7a,
            .goal = 0x1f5a3c,
            .goalMark = 0x6fdca0,
            .pickup = 0xf2c45c,
            .codeKeyword = 0xc79bff,
            .codeText = 0x8fdcab,
            .codeNumber = 0xf2c45c,
            .series = {0x6c9bff, 0xff8f6b, 0x6fdca0, 0xc79bff, 0x5fd4e0, 0xff8fc0, 0xf2c45c, 0xb4bccc}};
}

Colors lightColors()
{
    return {.rail = 0xe9ecf2,
            .canvas = 0xf5f6f9,
            .panel = 0xffffff,
            .divider = 0xdde1e8,
            .field = 0xffffff,
            .control = 0xf1f3f7,
            .outline = 0xc5cbd6,
            .text = 0x1b1f29,
            .quiet = 0x596275,
            .placeholder = 0x757e90,
            .disabled = 0xa0a7b5,
            .accent = 0x2a5fd6,
            .primary = 0x2f66e0,
            .onPrimary = 0xffffff,
            .selection = 0xdce7fd,
            .good = 0x146c3d,
            .goodSurface = 0xdcf4e6,
            .warning = 0x855c00,
            .changed = 0xfdf1cc,
            .bad = 0xb92525,
            .badSurface = 0xfde5e5,
            .floor = 0xe4e8ef,
            .wall = 0x858fa3,
            .hazard = 0xf6c3b8,
            .hazardMark = 0xb8371b,
            .goal = 0xb4e6c9,
            .goalMark = 0x146c3d,
            .pickup = 0xd99400,
            .codeKeyword = 0x7a3bc9,
            .codeText = 0x146c3d,
            .codeNumber = 0x9a5200,
            .series = {0x2f66e0, 0xd9531e, 0x1d8a50, 0x8a4fd6, 0x0e8a9a, 0xcc3d85, 0xe0a415, 0x5b6578}};
}

constexpr const char *styleSheet = R"(
QMainWindow, QDialog, [surface="canvas"] { background: $canvas; }
[surface="panel"] { background: $panel; }
[surface="card"] { background: $panel; border-radius: 6px; }
[surface="rail"] { background: $rail; border-right: 1px solid $divider; }
[surface="bar"] { background: $panel; border-bottom: 1px solid $divider; }
[surface="popup"] { background: $panel; border: 1px solid $outline; }
[surface="footer"] { background: $panel; border-top: 1px solid $divider; }
[surface="nested"] { border-left: 1px solid $outline; }
QSplitter::handle { background: $divider; }
[surface="status"] { background: $canvas; border-top: 1px solid $divider; }
QToolTip { background: $control; color: $text; border: 1px solid $outline; padding: 4px; }

QLabel[tone="quiet"] { color: $quiet; }
QLabel[tone="good"] { color: $good; }
QLabel[tone="warning"] { color: $warning; }
QLabel[tone="bad"] { color: $bad; }
QLabel[pill="true"] { border-radius: 10px; padding: 3px 10px; }
[surface="good"], QLabel[pill="true"][tone="good"] { background: $goodSurface; }
[surface="warning"], QLabel[pill="true"][tone="warning"] { background: $changed; }
[surface="bad"], QLabel[pill="true"][tone="bad"] { background: $badSurface; }
[surface="quiet"] { background: $control; }
[surface="good"], [surface="warning"], [surface="bad"], [surface="quiet"] { border-radius: 6px; }

QPushButton { background: $control; border: 1px solid $outline; border-radius: 6px; padding: 7px 12px; outline: none; }
QPushButton:hover { border-color: $quiet; }
QPushButton:pressed { background: $selection; }
QPushButton[look="primary"] { background: $primary; border-color: $primary; color: $onPrimary; font-weight: 600; }
QPushButton[look="primary"]:hover { border-color: $accent; }
QPushButton[look="flat"] { background: transparent; border-color: transparent; padding: 4px; }
QPushButton[look="flat"]:hover { background: $control; }
QPushButton[look="disclosure"] { background: transparent; border-color: transparent; color: $quiet; padding: 2px 0; text-align: left; }
QPushButton[look="disclosure"]:hover { color: $text; }
QPushButton[look="link"] { background: transparent; border: none; color: $accent; padding: 0; }
QPushButton[look="link"]:hover, QPushButton[look="link"]:focus { background: $selection; }
QPushButton[look="search"] { background: $field; color: $quiet; }
QPushButton[look="card"] { background: $panel; border-color: $divider; border-radius: 8px; }
QPushButton[look="card"]:hover { border-color: $quiet; }
QPushButton[look="card"]:focus { border-color: $accent; }
QPushButton[look="chip"] { padding: 4px 2px; }
QPushButton[chosen="true"] { background: $selection; border-color: $accent; }
QPushButton[look="swatch"] { background: transparent; border-color: transparent; padding: 2px; }
QPushButton[look="swatch"]:checked { border-color: $accent; }
QPushButton[look="swatch"]:hover { background: $control; }
QPushButton[look="flat"]:checked, QPushButton[look="swatch"]:checked { background: $selection; font-weight: 600; }
QToolButton[look="close"] { background: transparent; border: none; color: $quiet; padding: 0 4px; }
QToolButton[look="close"]:hover { color: $text; }
QPushButton[look="pad"] { padding: 7px 4px; }
QPushButton:focus, QPushButton[look="flat"]:focus, QPushButton[look="swatch"]:focus, QPushButton[look="disclosure"]:focus { border-color: $accent; }
QPushButton[look="primary"]:focus { border-color: $text; }
QPushButton:disabled, QPushButton[look="primary"]:disabled { background: $control; border-color: $divider; color: $disabled; }
QPushButton[look="flat"]:disabled, QPushButton[look="disclosure"]:disabled { background: transparent; border-color: transparent; }
QPushButton::menu-indicator { image: none; width: 0; }

QToolButton[look="rail"] { border: none; border-left: 2px solid transparent; color: $quiet; padding: 8px 2px 6px 0; }
QToolButton[look="rail"]:hover { color: $text; }
QToolButton[look="rail"]:checked { background: $panel; border-left-color: $accent; color: $text; }
QToolButton[look="rail"]:focus { background: $selection; }

QLineEdit, QAbstractSpinBox, QComboBox { background: $field; border: 1px solid $outline; border-radius: 6px; padding: 6px 8px; }
QLineEdit:focus, QAbstractSpinBox:focus, QComboBox:focus { border-color: $accent; }
QLineEdit:disabled, QAbstractSpinBox:disabled, QComboBox:disabled { border-color: $divider; color: $disabled; }
QComboBox { combobox-popup: 0; padding-left: 10px; }
QComboBox::drop-down { border: none; width: 28px; }
QComboBox QAbstractItemView, QListView, QMenu { background: $panel; border: 1px solid $outline; padding: 4px; }
QMenuBar { background: $rail; border-bottom: 1px solid $divider; padding-left: 4px; }
QMenuBar::item { background: transparent; padding: 3px 10px; border-radius: 4px; }
QMenuBar::item:selected, QMenuBar::item:pressed { background: $selection; }
QMenu::item { padding: 6px 24px 6px 12px; border-radius: 4px; }
QMenu::item:selected { background: $selection; }
QMenu::item:disabled { color: $disabled; }
QMenu::separator { height: 1px; background: $divider; margin: 4px 0; }

QTabBar { outline: none; }
QTabBar::tab { color: $quiet; border-bottom: 2px solid transparent; padding: 4px 0; margin-right: 20px; }
QTabBar[look="files"]::tab { margin-right: 12px; }
QTabBar::tab:hover { color: $text; }
QTabBar::tab:selected { color: $text; border-bottom-color: $accent; }
QTabBar::tab:selected:focus { background: $selection; }
QTabBar::tab:disabled { color: $disabled; }

QTreeView, QTableView, QPlainTextEdit, QTextEdit, QScrollArea, QHeaderView { background: transparent; border: none; }
QTreeView, QTableView, QListView { selection-background-color: $selection; selection-color: $text; }
QPlainTextEdit[look="field"] { background: $field; border: 1px solid $outline; border-radius: 6px; padding: 6px 8px; }
QPlainTextEdit[look="field"]:focus { border-color: $accent; }
QLineEdit[look="fixed"]:disabled { background: transparent; border-color: transparent; color: $text; }
QLineEdit[look="compact"] { padding: 3px 8px; }
QTableView QLineEdit { border-radius: 0; padding: 0; }
QLineEdit[invalid="true"], QComboBox[invalid="true"], QPlainTextEdit[look="field"][invalid="true"] { border-color: $bad; }
QPlainTextEdit[tone="quiet"] { color: $quiet; }
QHeaderView::section { background: transparent; border: none; color: $quiet; padding: 4px; }

QAbstractScrollArea::corner { background: transparent; border: none; }
QScrollBar { background: transparent; }
QScrollBar:vertical { width: 8px; }
QScrollBar:horizontal { height: 8px; }
QScrollBar::handle { background: $outline; border-radius: 4px; min-height: 24px; min-width: 8px; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: none; }
)";

QString styleSheetFor(const Colors &c)
{
    const QHash<QString, QColor> named{{"rail", c.rail},
                                       {"canvas", c.canvas},
                                       {"panel", c.panel},
                                       {"divider", c.divider},
                                       {"field", c.field},
                                       {"control", c.control},
                                       {"outline", c.outline},
                                       {"text", c.text},
                                       {"quiet", c.quiet},
                                       {"disabled", c.disabled},
                                       {"accent", c.accent},
                                       {"primary", c.primary},
                                       {"onPrimary", c.onPrimary},
                                       {"selection", c.selection},
                                       {"good", c.good},
                                       {"goodSurface", c.goodSurface},
                                       {"warning", c.warning},
                                       {"changed", c.changed},
                                       {"bad", c.bad},
                                       {"badSurface", c.badSurface}};
    QString sheet = styleSheet;
    for (auto entry = named.begin(); entry != named.end(); ++entry)
        sheet.replace(QRegularExpression("\\$" + entry.key() + "\\b"), entry->name());
    return sheet;
}

QPalette paletteFor(const Colors &c)
{
    QPalette palette(c.control, c.canvas);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText,
                            QPalette::HighlightedText, QPalette::ToolTipText}) {
        palette.setColor(role, c.text);
        palette.setColor(QPalette::Disabled, role, c.disabled);
    }
    palette.setColor(QPalette::Base, c.field);
    palette.setColor(QPalette::AlternateBase, c.panel);
    palette.setColor(QPalette::ToolTipBase, c.control);
    palette.setColor(QPalette::PlaceholderText, c.placeholder);
    palette.setColor(QPalette::Highlight, c.selection);
    palette.setColor(QPalette::Link, c.accent);
    return palette;
}

} // namespace

const Colors &colors()
{
    static const Colors dark = darkColors();
    static const Colors light = lightColors();
    return QGuiApplication::palette().window().color() == dark.canvas ? dark : light;
}

QColor blend(const QColor &from, const QColor &to, double share)
{
    const auto mix = [share](int a, int b) { return qRound(a + (b - a) * share); };
    return {mix(from.red(), to.red()), mix(from.green(), to.green()), mix(from.blue(), to.blue())};
}

QColor inkOn(const QColor &surface)
{
    return qGray(surface.rgb()) > 140 ? colors().blackPiece : colors().whitePiece;
}

void apply(Scheme scheme)
{
    const Colors chosen = scheme == Scheme::Dark ? darkColors() : lightColors();
    if (qApp->styleSheet().isEmpty()) {
        QApplication::setStyle(new StudioStyle);
        QApplication::setFont(font(Font::Body));
    }
    QApplication::setPalette(paletteFor(chosen));
    qApp->setStyleSheet(styleSheetFor(chosen));
}

int zoom()
{
    return zoomPercent;
}

int zoomed(double pixels)
{
    return qRound(pixels * zoomPercent / 100);
}

void setZoom(int percent)
{
    constexpr const char *usualSize = "usualFontSize";
    const int before = std::exchange(zoomPercent, percent);
    if (before == percent)
        return;
    // Under a style sheet, no widget follows the application's font.
    std::vector<std::pair<QPointer<QWidget>, QFont>> ownFonts;
    for (QWidget *widget : QApplication::allWidgets()) {
        if (widget->font().pixelSize() > 0)
            ownFonts.emplace_back(widget, widget->font());
    }
    QApplication::setFont(font(Font::Body));
    // This has the editor and the pages of text take their fonts again.
    qApp->setStyleSheet(qApp->styleSheet());
    for (auto &[widget, own] : ownFonts) {
        if (!widget)
            continue;
        // Kept, so that rounding does not add up.
        if (!widget->property(usualSize).isValid())
            widget->setProperty(usualSize, qRound(own.pixelSize() * 100.0 / before));
        own.setPixelSize(zoomed(widget->property(usualSize).toInt()));
        // A style sheet has lost the mark that says that the family is the widget's own.
        own.setFamily(own.family());
        widget->setFont(own);
    }
}

QFont font(Font font)
{
    const bool isCode = font == Font::Code || font == Font::Editor;
    const auto make = [font, isCode](int pixels, QFont::Weight weight) {
        QFont made(isCode ? "JetBrains Mono" : "Inter");
        made.setStyleHint(isCode ? QFont::Monospace : QFont::SansSerif);
        made.setPixelSize(zoomed(pixels));
        made.setWeight(weight);
        if (font == Font::Heading)
            made.setLetterSpacing(QFont::AbsoluteSpacing, 0.6);
        // Shaping would draw "->" in someone's data as one sign, and take a fifth of every frame.
        if (isCode)
            made.setStyleStrategy(QFont::PreferNoShaping);
        return made;
    };
    switch (font) {
    case Font::Body:
        break;
    case Font::Small:
        return make(11, QFont::Normal);
    case Font::Tag:
        return make(8, QFont::DemiBold);
    case Font::Heading:
        return make(11, QFont::DemiBold);
    case Font::Strong:
        return make(13, QFont::DemiBold);
    case Font::Title:
        return make(15, QFont::DemiBold);
    case Font::Figure:
        return make(20, QFont::DemiBold);
    case Font::Code:
        return make(12, QFont::Normal);
    case Font::Editor: {
        // QScintilla knows only points.
        QFont made = make(13, QFont::Normal);
        // It also shapes all text, which would give JetBrains Mono its ligatures.
        made.setFamily("DejaVu Sans Mono");
        made.setPointSize(zoomed(13 * 72 / QGuiApplication::primaryScreen()->logicalDotsPerInch()));
        return made;
    }
    case Font::Symbols:
        return {"DejaVu Sans"};
    }
    return make(13, QFont::Normal);
}

} // namespace es::theme
