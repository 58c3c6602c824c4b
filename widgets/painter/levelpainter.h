#pragma once

#include "levelcanvas.h"
#include "tilepanel.h"

#include "core/base/delay.h"
#include "core/studio/play/timeline.h"
#include "widgets/controls/notice.h"
#include "widgets/editor/codeeditor.h"

namespace es {

/// Shows a level as a picture to paint on. The text is the source of truth: each stroke is one edit of the
/// text, and is undone as one.
class LevelPainter : public QWidget
{
    Q_OBJECT

public:
    struct Command
    {
        QString title;
        QKeySequence key;
        std::function<void(LevelPainter &)> run;
    };
    /// The commands' keys work while the painter has the focus.
    static std::vector<Command> commands();

    /// The agent of the timeline's turn is drawn on the map.
    LevelPainter(CodeEditor &editor, const Timeline &timeline);

    QSize minimumSizeHint() const override { return {theme::narrowestPanel, theme::narrowestPanel}; }

private:
    enum Tool { Brush, Rectangle, Fill, Erase };

    struct Stroke
    {
        LevelDraft draft;
        grid::Position first;
        grid::Position last;
        char32_t symbol;
        bool movesStart;
    };

    QLayout *createToolBar();
    void read();
    void beginStroke(grid::Position cell, bool erases, bool withShift);
    void extendStroke(grid::Position cell);
    /// Applies `change` to the map that the text currently has.
    void changeMap(const std::function<void(LevelDraft &)> &change);
    void write(const QStringList &path, const Json &value);
    void showLevel(const grid::Level &level);
    /// `loss` is what losingBestPlayIn() says.
    void showVerdict(const grid::Level &level, const std::optional<Reach> &known, const Solution *solution,
                     const QString &loss = {});

    CodeEditor &m_editor;
    /// Empty while the text is not a valid level.
    std::optional<WrittenLevel> m_written;
    std::optional<Stroke> m_stroke;
    LevelCanvas *m_canvas;
    TilePanel *m_tiles;
    QWidget *m_side = nullptr;
    QButtonGroup *m_tools;
    QPushButton *m_showsSolution;
    QPushButton *m_showsRules;
    Notice *m_verdict;
    QLabel *m_cell;
    Delay m_readDelay{this, &LevelPainter::read};
    LatestOnly m_solving{this};
};

} // namespace es
