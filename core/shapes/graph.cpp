#include "graph.h"

#include "placenames.h"
#include "textparts.h"

#include "core/base/text.h"

#include <numbers>

namespace es {
namespace {

bool isNodeId(const Json &value)
{
    constexpr std::size_t longest = 60;
    return value.is_number_integer()
           || (value.is_string() && value.get_ref<const std::string &>().size() <= longest);
}

const Json &startOf(const Json &edge)
{
    return firstMember(edge, {"from", "source", "src", "u", "a", "start", "origin", "from_node", "from_id",
                              "node1", "node_a", "source_id"});
}

const Json &endOf(const Json &edge)
{
    return firstMember(edge, {"to", "target", "dst", "v", "b", "end", "destination", "to_node", "to_id",
                              "node2", "node_b", "target_id", "node", "neighbor"});
}

} // namespace

bool Graph::readEdges(const std::string &name, const Json &value)
{
    const PlaceName &named = PlaceName::of(name);
    if (!named.hasWord({"edges", "links", "roads", "routes", "connections", "corridors", "arcs", "adjacency",
                        "graph", "neighbors", "neighbours", "topology", "network", "connectivity"}))
        return false;
    const std::size_t before = m_edges.size();
    for (const Json &edge : itemsOf(value)) {
        if (edge.is_object())
            addEdge(startOf(edge), endOf(edge));
        // A pair of integers under another name may be a cell.
        else if (edge.is_array() && (edge.size() == 2 || edge.size() == 3)
                 && (edge[0].is_string() || named.hasWord({"edges", "links"})))
            addEdge(edge[0], edge[1]);
    }
    if (value.size() < 2 || std::ssize(value) > mostNodes || hasMember(value, "nodes")
        || hasMember(value, "edges"))
        return m_edges.size() > before;
    // In a map of neighbours, the neighbours are keys too. In any other map they are not.
    const auto isKey = [&](const Json &id) {
        return isNodeId(id) && hasMember(value, plainText(id).toStdString());
    };
    for (const auto &[node, neighbours] : membersOf(value)) {
        for (const Json &each : itemsOf(neighbours)) {
            const Json &other = each.is_object()                   ? endOf(each)
                                : each.is_array() && !each.empty() ? each[0]
                                                                   : each;
            if (isKey(other))
                addEdge(node, other);
        }
        for (const auto &weighted : membersOf(neighbours)) {
            if (isKey(weighted.first))
                addEdge(node, weighted.first);
        }
    }
    return m_edges.size() > before;
}

bool Graph::readNeighbours(const Json &node, const std::string &name, const Json &value)
{
    if (!value.is_array()
        || !PlaceName::of(name).hasWord(
            {"neighbors", "neighbours", "neighbor", "connections", "connected", "adjacent"}))
        return false;
    for (const Json &each : value)
        addEdge(node, each.is_object() ? endOf(each) : each);
    return true;
}

int Graph::addNode(const Json &id)
{
    if (const int known = find(id); known >= 0 || !isNodeId(id) || std::ssize(m_nodes) == mostNodes)
        return known;
    m_nodes.push_back(id);
    return m_indices[plainText(id)] = static_cast<int>(m_nodes.size()) - 1;
}

int Graph::find(const Json &id) const
{
    return isNodeId(id) ? m_indices.value(plainText(id), -1) : -1;
}

void Graph::addEdge(const Json &one, const Json &other)
{
    if (!isNodeId(one) || !isNodeId(other))
        return;
    const int first = addNode(one);
    const int second = addNode(other);
    if (first >= 0 && second >= 0 && first != second)
        m_edges.insert(std::minmax(first, second));
}

std::vector<QPointF> Graph::onCircle() const
{
    const auto count = static_cast<double>(m_nodes.size());
    std::vector<QPointF> places;
    for (std::size_t node = 0; node < m_nodes.size(); ++node) {
        const double angle = 2 * std::numbers::pi * static_cast<double>(node) / count;
        places.push_back(QPointF(-std::cos(angle), -std::sin(angle)) * std::max(0.5, count / 6));
    }
    return places;
}

// Stress majorisation: each node moves to where the others, the near ones most, would have it.
std::vector<QPointF> Graph::laidOut() const
{
    const std::size_t count = m_nodes.size();
    std::vector<std::vector<int>> neighbours(count);
    for (const auto &[one, other] : m_edges) {
        neighbours[one].push_back(other);
        neighbours[other].push_back(one);
    }
    const double unconnected = 1 + std::sqrt(static_cast<double>(count));
    std::vector hops(count, std::vector(count, 0.0));
    for (std::size_t start = 0; start < count; ++start) {
        std::vector<std::size_t> reached{start};
        for (std::size_t next = 0; next < reached.size(); ++next) {
            for (const std::size_t node : neighbours[reached[next]]) {
                if (node != start && hops[start][node] == 0) {
                    hops[start][node] = hops[start][reached[next]] + 1;
                    reached.push_back(node);
                }
            }
        }
        std::ranges::replace(hops[start], 0.0, unconnected);
    }

    std::vector<QPointF> places = onCircle();
    const std::size_t rounds = count > 100 ? 30 : 200;
    for (std::size_t round = 0; round < rounds && count > 1; ++round) {
        for (std::size_t node = 0; node < count; ++node) {
            QPointF sum;
            double weights = 0;
            for (std::size_t other = 0; other < count; ++other) {
                const QPointF away = places[node] - places[other];
                const double wanted = hops[node][other];
                const double weight = other == node ? 0 : 1 / (wanted * wanted);
                sum += weight
                       * (places[other]
                          + away * wanted / std::max(1e-6, std::sqrt(QPointF::dotProduct(away, away))));
                weights += weight;
            }
            places[node] = sum / weights;
        }
    }
    return places;
}

} // namespace es
