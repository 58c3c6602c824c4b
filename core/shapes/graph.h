#pragma once

#include "core/base/json.h"

#include <QHash>
#include <QPointF>

#include <set>

namespace es {

/// Nodes and the edges between them. Edges have no direction.
class Graph
{
public:
    /// More are left out, since their picture would say nothing.
    static constexpr int mostNodes = 400;

    /// Reads a list of edges or a map of neighbours. False if the name or the value is neither.
    bool readEdges(const std::string &name, const Json &value);
    /// Reads a node's own list of neighbours, if the field is one.
    bool readNeighbours(const Json &node, const std::string &name, const Json &value);

    /// These return the node's index, or -1.
    int addNode(const Json &id);
    int find(const Json &id) const;
    void addEdge(const Json &one, const Json &other);

    const std::vector<Json> &nodes() const { return m_nodes; }
    const std::set<std::pair<int, int>> &edges() const { return m_edges; }

    /// Places the nodes so that their distances follow the paths between them. An edge is about 1 long.
    std::vector<QPointF> laidOut() const;
    std::vector<QPointF> onCircle() const;

private:
    std::vector<Json> m_nodes;
    /// By the id as text, since the keys of a map are texts even where ids are numbers.
    QHash<QString, int> m_indices;
    std::set<std::pair<int, int>> m_edges;
};

} // namespace es
