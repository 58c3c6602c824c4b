#pragma once

#include "core/episode/turn.h"

#include <QAbstractItemModel>

namespace es {

/// A JSON object as a tree that knows what each value was one turn earlier. Rows are made when asked for,
/// so a large value costs nothing until it is opened.
class ValueTreeModel : public QAbstractItemModel
{
    Q_OBJECT

public:
    enum Role {
        ValueRole = Qt::UserRole,
        /// The old value's caption, for a scalar that changed.
        PreviousRole,
        ChangedRole,
        /// A FieldPath, and empty for the row that stands for the rest of a long list.
        PathRole,
    };

    /// `root` is the path of the values.
    ValueTreeModel(FieldPath root, QObject *parent);

    /// Takes effect with the next values.
    void setRoot(const FieldPath &root) { m_rootPath = root; }
    /// Hides these top-level members. If any are named, empty top-level members are hidden too.
    void hideMembers(std::vector<std::string> names) { m_hidden = std::move(names); }

    /// Tracks list items by identity: an item is compared with itself wherever it has moved, is captioned by
    /// its first text, and keeps a row for the turn in which it is removed.
    void followItems() { m_followsItems = true; }
    /// A `previous` that is null JSON marks nothing as changed.
    void setValues(SharedJson current, SharedJson previous);

    QModelIndex index(int row, int column, const QModelIndex &parent = {}) const override;
    QModelIndex parent(const QModelIndex &child) const override;
    int rowCount(const QModelIndex &parent = {}) const override;
    int columnCount(const QModelIndex &parent = {}) const override;
    bool hasChildren(const QModelIndex &parent = {}) const override;
    QVariant data(const QModelIndex &index, int role) const override;

private:
    struct Node
    {
        Node *parent = nullptr;
        int row = 0;
        QString name = {};
        const Json *value = nullptr;
        /// Null if the value is new.
        const Json *previous = nullptr;
        bool changed = false;
        bool isRemoved = false;
        std::optional<std::vector<Node>> children = {};
    };

    Node &nodeAt(const QModelIndex &index) const;
    std::vector<Node> &childrenOf(Node &node) const;
    void addFollowedItems(Node &list) const;
    QString captionOf(const Node &node) const;
    FieldPath pathOf(const Node &node) const;

    FieldPath m_rootPath;
    std::vector<std::string> m_hidden;
    bool m_followsItems = false;
    SharedJson m_current;
    SharedJson m_previous;
    std::unique_ptr<Node> m_root;
};

} // namespace es
