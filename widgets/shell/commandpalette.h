#pragma once

#include "widgets/controls/commands.h"
#include "widgets/controls/controls.h"

#include <QTreeWidget>

namespace es {

/// Finds any command that can run now by a few letters of its name.
class CommandPalette : public QWidget
{
    Q_OBJECT

public:
    CommandPalette(const Commands &commands, QWidget *window);

    void popUp();

signals:
    void chosen(const es::Commands::Entry &entry);

protected:
    void keyPressEvent(QKeyEvent *event) override;

private:
    void list();
    void choose(const QTreeWidgetItem *item);

    const Commands &m_commands;
    QLineEdit *m_query;
    QTreeWidget *m_matches;
    QLabel *m_noMatch;
};

} // namespace es
