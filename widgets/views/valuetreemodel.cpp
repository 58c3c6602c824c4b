#include "valuetreemodel.h"

#include "core/base/text.h"
#include "core/shapes/captions.h"
#include "core/shapes/listchanges.h"
#include "widgets/controls/controls.h"

namespace es {
namespace {

/// Looks at no more than `budget` values, so a change far into a huge one shows only on the row that has it.
bool visiblyDiffers(const Json &one, const Json &other, int &budget)
{
    if (!one.is_structured() || one.type() != other.type() || one.size() != other.size())
        return one != other;
    std::optional<MemberIndex> members;
    if (other.is_object())
        members.emplace(other);
    std::size_t position = 0;
    for (auto entry = one.begin(); entry != one.end() && --budget > 0; ++entry, ++position) {
        const Json *counterpart = members ? members->find(entry.key(), position) : &other[position];
        if (!counterpart || visiblyDiffers(*entry, *counterpart, budget))
            return true;
    }
    return false;
}

} // namespace

ValueTreeModel::ValueTreeModel(FieldPath root, QObject *parent)
    : QAbstractItemModel(parent), m_rootPath(std::move(root))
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
    const Json *value = nodeAt(parent).value;
    return parent.isValid() ? value && value->is_structured() && !value->empty() : rowCount() > 0;
}

QVariant ValueTreeModel::data(const QModelIndex &index, int role) const
{
    if (!index.isValid())
        return {};
    const Node &node = nodeAt(index);
    if (!node.value)
        return role == Qt::DisplayRole || role == Qt::AccessibleTextRole ? node.name : QVariant();
    const auto previous = [&] {
        return node.changed && node.previous && !node.value->is_structured() ? valueCaption(*node.previous)
                                                                             : QString();
    };
    const auto sentence = [&] {
        const QString text = compose("%1: %2", node.name, captionOf(node));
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
        return captionOf(node);
    case PreviousRole:
        return previous();
    case ChangedRole:
        return node.changed;
    case PathRole:
        return node.isRemoved ? QString() : toQString(pathOf(node));
    default:
        return {};
    }
}

ValueTreeModel::Node &ValueTreeModel::nodeAt(const QModelIndex &index) const
{
    return index.isValid() ? *static_cast<Node *>(index.internalPointer()) : *m_root;
}

FieldPath ValueTreeModel::pathOf(const Node &node) const
{
    if (!node.parent || !node.parent->value->is_structured())
        return m_rootPath;
    return childPath(pathOf(*node.parent), node.name.toStdString());
}

std::vector<ValueTreeModel::Node> &ValueTreeModel::childrenOf(Node &node) const
{
    constexpr std::size_t mostRows = 500;
    constexpr int valuesToCompare = 200'000;
    if (node.children)
        return *node.children;
    std::vector<Node> &children = node.children.emplace();
    if (!node.value || node.value->is_null() || (node.parent && node.value->is_primitive()))
        return children;
    const Json &value = *node.value;
    const Json *before = node.previous && node.previous->type() == value.type() ? node.previous : nullptr;

    if (m_followsItems && before && value.is_array() && std::max(value.size(), before->size()) <= mostRows) {
        addFollowedItems(node);
        return children;
    }
    std::optional<MemberIndex> earlier;
    if (before && value.is_object())
        earlier.emplace(*before);
    std::size_t position = 0;
    for (const auto &entry : value.items()) {
        ++position;
        const std::size_t row = children.size();
        // Every observation has `metadata`, and it is nearly always empty.
        if (!node.parent
            && (((entry.key() == "metadata" || !m_hidden.empty()) && entry.value().empty())
                || std::ranges::count(m_hidden, entry.key()) > 0))
            continue;
        if (row == mostRows) {
            children.push_back({&node, static_cast<int>(row), tr("… %1 more").arg(value.size() - row)});
            break;
        }
        const Json *previous = value.is_primitive() ? before : nullptr;
        if (earlier)
            previous = earlier->find(entry.key(), position - 1);
        else if (before && value.is_array() && row < before->size())
            previous = &(*before)[row];
        int budget = valuesToCompare / static_cast<int>(std::min(value.size(), mostRows));
        children.push_back(
            {&node, static_cast<int>(row), value.is_primitive() ? tr("value") : toQString(entry.key()),
             &entry.value(), previous,
             previous ? visiblyDiffers(entry.value(), *previous, budget) : node.changed && !node.isRemoved,
             node.isRemoved});
    }
    return children;
}

void ValueTreeModel::addFollowedItems(Node &list) const
{
    for (const auto [before, after] : pairItems(*list.previous, *list.value)) {
        const Json *was = before < 0 ? nullptr : &(*list.previous)[before];
        const auto row = static_cast<int>(list.children->size());
        if (after < 0)
            list.children->push_back({&list, row, tr("removed"), was, nullptr, true, true});
        else
            list.children->push_back({&list, row, toQString(after), &(*list.value)[after], was,
                                      !was || *was != (*list.value)[after]});
    }
}

QString ValueTreeModel::captionOf(const Node &node) const
{
    const Json &value = *node.value;
    if (!m_followsItems || !node.parent->value->is_array() || !value.is_structured())
        return valueCaption(value);
    const auto text = std::find_if(value.begin(), value.end(), std::mem_fn(&Json::is_string));
    return valueCaption(text == value.end() ? value : *text);
}

} // namespace es
