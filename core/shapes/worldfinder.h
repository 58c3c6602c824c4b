#pragma once

#include "world.h"

namespace es {

/// Walks a turn, and collects whatever may be on a map. World::of() decides what to keep.
class WorldFinder
{
public:
    struct Candidate : World::Layer
    {
        /// False if it may as well be other data, so that it is drawn only beside something certain.
        bool isCertain = true;
    };

    /// A thing whose place is the id of a node or of another thing.
    struct Visitor
    {
        std::size_t layer;
        World::Thing thing;
        const Json *node;
        /// Its name says "location" or "node", so a number may be an id too.
        bool isNamedAsPlace;
        /// A zone's number is an id, even if there are no roads between zones.
        bool isInZone;
    };

    WorldFinder(const Turn &turn, const World::Search &search, World &world);

    std::vector<Candidate> candidates;
    std::vector<Visitor> visitors;
    /// The items of lists, by their ids as text, for nodes to be described by.
    QHash<QString, World::Thing> nodes;
    /// For a graph that shows only the agent's own node: how many it has, and that node's neighbours.
    int nodeCount = 0;
    const Json *neighbours = nullptr;

private:
    /// Where the walk is.
    struct Position
    {
        FieldPath path;
        /// The layer of an object's own place. Empty in a wrapper.
        QString layer = {};
        MapRole role = MapRole::Other;
        /// The outermost list around this value. Empty outside any list.
        FieldPath list = {};
        /// The id of the nearest item around this value.
        Json id = {};
        bool isInText = false;
        bool isCertain = true;
        bool isArea = false;
        int depth = 0;

        Position at(const std::string &key) const;
        void enter(const std::string &key);
    };

    void visitField(const Json &value, const Json &parent, const std::string &key, const Position &outer);
    void visitText(const Json &text, const std::string &key, const Position &position);
    void visitList(const Json &list, const std::string &key, Position position);
    void visitItem(const Json &item, const std::string &listKey, Position &position);
    void visitObject(const Json &object, const Position &position);
    void addSpots(const Json &object, const std::vector<Spot> &spots, const Position &position);
    void addVisitor(const Json &value, const Json &parent, const std::string &key, const Position &outer);
    bool addLine(const Json &list, const PlaceName &name, const Position &position);
    std::size_t layerFor(const Position &position, World::Shape shape);
    void add(const Position &position, World::Shape shape, World::Thing thing, Spot::Order order);

    const World::Search &m_search;
    World &m_world;
    /// How many more values are looked at.
    int m_budget;
    std::size_t m_things = 0;
};

} // namespace es
