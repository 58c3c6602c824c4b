#include "connectpanel.h"

namespace es {
namespace {

/// The server that gets the credentials, with its scheme. Empty if the address is not a target.
QString originOfAddress(const QString &address)
{
    const Result<Target> target = Target::parse(address, {});
    if (!target)
        return {};
    return target->isUrl() ? QUrl(target->location).adjusted(QUrl::RemovePath).toString() : target->text();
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
    // A new token may be typed before its address. Edited headers can still hold the last server's key.
    connect(m_token, &QLineEdit::textEdited, this, [this] { m_tokenOrigin.clear(); });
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
    // The refused address may be from the recent list, and its token must not go to the one in the field.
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
    const QString origin = originOfAddress(address());
    if (!m_tokenOrigin.isEmpty() && m_tokenOrigin != origin) {
        m_tokenOrigin.clear();
        m_token->clear();
    }
    if (!m_headersOrigin.isEmpty() && m_headersOrigin != origin) {
        m_headersOrigin.clear();
        m_headers->clear();
    }
}

void ConnectPanel::connectToAddress()
{
    forgetCredentialsOfOthers();

    const Result<Headers> headers = parseHeaders(m_token->text(), m_headers->text().split('\n'));
    if (!headers)
        return m_notice->display(headers.error());
    m_notice->hide();
    const QString origin = originOfAddress(address());
    m_tokenOrigin = m_token->text().isEmpty() ? QString() : origin;
    m_headersOrigin = m_headers->text().trimmed().isEmpty() ? QString() : origin;
    m_opener.open(address(), *headers);
}

} // namespace es
