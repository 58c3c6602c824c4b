#include "deploydialog.h"

#include "widgets/controls/dialogs.h"
#include "widgets/controls/variabletable.h"

namespace es {
namespace {

template<typename Box, typename Number>
Box *deployNumber(const QString &name, const QString &toolTip, Number least, Number most)
{
    auto *box = new Box;
    ui::describe(box, name, toolTip);
    box->setButtonSymbols(QAbstractSpinBox::NoButtons);
    box->setRange(least, most);
    return box;
}

} // namespace

DeployDialog::DeployDialog(DeployModel &deployment, QWidget *parent)
    : QDialog(parent),
      m_deployment(deployment),
      m_tabs(ui::tabBar(tr("Deploy pages"), {tr("Choices"), tr("Variables"), tr("Log")})),
      m_form(new QFormLayout),
      m_image(ui::lineEdit(tr("Image"), "registry.example.com/my-org/maze",
                           tr("One that Ship has built or pushed, or any other OpenEnv image"))),
      m_name(ui::lineEdit(tr("Deployment name"), {}, tr("Deploying again under this name updates it"))),
      m_platform(ui::comboBox(tr("Run on"), tr("The engine must exist already"))),
      m_replicas(deployNumber<QSpinBox>(tr("Replicas"), tr("Each session stays on one of them"), 1,
                                        DeployRequest::largestCount)),
      m_port(deployNumber<QSpinBox>(tr("Port"), tr("What trainers connect to"), 1, 65535)),
      m_cpus(deployNumber<QDoubleSpinBox>(tr("Cores"), tr("For each replica"), 0.01, 1024.0)),
      m_memory(deployNumber<QSpinBox>(tr("Memory"), tr("For each replica"), 16, 16 * 1024 * 1024)),
      m_sessions(deployNumber<QSpinBox>(
          tr("Sessions"), tr("The session limit of each replica, as MAX_CONCURRENT_ENVS"), 0, 1'000'000)),
      m_token(ui::lineEdit(tr("Token"), tr("None"),
                           tr("Clients must send it as a bearer token. It is not kept."))),
      m_proxy(ui::lineEdit(tr("Proxy image"), DeployRequest::usualProxy,
                           tr("Any image with HAProxy 2.6 or later"))),
      m_context(ui::lineEdit(tr("Context"), tr("The current one"), tr("A context of kubectl"))),
      m_namespace(ui::lineEdit(tr("Namespace"), tr("The context's"), tr("It must exist"))),
      m_variables(new VariableTable(tr("variable"), false)),
      m_secrets(new VariableTable(tr("secret"), true)),
      m_log(ui::textView(tr("Deploy log"))),
      m_outcome(new Notice(tr("Deploy outcome"))),
      m_play(ui::button(tr("Play it"), tr("Open a session on one of the replicas"))),
      m_close(ui::button(tr("Close"), tr("What is deployed goes on running")))
{
    const DeployRequest suggested = deployment.suggestion();
    QStackedWidget *pages =
        ui::tabPages(m_tabs, {createChoicesPage(suggested), createVariablesPage(suggested), m_log});
    m_idleOnly << pages->widget(ChoicesPage) << pages->widget(VariablesPage);
    m_log->setMaximumBlockCount(Job::maxLogLines);
    m_log->setPlaceholderText(tr("The output of Docker Compose or kubectl appears here."));
    m_outcome->addButton(m_play);

    QVBoxLayout *column = ui::dialogColumn(this, tr("Deploy as replicas"), theme::wideDialogWidth);
    ui::add(column, {m_tabs, pages, m_outcome, createButtons()});
    ui::orderTabs(this);

    connect(m_platform, &QComboBox::currentIndexChanged, this, &DeployDialog::showPlatform);
    connect(m_image, &QLineEdit::textChanged, this, &DeployDialog::showPlatform);
    connect(&deployment, &DeployModel::changed, this, &DeployDialog::showJob);
    connect(&deployment, &DeployModel::logged, m_log, &QPlainTextEdit::appendPlainText);
    connect(m_play, &QPushButton::clicked, this, [this] {
        emit playWanted(m_deployment.job()->url(), m_deployment.job()->request().token);
        accept();
    });
    showPlatform();
    m_play->hide();
    if (const DeployJob *last = deployment.job(); last && last->outcome() && !last->url().isEmpty())
        showJob();
    m_image->setFocus();
}

QWidget *DeployDialog::createChoicesPage(const DeployRequest &suggested)
{
    m_platform->addItems({tr("This machine, with Docker Compose"), tr("Kubernetes")});
    m_platform->setCurrentIndex(static_cast<int>(suggested.platform));
    m_image->setText(suggested.image);
    m_name->setText(suggested.name);
    m_sessions->setSpecialValueText(tr("As many as the image allows"));
    m_sessions->setValue(suggested.sessions);
    m_replicas->setValue(suggested.replicas);
    m_port->setValue(suggested.port);
    m_cpus->setValue(suggested.cpus);
    m_memory->setValue(suggested.mebibytes);
    m_memory->setSuffix(tr(" MiB"));
    m_token->setEchoMode(QLineEdit::Password);
    m_proxy->setText(suggested.proxyImage == DeployRequest::usualProxy ? QString() : suggested.proxyImage);
    m_context->setText(suggested.context);
    m_namespace->setText(suggested.kubeNamespace);

    const auto quiet = [this](const QString &text) {
        QLabel *label = ui::label(text, ui::Tone::Quiet);
        // A form puts a label at the top of its row.
        label->setMinimumHeight(m_image->sizeHint().height());
        return label;
    };
    auto *page = new QWidget;
    page->setLayout(m_form);
    m_form->setContentsMargins({});
    m_form->setVerticalSpacing(theme::gap);
    m_form->setHorizontalSpacing(theme::margin);
    m_form->addRow(quiet(tr("Image")), m_image);
    m_form->addRow(quiet(tr("Name")), m_name);
    m_form->addRow(quiet(tr("Run on")), m_platform);
    QHBoxLayout *sizes =
        ui::row({m_replicas, quiet(tr("Cores each")), m_cpus, quiet(tr("Memory each")), m_memory});
    m_form->addRow(quiet(tr("Replicas")), sizes);
    m_form->addRow(quiet(tr("Sessions each")), m_sessions);
    m_form->addRow(quiet(tr("Port")), m_port);
    m_form->addRow(quiet(tr("Token")), m_token);
    m_form->addRow(quiet(tr("Proxy image")), m_proxy);
    m_form->addRow(quiet(tr("Context")), m_context);
    m_form->addRow(quiet(tr("Namespace")), m_namespace);
    return page;
}

QWidget *DeployDialog::createVariablesPage(const DeployRequest &suggested)
{
    m_variables->setVariables(suggested.variables);
    auto *page = new QWidget;
    QVBoxLayout *column = ui::panel(page, "panel", {});
    ui::add(column,
            {ui::label(tr("Variables"), ui::Tone::Quiet), m_variables,
             ui::label(tr("Secrets, which go into no file"), ui::Tone::Quiet), m_secrets, ui::stretch()});
    return ui::scrollingPanel(page);
}

QLayout *DeployDialog::createButtons()
{
    QPushButton *down = ui::button(tr("Take down…"), tr("Stop and remove the deployment of this name"));
    QPushButton *write = ui::button(tr("Write files…"), tr("Save the files in a folder, and start nothing"));
    QPushButton *copy = ui::button(tr("Copy as command"), tr("The envctl command that does the same"));
    QPushButton *deploy = ui::button(tr("Deploy"), tr("Start the replicas, or update them"), "primary");
    m_idleOnly << down << write << deploy;
    deploy->setDefault(true);
    connect(down, &QPushButton::clicked, this, &DeployDialog::askToTakeDown);
    connect(write, &QPushButton::clicked, this, [this] {
        ui::chooseFolder(this, tr("Write the deployment's files to"), {},
                         [this](const QString &folder) { start(DeployRequest::Aim::Write, folder); });
    });
    connect(copy, &QPushButton::clicked, this, &DeployDialog::copyCommand);
    connect(m_close, &QPushButton::clicked, this, &DeployDialog::reject);
    connect(deploy, &QPushButton::clicked, this, [this] { start(DeployRequest::Aim::Apply); });
    QHBoxLayout *buttons = ui::row({down, write, copy, m_close, deploy});
    buttons->insertStretch(3);
    buttons->setContentsMargins(0, theme::gap, 0, 0);
    return buttons;
}

Result<DeployRequest> DeployDialog::request(DeployRequest::Aim aim) const
{
    const Result<Variables> variables = m_variables->variables();
    const Result<Variables> secrets = m_secrets->variables();
    if (!variables || !secrets)
        return Failure(variables ? secrets.error() : variables.error());
    const QString proxy = m_proxy->text().trimmed();
    DeployRequest made{.image = m_image->text().trimmed(),
                       .platform = static_cast<DeployRequest::Platform>(m_platform->currentIndex()),
                       .aim = aim,
                       .name = m_name->text().trimmed(),
                       .replicas = m_replicas->value(),
                       .port = m_port->value(),
                       .cpus = m_cpus->value(),
                       .mebibytes = m_memory->value(),
                       .sessions = m_sessions->value(),
                       .variables = *variables,
                       .secrets = *secrets,
                       .token = m_token->text().trimmed(),
                       .proxyImage = proxy.isEmpty() ? DeployRequest::usualProxy : proxy,
                       .context = m_context->text().trimmed(),
                       .kubeNamespace = m_namespace->text().trimmed()};
    return made.check().map([&] { return made; });
}

void DeployDialog::start(DeployRequest::Aim aim, const QString &folder)
{
    Result<DeployRequest> wanted = request(aim);
    m_play->hide();
    if (!wanted)
        return m_outcome->display(wanted.error());
    wanted->folder = folder;
    m_log->clear();
    m_deployment.start(*wanted);
}

void DeployDialog::askToTakeDown()
{
    const Result<DeployRequest> wanted = request(DeployRequest::Aim::Remove);
    if (!wanted)
        return m_outcome->display(wanted.error());
    ui::askToChoose(this, tr("Take %1 down?").arg(wanted->chosenName()),
                    tr("Its replicas take no new session, and give the open ones a short time to finish."),
                    {{tr("Take it down"), [this] { start(DeployRequest::Aim::Remove); }, true}});
}

void DeployDialog::copyCommand()
{
    const Result<DeployRequest> wanted = request(DeployRequest::Aim::Apply);
    if (!wanted)
        return m_outcome->display(wanted.error());
    ui::copyText(commandFor(*wanted).line());
    m_play->hide();
    m_outcome->display(ui::Tone::Quiet, tr("Copied the envctl command."),
                       wanted->allSecrets().isEmpty()
                           ? QString()
                           : tr("Before you run it, set %1.").arg(wanted->allSecrets().keys().join(", ")));
}

void DeployDialog::reject()
{
    if (m_deployment.isBusy())
        m_deployment.cancel();
    else
        QDialog::reject();
}

void DeployDialog::showPlatform()
{
    const bool isCompose = m_platform->currentIndex() == static_cast<int>(DeployRequest::Platform::Compose);
    m_form->setRowVisible(m_proxy, isCompose);
    m_form->setRowVisible(m_context, !isCompose);
    m_form->setRowVisible(m_namespace, !isCompose);
    m_name->setPlaceholderText(DeployRequest{.image = m_image->text().trimmed()}.chosenName());
}

void DeployDialog::showJob()
{
    const DeployJob &job = *m_deployment.job();
    const bool isBusy = m_deployment.isBusy();
    for (QWidget *widget : std::as_const(m_idleOnly))
        widget->setEnabled(!isBusy);
    ui::setCaption(m_close, isBusy ? tr("Cancel") : tr("Close"));
    m_play->setVisible(!isBusy && job.outcome() && !job.url().isEmpty()
                       && job.request().platform == DeployRequest::Platform::Compose);
    if (isBusy) {
        m_tabs->setCurrentIndex(LogPage);
        m_outcome->display(ui::Tone::Quiet,
                           job.state() == Job::State::Cancelling ? tr("Cancelling…") : tr("Working…"));
    } else if (job.outcome()) {
        m_outcome->display(job.warnings().isEmpty() ? ui::Tone::Good : ui::Tone::Warning, job.summary(),
                           job.warnings().join('\n'));
    } else {
        if (job.logLines().isEmpty())
            m_tabs->setCurrentIndex(ChoicesPage);
        m_outcome->display(job.outcome().error());
    }
}

} // namespace es
