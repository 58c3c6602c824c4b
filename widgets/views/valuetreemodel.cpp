#include "valuetreemodel.h"

#include "core/base/text.h"
#include "core/studio/captions.h"
#include "widgets/controls/controls.h"

namespace es {

ValueTreeModel::ValueTreeModel(QObject *parent) : QAbstractItemModel(parent)
{
    setValues(std::make_shared<const Json>(), std::make_shared<const Json>());
}

void ValueTreeModel::setValues(SharedJson current, SharedJson previous)
{
    beginResetModel();
    m_current = std::move(current);
    m_previous = std::move(previous);
    m_root = std::make_unique<Node>(
        Node{.value = m_current.get(), .previous = m_previous.get(), .changed = !m_previous->is_null()});
    endResetModel();
}

QModelIndex ValueTreeModel::index(int row, int column, const QModelIndex &parent) const
{
    return hasIndex(row, column, parent) ? createIndex(row, column, &childrenOf(nodeAt(parent))[row])
                                         : QModelIndex();
}

QModelIndex ValueTreeModel::parent(const QModelIndex &child) const
{
    const Node *above = nodeAt(child).parent;
    return above && above->parent ? createIndex(above->row, 0, above) : QModelIndex();
}

int ValueTreeModel::rowCount(const QModelIndex &parent) const
{
    return static_cast<int>(childrenOf(nodeAt(parent)).size());
}

int ValueTreeModel::columnCount(const QModelIndex & /*parent*/) const
{
    return 1;
}

bool ValueTreeModel::hasChildren(const QModelIndex &parent) const
{
    const Json &value = *nodeAt(parent).value;
    return parent.isValid() ? value.is_structured() && !value.empty() : rowCount() > 0;
}

QVariant ValueTreeModel::data(const QModelIndex &index, int role) const
{
    if (!index.isValid())
        return {};
    const Node &node = nodeAt(index);
    const auto previous = [&] {
        return node.changed && node.previous && !node.value->is_structured() ? valueCaption(*node.previous)
                                                                             : QString();
    };
    const auto sentence = [&] {
        const QString text = compose("%1: %2", node.name, valueCaption(*node.value));
        return previous().isEmpty() ? text : tr("%1, was %2").arg(text, previous());
    };
    switch (role) {
    case Qt::DisplayRole:
        return node.name;
    case Qt::AccessibleTextRole:
        return sentence();
    case Qt::ToolTipRole:
        return ui::plainToolTip(sentence());
    case ValueRole:
        return valueCaption(*node.value);
    case PreviousRole:
        return previous();
    case ChangedRole:
        return node.changed;
    case PathRole:
        return QString(index.parent().data(PathRole).toString() + '/' + node.name);
    default:
        return {};
    }
}

ValueTreeModel::Node &ValueTreeModel::nodeAt(const QModelIndex &index) const
{
    return index.isValid() ? *static_cast<Node *>(index.internalPointer()) : *m_root;
}

std::vector<ValueTreeModel::Node> &ValueTreeModel::childrenOf(Node &node)
{
    if (node.children)
        return *node.children;
    std::vector<Node> &children = node.children.emplace();
    const Json &value = *node.value;
    const Json *before =
        node.changed && node.previous && node.previous->type() == value.type() ? node.previous : nullptr;

    for (auto entry = value.begin(); value.is_structured() && entry != value.end(); ++entry) {
        const std::size_t row = children.size();
        // Every observation has this member, and it is nearly always empty.
        if (!node.parent && value.is_object() && entry.key() == "metadata" && entry->empty())
            continue;
        const Json *previous = nullptr;
        if (before && value.is_object() && hasMember(*before, entry.key()))
            previous = &member(*before, entry.key());
        else if (before && value.is_array() && row < before->size())
            previous = &(*before)[row];
        children.push_back({&node, static_cast<int>(row),
                            value.is_object() ? toQString(entry.key()) : toQString(row), &*entry, previous,
                            node.changed && !(previous && sameJson(*previous, *entry))});
    }
    return children;
}

} // namespace es
