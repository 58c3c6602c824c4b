#pragma once

#include "core/studio/hubaccount.h"
#include "widgets/controls/notice.h"

namespace es {

/// Who is signed in, with the button that changes it.
class AccountRow : public QWidget
{
    Q_OBJECT

public:
    explicit AccountRow(HubAccount &account);

private:
    void refresh();

    HubAccount &m_account;
    QLabel *m_who;
    QPushButton *m_button;
    Notice *m_notice;
};

} // namespace es
