#include "accountrow.h"

#include "signindialog.h"

namespace es {

AccountRow::AccountRow(HubAccount &account)
    : m_account(account),
      m_who(ui::paragraph()),
      m_button(ui::button(tr("Sign in…"), tr("Choose the token that is used on the Hub"), "flat")),
      m_notice(new Notice(tr("Account problem")))
{
    m_who->setAccessibleName(tr("Account"));
    QVBoxLayout *column = ui::column(this);
    QHBoxLayout *line = ui::row({m_who, m_button});
    line->setStretch(0, 1);
    ui::add(column, {line, m_notice});
    connect(&account, &HubAccount::changed, this, &AccountRow::refresh);
    connect(m_button, &QPushButton::clicked, this, [this] {
        if (m_account.isSignedInHere())
            m_account.signOut();
        else
            (new SignInDialog(m_account, window()))->open();
    });
    refresh();
}

void AccountRow::refresh()
{
    const HubAccess &access = m_account.access();
    const std::optional<HubUser> &user = m_account.user();
    m_who->setText(
        user ? (user->mayOnlyRead ? tr("%1, who may only read") : tr("Signed in as %1")).arg(user->name)
        : access.token.isEmpty() || m_account.problem() ? tr("Not signed in")
                                                        : tr("Signing in…"));
    m_who->setToolTip(access.token.isEmpty()
                          ? QString()
                          : ui::plainToolTip(tr("The token is from %1").arg(access.tokenSource)));
    ui::setCaption(m_button, m_account.isSignedInHere() ? tr("Sign out")
                             : user                     ? tr("Change…")
                                                        : tr("Sign in…"));
    m_notice->display(m_account.problem());
}

} // namespace es
