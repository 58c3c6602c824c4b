#pragma once

#include "core/base/json.h"
#include "core/project/levelfile.h"
#include "widgets/controls/controls.h"

#include <QButtonGroup>
#include <QComboBox>
#include <QGridLayout>

namespace es {

/// Each tile's reward, and the level's rules and size. It also makes the swatches to paint with.
class TilePanel : public QWidget
{
    Q_OBJECT

public:
    TilePanel();

    void setLevel(const WrittenLevel &written);
    /// For the owner to place.
    QWidget *swatches() const { return m_swatches; }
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
    void addTile(char32_t symbol, grid::Kind kind, const QString &name, const QStringList &rewardPath);
    void listTiles(const std::map<char32_t, grid::Tile> &legend);
    void addOwnTile(grid::Kind kind);
    void generateMaze();

    QButtonGroup *m_tiles;
    QWidget *m_swatches;
    QGridLayout *m_tileRows;
    std::map<char32_t, QLineEdit *> m_rewards;
    std::map<char32_t, grid::Tile> m_legend;
    QLineEdit *m_slip;
    QLineEdit *m_maxSteps;
    QLineEdit *m_targetReward;
    QComboBox *m_sight;
    QLineEdit *m_rows;
    QLineEdit *m_columns;
    QLineEdit *m_seed;
};

} // namespace es
