#pragma once

#include "controls.h"

#include <QTreeWidget>

namespace es {

/// A pop-up that finds one of many things by a few letters.
class Picker : public QWidget
{
    Q_OBJECT

public:
    struct Item
    {
        QString text;
        /// Shown dimmed, on the right.
        QString remark;
        std::function<void()> chosen;
    };
    struct Words
    {
        /// The accessible names of the field and the list.
        QString queryName;
        QString listName;
        QString placeholder;
        QString noMatch;
    };
    using Lister = std::function<std::vector<Item>(const QString &query)>;

    /// The picker deletes itself when it closes.
    static void popUp(QWidget *window, const Words &words, Lister list);
    /// Returns the items whose text has every word of the query. Those that start with its first word lead.
    static std::vector<Item> matching(std::vector<Item> items, const QString &query);

protected:
    void keyPressEvent(QKeyEvent *event) override;

private:
    Picker(QWidget *window, const Words &words, Lister list);

    void list();
    void choose(const QTreeWidgetItem *item);

    const Lister m_list;
    std::vector<Item> m_items;
    QLineEdit *m_query;
    QTreeWidget *m_matches;
    QLabel *m_noMatch;
};

} // namespace es
