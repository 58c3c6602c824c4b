#pragma once

#include <QColor>
#include <QFont>

#include <array>

/// Every colour, size and font of the studio.
namespace es::theme {

struct Colors
{
    QColor rail, canvas, panel, divider, field, control, outline;
    QColor text, quiet, placeholder, disabled;
    QColor accent, primary, onPrimary, selection;
    QColor good, goodSurface, warning, changed, bad, badSurface;
    QColor floor, wall, hazard, hazardMark, goal, goalMark, pickup;
    QColor codeKeyword, codeText, codeNumber;
    QColor lightSquare = 0xd9dee8, darkSquare = 0x8593ad, whitePiece = 0xffffff, blackPiece = 0x14161b;
    /// Marks on a web page's picture, which may be light or dark in either scheme.
    QColor pageMark = 0x3f74e8, pageHover = 0xf08c1a, pageFailure = 0xe03131;
    /// For the values of a board and the curves of a plot.
    std::array<QColor, 8> series;
};

/// The colours of the scheme that was applied last.
const Colors &colors();

QColor blend(const QColor &from, const QColor &to, double share);
/// Black or white, whichever reads better on `surface`.
QColor inkOn(const QColor &surface);

enum class Scheme { Light, Dark };
/// Sets the application's style, palette and font.
void apply(Scheme scheme);

enum class Font { Body, Small, Tag, Heading, Strong, Title, Figure, Code, Editor, Symbols };
QFont font(Font font);

/// The sizes of text on offer, in percent. Rows have a fixed height, which larger text would not fit.
inline constexpr std::array zoomLevels{80, 90, 100, 110, 125, 140};
int zoom();
/// For a size that has to grow with the text.
int zoomed(double pixels);
/// Scales every font, in the widgets that exist too.
void setZoom(int percent);

/// Spacing goes in steps of `unit`.
inline constexpr int unit = 4;
inline constexpr int gap = 2 * unit;
inline constexpr int margin = 4 * unit;
inline constexpr int sectionGap = 6 * unit;
inline constexpr int radius = 6;

inline constexpr int iconSize = 16;
inline constexpr int railIconSize = 20;
inline constexpr int rowHeight = 24;
inline constexpr int twoLineRowHeight = 40;
inline constexpr int stageRowHeight = 32;
inline constexpr int padButtonHeight = 40;
inline constexpr int topBarHeight = 52;
inline constexpr int railWidth = 72;
inline constexpr int railButtonHeight = 60;
inline constexpr int sidePanelWidth = 300;
inline constexpr int widePanelWidth = 340;
inline constexpr int planPanelWidth = 420;
inline constexpr int narrowestPanel = 240;
inline constexpr int fileTreeWidth = 220;
inline constexpr int livePanelWidth = 380;
inline constexpr int tilePanelWidth = 196;
inline constexpr int outputPanelHeight = 190;
inline constexpr int bottomPanelHeight = 220;
inline constexpr int numberColumnWidth = 72;
/// The columns of a new project's fields: part, name, type, choices, two bounds, description and button.
inline constexpr std::array fieldColumnWidths{120, 120, 104, 128, 64, 64, 164, 24};
inline constexpr int largestCell = 96;
inline constexpr int dialogWidth = 520;
inline constexpr int wideDialogWidth = 620;
inline constexpr int paletteHeight = 380;
inline constexpr int cardHeight = 280;
inline constexpr int widestCard = 340;
inline constexpr int cardPictureWidth = 208;
inline constexpr int cardPictureHeight = 144;
inline constexpr int narrowestCardPicture = 176;
inline constexpr int cardTextHeight = 80;
inline constexpr int windowWidth = 1440;
inline constexpr int windowHeight = 900;

} // namespace es::theme
