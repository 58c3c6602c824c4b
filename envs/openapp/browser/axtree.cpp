#include "axtree.h"

#include "pythonliteral.h"

#include "core/base/text.h"

namespace es::openapp {
namespace {

const Json &valueIn(const Json &node, std::string_view key)
{
    return member(member(node, key), "value");
}

QStringList propertiesOf(const Json &node)
{
    static const QStringList unprinted{"editable",  "focusable", "invalid", "level",
                                       "multiline", "readonly",  "settable"};
    static const QStringList bare{"atomic", "focused", "required"};
    QStringList printed;
    for (const Json &property : member(node, "properties")) {
        const QString name = textOf(member(property, "name"));
        if (!hasMember(member(property, "value"), "value") || unprinted.contains(name))
            continue;
        if (!bare.contains(name))
            printed.append(name + '=' + pythonLiteral(valueIn(property, "value")));
        else if (valueIn(property, "value") == true)
            printed.append(name);
    }
    return printed;
}

/// Without its bid. Empty for a node that is left out, whose children then move up a level.
QString lineFor(const Json &node, const QString &parentName)
{
    const QString role = textOf(valueIn(node, "role"));
    const QString name = textOf(valueIn(node, "name"));
    // An InlineTextBox repeats its text line by line, as this machine's fonts happen to wrap it.
    if (role == "LineBreak" || role == "InlineTextBox" || !hasMember(node, "name")
        || (role == "StaticText" && parentName.contains(name)))
        return {};
    QStringList parts = propertiesOf(node);
    if (role == "generic" && parts.isEmpty())
        return {};
    QString line = role == "generic" && name.isEmpty() ? role : role + ' ' + pythonLiteral(name.trimmed());
    if (const Json &value = valueIn(node, "value"); !value.is_null())
        line += " value=" + pythonLiteral(value);
    parts.prepend(line);
    return parts.join(", ");
}

using NodesById = std::unordered_map<std::string, const Json *>;

} // namespace

AxForest::AxForest(const Json &snapshot)
{
    const Json &strings = member(snapshot, "strings");
    const Json &documents = member(snapshot, "documents");
    const auto bidName = std::find(strings.begin(), strings.end(), Json("bid")) - strings.begin();
    for (const Json &document : documents) {
        const Json &nodes = member(document, "nodes");
        const Json &ids = member(nodes, "backendNodeId");
        const Json &attributes = member(nodes, "attributes");
        for (std::size_t node = 0; node < attributes.size(); ++node) {
            const Json &pairs = attributes[node];
            for (std::size_t at = 0; at + 1 < pairs.size(); at += 2) {
                // An empty text has the index -1.
                if (pairs[at] == bidName && pairs[at + 1] >= 0)
                    bids[ids.at(node).get<std::int64_t>()] =
                        textOf(strings.at(pairs[at + 1].get<std::size_t>()));
            }
        }
        const Json &owners = member(member(nodes, "contentDocumentIndex"), "index");
        for (std::size_t index = 0; index < owners.size(); ++index) {
            const Json &content =
                documents.at(valueIn(nodes, "contentDocumentIndex").at(index).get<std::size_t>());
            frames[ids.at(owners[index].get<std::size_t>()).get<std::int64_t>()] =
                stringOf(strings.at(member(content, "frameId").get<std::size_t>()));
        }
    }
}

AxText flatten(const AxForest &forest, const std::string &mainFrame)
{
    struct Visit
    {
        const Json *node;
        const NodesById *tree;
        int depth;
        QString parentName;
        QString dateFieldBid = {};
    };
    std::map<std::string, NodesById> indexes;
    // A page can be deeper than a thread's stack.
    std::vector<Visit> ahead;
    const auto enterFrame = [&](const std::string &frame, int depth) {
        const auto tree = forest.trees.find(frame);
        if (tree == forest.trees.end() || tree->second.empty() || indexes.contains(frame))
            return;
        NodesById &index = indexes[frame];
        for (const Json &node : tree->second)
            index.emplace(stringOf(member(node, "nodeId")), &node);
        ahead.push_back({&tree->second.front(), &index, depth, {}});
    };

    AxText flat;
    QStringList lines;
    enterFrame(mainFrame, 0);
    while (!ahead.empty()) {
        const Visit visit = std::move(ahead.back());
        ahead.pop_back();
        const Json &node = *visit.node;
        const Json &backendId = member(node, "backendDOMNodeId");
        const std::int64_t element = backendId.is_number() ? backendId.get<std::int64_t>() : 0;
        QString line = lineFor(node, visit.parentName);
        const QString role = textOf(valueIn(node, "role"));
        QString dateFieldBid = visit.dateFieldBid;
        if (const auto bid = forest.bids.find(element); !line.isEmpty() && bid != forest.bids.end()) {
            line.prepend('[' + bid->second + "] ");
            flat.bids.append(bid->second);
            if (role == "Date" || role == "DateTime" || role == "InputTime")
                dateFieldBid = bid->second;
        } else if (!dateFieldBid.isEmpty() && (role == "spinbutton" || role == "button")) {
            // A date field's parts are no elements, so they go by its bid.
            line.prepend('[' + dateFieldBid + "] ");
        }
        if (!line.isEmpty())
            lines.append(QString(visit.depth, '\t') + line);

        const int depth = visit.depth + (line.isEmpty() ? 0 : 1);
        if (const auto frame = forest.frames.find(element); frame != forest.frames.end())
            enterFrame(frame->second, depth);
        const Json &children = member(node, "childIds");
        for (auto id = children.rbegin(); id != children.rend(); ++id) {
            if (const auto child = visit.tree->find(stringOf(*id));
                child != visit.tree->end() && child->second != &node)
                ahead.push_back(
                    {child->second, visit.tree, depth, textOf(valueIn(node, "name")), dateFieldBid});
        }
    }
    flat.text = lines.join('\n');
    return flat;
}

} // namespace es::openapp
