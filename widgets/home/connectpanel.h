#pragma once

#include "core/studio/target/opener.h"
#include "widgets/controls/notice.h"
#include "widgets/controls/textbox.h"

namespace es {

/// A server's address, with its token, headers and timeouts folded away below.
class ConnectPanel : public QWidget
{
    Q_OBJECT

public:
    explicit ConnectPanel(Opener &opener);

    void focusAddress();
    /// Focuses the credentials, for when a server has asked for them.
    void focusCredentials();

private:
    QWidget *createOptions();
    void setUnfolded(bool unfolded);
    QString address() const;
    void connectToAddress();
    void forgetCredentialsOfOthers();

    Opener &m_opener;
    QLineEdit *m_address;
    QPushButton *m_unfold;
    QLineEdit *m_token;
    TextBox *m_headers;
    Notice *m_notice;
    QWidget *m_options;
    /// The servers that the token and the headers were last sent to. Empty for what has not been sent.
    QString m_tokenOrigin;
    QString m_headersOrigin;
};

} // namespace es
