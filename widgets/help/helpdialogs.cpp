#include "helpdialogs.h"

#include "widgets/controls/dialogs.h"
#include "widgets/controls/rowtable.h"
#include "widgets/shell/menubar.h"

namespace es {

void showShortcuts(QWidget *window, const Commands &commands)
{
    constexpr int shownRows = 16;
    std::vector<Commands::Entry> entries = commands.entries();
    std::ranges::stable_sort(entries, {}, &Commands::Entry::group);
    QList<QStringList> all;
    for (const Commands::Entry &entry : entries) {
        if (const QString keys = entry.action->shortcut().toString(QKeySequence::NativeText); !keys.isEmpty())
            all.append({keys, entry.action->text(), MenuBar::placeOf(entry.group)});
    }
    const auto listed = std::make_shared<QList<QStringList>>();
    auto *table = new RowTable(
        QObject::tr("Shortcuts"), [listed](int row, int column) { return listed->value(row).value(column); },
        QObject::tr("No shortcut matches."));
    table->setFont(theme::font(theme::Font::Body));
    table->setColumns({{QObject::tr("Keys"), 2 * theme::numberColumnWidth},
                       {QObject::tr("Command")},
                       {QObject::tr("Menu"), theme::narrowestPanel, false, ui::Tone::Quiet}});
    table->setFixedHeight(shownRows * theme::rowHeight);
    QLineEdit *search = ui::lineEdit(QObject::tr("Search the shortcuts"), QObject::tr("A command or a key"),
                                     QObject::tr("List only the shortcuts with this text"));
    const auto list = [=](const QString &text) {
        *listed = all;
        listed->removeIf([&](const QStringList &row) {
            return row.filter(text.trimmed(), Qt::CaseInsensitive).isEmpty();
        });
        table->setRowCount(static_cast<int>(listed->size()));
    };
    list({});
    QObject::connect(search, &QLineEdit::textChanged, table, list);

    auto *dialog = new QDialog(window);
    ui::add(ui::dialogColumn(dialog, QObject::tr("Keyboard shortcuts"),
                             theme::wideDialogWidth + theme::narrowestPanel),
            {search, table});
    ui::addCloseButton(dialog);
    dialog->open();
    search->setFocus();
}

void showAbout(QWidget *window)
{
    ui::tell(
        window, QObject::tr("About EnvStudio"),
        QObject::tr("EnvStudio %1 is a studio for OpenEnv environments.\n\nIt is free software under the GNU "
                    "General Public License, version 3, and comes with no warranty. It runs on Qt %2.")
            .arg(ENVSTUDIO_VERSION, qVersion()));
}

} // namespace es
