#include "menubar.h"

#include "widgets/controls/controls.h"

namespace es {
namespace {

struct MenuPlace
{
    CommandGroup group;
    QLatin1StringView menu;
    QLatin1StringView submenu;
};

constexpr std::array menuPlaces{
#define ES_COMMAND_GROUP(name, menu, submenu)                                                                \
    MenuPlace{CommandGroup::name, QLatin1StringView(menu), QLatin1StringView(submenu)},
#include "widgets/controls/commandgroups.def"
#undef ES_COMMAND_GROUP
};

} // namespace

MenuBar::MenuBar(const Commands &commands) : m_commands(commands)
{
    setAccessibleName(tr("Menu bar"));
    for (const MenuPlace &place : menuPlaces) {
        if (!actions().isEmpty() && actions().constLast()->text() == place.menu)
            continue;
        QMenu *menu = addMenu(place.menu);
        connect(menu, &QMenu::aboutToShow, this, [this, menu] { fill(menu); });
    }
}

QString MenuBar::placeOf(CommandGroup group)
{
    const MenuPlace &place = menuPlaces.at(static_cast<std::size_t>(group));
    return QString(place.menu).remove('&')
           + (place.submenu.isEmpty() ? QString() : " › " + QString(place.submenu));
}

void MenuBar::fill(QMenu *menu)
{
    menu->clear();
    qDeleteAll(menu->findChildren<QMenu *>(Qt::FindDirectChildrenOnly));
    for (const MenuPlace &place : menuPlaces) {
        if (place.menu != menu->title())
            continue;
        if (place.submenu.isEmpty())
            menu->addSeparator();
        QMenu *holder = place.submenu.isEmpty() ? menu : menu->addMenu(place.submenu);
        for (const Commands::Entry &entry : m_commands.entries()) {
            const QAction &action = *entry.action;
            if (entry.group != place.group || !action.isVisible())
                continue;
            // A stand-in that only shows the keys. The command itself would get its shortcut in every mode.
            QAction *item = holder->addAction(ui::withoutMnemonic(action.text()) + '\t'
                                                  + action.shortcut().toString(QKeySequence::NativeText),
                                              this, [this, entry] { emit chosen(entry); });
            item->setEnabled(action.isEnabled());
            item->setCheckable(action.isCheckable());
            item->setChecked(action.isChecked());
        }
        if (holder != menu)
            holder->setEnabled(std::ranges::any_of(holder->actions(), &QAction::isEnabled));
        else
            menu->addSeparator();
    }
}

} // namespace es
