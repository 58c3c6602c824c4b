#include "secretsdialog.h"

#include "core/base/text.h"
#include "widgets/controls/controls.h"

#include <QDialog>

namespace es {

void askForSecrets(QWidget *parent, const QStringList &names, const QString &target, Secrets &secrets,
                   std::function<void()> known)
{
    const auto missing = std::ranges::find_if(names, [&](const QString &name) { return !secrets.has(name); });
    if (missing == names.end())
        return known();
    const QString &name = *missing;

    auto *dialog = new QDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(QDialog::tr("Secret for the replay"));
    QLineEdit *value =
        ui::lineEdit(QDialog::tr("Secret"), name, QDialog::tr("Kept in memory until EnvStudio ends"));
    value->setEchoMode(QLineEdit::Password);
    QPushButton *cancel = ui::button(QDialog::tr("Cancel"), QDialog::tr("Replay nothing"));
    QPushButton *replay = ui::button(QDialog::tr("Replay"),
                                     QDialog::tr("Send the secret with the replayed actions"), "primary");
    replay->setDefault(true);
    replay->setEnabled(false);

    QVBoxLayout *layout = ui::panel(dialog, "panel");
    layout->setSizeConstraint(QLayout::SetFixedSize);
    layout->addStrut(theme::dialogWidth);
    layout->addWidget(ui::label(dialog->windowTitle(), ui::Tone::Normal, theme::Font::Title));
    layout->addWidget(ui::paragraph(
        QDialog::tr("The episode holds only a placeholder for %1. Its value will be sent to %2.")
            .arg(name, shortened(target, 200))));
    layout->addWidget(value);
    QHBoxLayout *buttons = ui::row({cancel, replay});
    buttons->insertStretch(0);
    layout->addLayout(buttons);

    QObject::connect(value, &QLineEdit::textChanged, replay,
                     [replay](const QString &text) { replay->setEnabled(!text.isEmpty()); });
    QObject::connect(cancel, &QPushButton::clicked, dialog, &QDialog::reject);
    QObject::connect(replay, &QPushButton::clicked, dialog, &QDialog::accept);
    QObject::connect(dialog, &QDialog::accepted, parent, [=, &secrets] {
        secrets.set(name, value->text().toStdString());
        askForSecrets(parent, names, target, secrets, known);
    });
    dialog->open();
    value->setFocus();
}

} // namespace es
