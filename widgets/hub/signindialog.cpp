#include "signindialog.h"

#include "widgets/controls/dialogs.h"

#include <QDesktopServices>

namespace es {

SignInDialog::SignInDialog(HubAccount &account, QWidget *parent)
    : QDialog(parent),
      m_account(account),
      m_token(
          ui::lineEdit(tr("Hub token"), "hf_…", tr("It is sent to the Hub and your private Spaces only"))),
      m_notice(new Notice(tr("Sign-in problem")))
{
    const QUrl page = account.access().tokensPage();
    QPushButton *openPage =
        ui::button(tr("Make a token…"), tr("Open %1 in the browser").arg(page.toString()));
    m_token->setEchoMode(QLineEdit::Password);
    QVBoxLayout *column = ui::dialogColumn(this, tr("Sign in to the Hub"));
    ui::add(
        column,
        {ui::paragraph(tr("Paste an access token for %1 that may write. It is kept in the system's keychain, "
                          "or only until EnvStudio closes if there is none.")
                           .arg(page.host())),
         ui::row({m_token, openPage}), m_notice});
    ui::addDialogButtons(this, tr("Sign in"), tr("Check the token with the Hub, and keep it"));
    connect(openPage, &QPushButton::clicked, this, [page] { QDesktopServices::openUrl(page); });
    m_token->setFocus();
}

void SignInDialog::accept()
{
    m_notice->display(ui::Tone::Quiet, tr("Asking the Hub…"));
    m_account.signIn(m_token->text(), [this](const Result<> &signedIn) {
        if (signedIn)
            QDialog::accept();
        else
            m_notice->display(signedIn.error());
    });
}

void SignInDialog::reject()
{
    m_account.cancelSignIn();
    QDialog::reject();
}

} // namespace es
