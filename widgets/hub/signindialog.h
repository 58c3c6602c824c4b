#pragma once

#include "core/studio/hubaccount.h"
#include "widgets/controls/notice.h"

#include <QDialog>

namespace es {

/// Takes a token, and closes once the Hub has accepted it.
class SignInDialog : public QDialog
{
    Q_OBJECT

public:
    SignInDialog(HubAccount &account, QWidget *parent);

    void accept() override;
    void reject() override;

private:
    HubAccount &m_account;
    QLineEdit *m_token;
    Notice *m_notice;
};

} // namespace es
