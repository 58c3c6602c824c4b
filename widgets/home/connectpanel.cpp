#include "connectpanel.h"

#include "core/base/durations.h"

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
      m_address(ui::lineEdit(tr("Address"), "http://127.0.0.1:8000",
                             tr("A server's URL, docker:IMAGE, hub:OWNER/NAME or reasoning-gym:NAME"))),
      m_unfold(ui::button(tr("Token, headers and timeouts"), tr("For a server that is private or slow"),
                          "disclosure")),
      m_token(ui::lineEdit(tr("Token"), tr("optional"),
                           tr("Sent as a bearer token to this server only, and never stored"))),
      m_headers(new TextBox(tr("Headers"), tr("One on each line. Sent to this server only, and never stored"),
                            2, 5, TextBox::EnterKey::StartsLine)),
      m_replyTime(ui::lineEdit(tr("Reply timeout"), {},
                               tr("Seconds to wait for each reply, on every target. 0 waits for ever."))),
      m_startTime(
          ui::lineEdit(tr("Start timeout"), {},
                       tr("Seconds to wait for a container to start or a Space to wake. 0 waits for ever."))),
      m_notice(new Notice(tr("Connection problem"))),
      m_options(createOptions())
{
    QPushButton *connectButton = ui::button(tr("Connect"), tr("Play the server at this address"));
    QVBoxLayout *column = ui::column(this);
    ui::add(column, {m_address, m_unfold, m_options, m_notice, connectButton,
                     ui::paragraph(tr("Any OpenEnv server, one written by hand with FastAPI, docker:IMAGE, "
                                      "hub:OWNER/NAME or reasoning-gym:NAME."))});
    setUnfolded(false);

    connect(m_unfold, &QPushButton::clicked, this, [this] { setUnfolded(m_options->isHidden()); });
    connect(connectButton, &QPushButton::clicked, this, &ConnectPanel::connectToAddress);
    connect(m_address, &QLineEdit::editingFinished, this, &ConnectPanel::forgetCredentialsOfOthers);
    for (QLineEdit *line : {m_address, m_token})
        connect(line, &QLineEdit::returnPressed, this, &ConnectPanel::connectToAddress);
    for (QLineEdit *line : {m_replyTime, m_startTime})
        connect(line, &QLineEdit::textEdited, this, &ConnectPanel::saveTimeLimits);
    connect(m_token, &QLineEdit::textEdited, this, [this] { m_credentialsOrigin.clear(); });
}

QWidget *ConnectPanel::createOptions()
{
    const Connection connection = m_opener.openTarget().user().connections.to({});
    m_token->setEchoMode(QLineEdit::Password);
    m_headers->setPlaceholderText("X-Api-Key: …");
    m_replyTime->setText(toQString(toSeconds(connection.replyTime)));
    m_startTime->setText(toQString(toSeconds(connection.startTime)));

    auto *options = new QWidget;
    QVBoxLayout *column = ui::column(options, theme::unit);
    for (const auto &[caption, editor] : std::initializer_list<std::pair<QString, QWidget *>>{
             {tr("Token"), m_token},
             {tr("Headers"), m_headers},
             {tr("Seconds to wait for a reply"), m_replyTime},
             {tr("Seconds to wait for a start"), m_startTime}}) {
        ui::add(column, {ui::paragraph(caption, ui::Tone::Normal), editor});
    }
    return options;
}

void ConnectPanel::focusAddress()
{
    m_address->setFocus();
    m_address->selectAll();
}

void ConnectPanel::focusTimeLimits()
{
    setUnfolded(true);
    m_replyTime->setFocus();
    m_replyTime->selectAll();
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

void ConnectPanel::saveTimeLimits()
{
    std::vector<double> seconds;
    for (QLineEdit *line : {m_replyTime, m_startTime}) {
        bool isNumber = false;
        const double value = line->text().toDouble(&isNumber);
        const bool fits = isNumber && value >= 0 && value <= limits::longestSeconds;
        ui::setStyleProperty(line, "invalid", !fits);
        if (fits)
            seconds.push_back(value);
    }
    if (seconds.size() < 2)
        return m_notice->display(ui::Tone::Warning, tr("A timeout is a number of seconds, or 0 for none."));
    m_notice->hide();
    m_opener.openTarget().user().connections.setTimeLimits(seconds[0], seconds[1]);
    m_opener.openTarget().play().setReplyTime(fromSeconds(seconds[0]));
}

} // namespace es
