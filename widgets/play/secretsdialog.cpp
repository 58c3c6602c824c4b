#include "secretsdialog.h"

#include "core/base/text.h"
#include "widgets/controls/dialogs.h"

namespace es {

void askForSecrets(QWidget *parent, const QStringList &names, const QString &target, Secrets &secrets,
                   std::function<void()> known)
{
    const auto missing = std::ranges::find_if(names, [&](const QString &name) { return !secrets.has(name); });
    if (missing == names.end())
        return known();
    const QString &name = *missing;

    auto *dialog = new QDialog(parent);
    QLineEdit *value =
        ui::lineEdit(QDialog::tr("Secret"), name, QDialog::tr("Kept in memory until EnvStudio ends"));
    value->setEchoMode(QLineEdit::Password);
    QVBoxLayout *layout = ui::dialogColumn(dialog, QDialog::tr("Secret for the replay"));
    ui::add(layout,
            {ui::paragraph(
                 QDialog::tr("The episode holds only a placeholder for %1. Its value will be sent to %2.")
                     .arg(name, shortened(target, 200))),
             value});
    QPushButton *replay = ui::addDialogButtons(dialog, QDialog::tr("Replay"),
                                               QDialog::tr("Send the secret with the replayed actions"));
    replay->setEnabled(false);

    QObject::connect(value, &QLineEdit::textChanged, replay,
                     [replay](const QString &text) { replay->setEnabled(!text.isEmpty()); });
    QObject::connect(dialog, &QDialog::accepted, parent, [=, &secrets] {
        secrets.set(name, value->text().toStdString());
        askForSecrets(parent, names, target, secrets, known);
    });
    dialog->open();
    value->setFocus();
}

} // namespace es
