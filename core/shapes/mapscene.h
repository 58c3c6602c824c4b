#pragma once

#include "board.h"
#include "world.h"

#include "core/episode/episode.h"

namespace es {

/// A world as it is drawn at one turn of an episode.
struct MapScene
{
    struct Move
    {
        QString layer;
        QPointF from;
        QPointF to;
    };

    /// Where a place is drawn: x runs to the right, y runs down, and a cell's centre is at whole numbers.
    QPointF drawn(QPointF place) const;
    /// The place that is drawn there.
    QPointF placeAt(QPointF point) const;
    /// The thing's extent in drawn coordinates. On cells, a rectangle covers whole cells.
    QRectF extentOf(const World::Thing &thing, World::Shape shape) const;
    /// "5 rows and 7 columns. agent: (2, 1). 12 walls."
    QString description() const { return sentences(6).join(' '); }
    /// One sentence a layer. A layer with more than `mostListed` things is only counted.
    QStringList sentences(std::size_t mostListed) const;

    /// Never null. If the turn has no world, this is the latest one before it.
    std::shared_ptr<const World> world = std::make_shared<World>();
    bool firstIsRow = false;
    bool countsUpward = false;
    bool isOnCells = false;
    /// Below 1 for longitudes, whose degrees are the shorter.
    double widthScale = 1;
    /// The extent of the map, in drawn coordinates.
    QRectF bounds = {};
    /// The grid under the things, with its cell (0, 0) at the origin. It has no rows if there is none.
    Board ground = {};
    QString groundName = {};
    /// The moves of the latest turns. The last `latestMoves` are those of this turn.
    std::vector<Move> trail = {};
    std::size_t latestMoves = 0;
    /// For each layer so far, how many of its role appeared before it. This keeps its colour the same.
    QHash<QString, int> layerRanks = {};
};

/// Follows one episode, and makes the scene of any of its turns. One thread uses it at a time.
class MapReader
{
public:
    /// What play has shown of the axes. It holds for the next episode too.
    struct Axes
    {
        std::optional<bool> firstIsRow = {};
        std::optional<bool> countsUpward = {};
    };

    /// `chosen` is as in World::Search.
    MapReader(SharedEpisode episode, FieldPath chosen, Axes axes);

    /// Roughly how many bytes of the episode sceneAt() has to read.
    qint64 bytesToRead(int index) const;
    /// `turn` is the one at `index`.
    MapScene sceneAt(int index, const Turn &turn, const BoardStyle &style);
    const Axes &axes() const { return m_axes; }

private:
    struct Ground
    {
        Board board;
        QString name;
    };

    int firstToRead(int index) const;
    void read(int index, const Turn &turn);
    void learnAxes(const Json &action, const std::vector<MapScene::Move> &moves);
    bool isOnCells() const;
    std::optional<Ground> findGround() const;
    void setBounds(MapScene &scene, const BoardStyle &style) const;

    const SharedEpisode m_episode;
    const FieldPath m_chosen;
    Axes m_axes;
    /// The latest world up to the turn that was read last.
    std::shared_ptr<const World> m_world;
    int m_lastRead = -1;
    std::map<int, std::vector<MapScene::Move>> m_moves;
    /// The corners around every place so far.
    QList<QPointF> m_reach;
    bool m_isOnCells = true;
    /// Above 0 if things fit the grid better with their first coordinate as its first index.
    int m_groundVotes = 0;
    QHash<QString, int> m_layerRanks;
    std::map<MapRole, int> m_roleCounts;
};

} // namespace es
