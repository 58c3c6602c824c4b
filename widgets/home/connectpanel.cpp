#include "connectpanel.h"

namespace es {
namespace {

/// Who is given the credentials. Empty if the address is no target.
QString originOfAddress(const QString &address)
{
    const Result<Target> target = Target::parse(address, {});
    if (!target)
        return {};
    return target->isUrl() ? QUrl(target->location).authority() : target->text();
}

} // namespace

ConnectPanel::ConnectPanel(Opener &opener)
    : m_opener(opener),
      m_address(
          ui::lineEdit(tr("Address"), "http://127.0.0.1:8000",
                       tr("A server's URL, docker:IMAGE, hub:OWNER/NAME, gym:ID or reasoning-gym:NAME"))),
      m_unfold(ui::button(tr("Token and headers"), tr("For a server that is private"), "disclosure")),
      m_token(ui::lineEdit(tr("Token"), tr("optional"),
                           tr("Sent as a bearer token to this server only, and never stored"))),
      m_headers(new TextBox(tr("Headers"), tr("One on each line. Sent to this server only, and never stored"),
                            2, 5, TextBox::EnterKey::StartsLine)),
      m_notice(new Notice(tr("Connection problem"))),
      m_options(createOptions())
{
    QPushButton *connectButton = ui::button(tr("Connect"), tr("Play the server at this address"));
    QVBoxLayout *column = ui::column(this);
    ui::add(column, {m_address, m_unfold, m_options, m_notice, connectButton,
                     ui::paragraph(tr("Any OpenEnv server, one written by hand with FastAPI, docker:IMAGE, "
                                      "hub:OWNER/NAME, gym:ID or reasoning-gym:NAME."))});
    setUnfolded(false);

    connect(m_unfold, &QPushButton::clicked, this, [this] { setUnfolded(m_options->isHidden()); });
    connect(connectButton, &QPushButton::clicked, this, &ConnectPanel::connectToAddress);
    connect(m_address, &QLineEdit::editingFinished, this, &ConnectPanel::forgetCredentialsOfOthers);
    for (QLineEdit *line : {m_address, m_token})
        connect(line, &QLineEdit::returnPressed, this, &ConnectPanel::connectToAddress);
    connect(m_token, &QLineEdit::textEdited, this, [this] { m_credentialsOrigin.clear(); });
}

QWidget *ConnectPanel::createOptions()
{
    m_token->setEchoMode(QLineEdit::Password);
    m_headers->setPlaceholderText("X-Api-Key: …");

    auto *options = new QWidget;
    ui::add(ui::column(options, theme::unit),
            {ui::label(tr("Token")), m_token, ui::label(tr("Headers")), m_headers});
    return options;
}

void ConnectPanel::focusAddress()
{
    m_address->setFocus();
    m_address->selectAll();
}

void ConnectPanel::focusCredentials()
{
    // It may have come from the recent list, and the token must not go to whatever the field holds.
    m_address->setText(m_opener.lastAttempt());
    forgetCredentialsOfOthers();
    setUnfolded(true);
    m_token->setFocus();
}

void ConnectPanel::setUnfolded(bool unfolded)
{
    m_options->setVisible(unfolded);
    ui::showUnfolded(m_unfold, unfolded);
}

QString ConnectPanel::address() const
{
    return m_address->text().trimmed().isEmpty() ? m_address->placeholderText() : m_address->text();
}

void ConnectPanel::forgetCredentialsOfOthers()
{
    if (m_credentialsOrigin.isEmpty() || m_credentialsOrigin == originOfAddress(address()))
        return;
    m_credentialsOrigin.clear();
    m_token->clear();
    m_headers->clear();
}

void ConnectPanel::connectToAddress()
{
    forgetCredentialsOfOthers();

    const Result<Headers> headers = parseHeaders(m_token->text(), m_headers->text().split('\n'));
    if (!headers)
        return m_notice->display(headers.error());
    m_notice->hide();
    m_credentialsOrigin = headers->isEmpty() ? QString() : originOfAddress(address());
    m_opener.open(address(), *headers);
}

} // namespace es
