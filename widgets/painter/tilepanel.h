#pragma once

#include "core/base/json.h"
#include "core/project/levelfile.h"
#include "widgets/controls/controls.h"

#include <QButtonGroup>
#include <QGridLayout>

namespace es {

/// Beside the map: the tile to paint with, each tile's reward, and the level's rules and size.
class TilePanel : public QWidget
{
    Q_OBJECT

public:
    TilePanel();

    void setLevel(const WrittenLevel &written);
    char32_t symbol() const { return static_cast<char32_t>(m_tiles->checkedId()); }
    /// `index` counts from 0, in the order shown.
    void chooseTile(int index);

signals:
    void valueEdited(const QStringList &path, const es::Json &value);
    void resized(int rows, int columns);
    void mazeWanted(std::uint64_t seed);
    void tileChosen();
    /// The panel no longer needs the focus.
    void finished();

private:
    QLineEdit *numberField(const QString &name, const QString &toolTip, const QStringList &path,
                           double lowest, double highest);
    void addTileRow(char32_t symbol, const QString &name, const QStringList &rewardPath);
    void listTiles(const std::map<char32_t, grid::Tile> &legend);
    void addOwnTile(grid::Kind kind);
    void generateMaze();

    QButtonGroup *m_tiles;
    QGridLayout *m_tileRows;
    std::map<char32_t, QLineEdit *> m_rewards;
    std::map<char32_t, grid::Tile> m_legend;
    QLineEdit *m_slip;
    QLineEdit *m_maxSteps;
    QLineEdit *m_rows;
    QLineEdit *m_columns;
    QLineEdit *m_seed;
};

} // namespace es
