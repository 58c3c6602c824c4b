#pragma once

#include "widgets/controls/commands.h"

#include <QMenuBar>

namespace es {

/// Every command, in the menus that commandgroups.def lays out.
class MenuBar : public QMenuBar
{
    Q_OBJECT

public:
    explicit MenuBar(const Commands &commands);

    /// The menu and submenu that a group is in, such as "Run › Check".
    static QString placeOf(CommandGroup group);

signals:
    void chosen(const es::Commands::Entry &entry);

private:
    void fill(QMenu *menu);

    const Commands &m_commands;
};

} // namespace es
