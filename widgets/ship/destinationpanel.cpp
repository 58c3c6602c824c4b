#include "destinationpanel.h"

#include "core/project/repoid.h"
#include "widgets/hub/accountrow.h"

#include <QPointer>
#include <QScopedValueRollback>

namespace es {
namespace {

bool goesToSpace(const ShipChoices &choices)
{
    return choices.destination == Destination::Space;
}

bool setsUpSpace(const ShipChoices &choices)
{
    return goesToSpace(choices) && !choices.opensPullRequest;
}

bool goesToRegistry(const ShipChoices &choices)
{
    return choices.destination == Destination::Registry;
}

bool anyDestination(const ShipChoices & /*choices*/)
{
    return true;
}

} // namespace

DestinationPanel::DestinationPanel(ShipModel &shipping)
    : m_openTarget(shipping.openTarget()),
      m_shipping(shipping),
      m_column(ui::column(this, 3 * theme::unit)),
      m_tabs(ui::tabBar(tr("Destination"), {tr("Hub Space"), tr("Registry"), tr("Local image")})),
      m_visibility(ui::comboBox(tr("Visibility"), tr("It is set before any file is sent"))),
      m_hardware(ui::comboBox(tr("Hardware"), tr("The Hub bills for any but cpu-basic"))),
      m_variables(new VariableTable(tr("variable"), false)),
      m_secrets(new VariableTable(tr("secret"), true)),
      m_notice(new Notice(tr("Destination problem"))),
      m_unfold(ui::button(tr("More options"), tr("The base image, the web page, and which stages run"),
                          "disclosure"))
{
    m_tabs->setTabToolTip(0, tr("Build, play, upload, and play the live Space"));
    m_tabs->setTabToolTip(1, tr("Build, play, and push the image"));
    m_tabs->setTabToolTip(2, tr("Build and play the image, and keep it on this machine"));
    m_column->addWidget(m_tabs);
    addSpaceRows();
    m_registry =
        createField(tr("Registry"), "registry.example.com/my-org",
                    tr("A registry, a path in one, or a Docker Hub user. The project's name is added."),
                    &ShipChoices::registry);
    addRow(tr("Registry"), {m_registry}, goesToRegistry);
    addRow(tr("Tag"),
           {createField(tr("Tag"), "latest", tr("The image's tag in the registry"), &ShipChoices::tag)},
           goesToRegistry);
    m_column->addWidget(m_notice);
    addOptionRows();

    // A secret is not written to the keychain letter by letter.
    for (const VariableTable *table : {m_variables, m_secrets})
        connect(table, &VariableTable::edited, &m_typing, qOverload<>(&QTimer::start));
    connect(m_tabs, &QTabBar::currentChanged, this, [this](int index) {
        edit([index](ShipChoices &choices) { choices.destination = static_cast<Destination>(index); });
        loadSecrets();
    });
    connect(&m_openTarget, &OpenTarget::closing, this, &DestinationPanel::commitTyping);
    connect(&m_openTarget.user().account, &HubAccount::changed, this, &DestinationPanel::showRows);
}

void DestinationPanel::addSpaceRows()
{
    m_space = createField(tr("Space"), {},
                          tr("OWNER/NAME, or a name in your own account. It is created if need be."),
                          &ShipChoices::space);
    addRow({}, {new AccountRow(m_openTarget.user().account)}, goesToSpace);
    addRow(tr("Space"),
           {m_space, ui::menuButton(tr("Owner"), tr("You, or one of your organisations"),
                                    std::bind_front(&DestinationPanel::offerOwners, this))},
           goesToSpace);
    m_visibility->addItems({tr("Keep visibility (new Spaces are private)"), tr("Private"), tr("Public")});
    addRow(tr("Visibility"), {m_visibility}, setsUpSpace);
    m_hardware->addItem(tr("Keep hardware (cpu-basic if new)"));
    for (const QString &flavour : knownHardware())
        m_hardware->addItem(flavour, flavour);
    addRow(tr("Hardware"), {m_hardware}, setsUpSpace);
    addRow(tr("Variables that override the manifest's"), {m_variables}, setsUpSpace);
    addRow(tr("Secrets"), {m_secrets}, setsUpSpace);
    connect(m_visibility, &QComboBox::currentIndexChanged, this, [this](int index) {
        edit([index](ShipChoices &choices) {
            choices.visibility = static_cast<ShipChoices::Visibility>(index);
        });
    });
    connect(m_hardware, &QComboBox::currentIndexChanged, this, [this] {
        edit([this](ShipChoices &choices) { choices.hardware = m_hardware->currentData().toString(); });
    });
}

void DestinationPanel::addOptionRows()
{
    const auto unfolded = [this](const Applies &applies) -> Applies {
        return [this, applies](const ShipChoices &choices) {
            return (m_isUnfolded || !goesToSpace(choices)) && applies(choices);
        };
    };
    addRow({}, {m_unfold}, goesToSpace);
    addRow(tr("Base image"),
           {createField(tr("Base image"), tr("as in the Dockerfile"),
                        tr("An image to use for every stage instead"), &ShipChoices::baseImage)},
           unfolded(anyDestination));
    addSwitch(tr("Check it and play it here first"),
              tr("Nothing is sent unless the checks pass and the episodes match"), &ShipChoices::verifies,
              unfolded(anyDestination));
    addSwitch(tr("Serve the web page"), tr("Visitors can play at /web"), &ShipChoices::spaceHasInterface,
              unfolded(goesToSpace));
    addSwitch(tr("Serve the web page"), tr("Visitors can play at /web"), &ShipChoices::imageHasInterface,
              goesToRegistry);
    addSwitch(tr("Serve the app through envhost"),
              tr("Faster steps, a token, /ready, /metrics and a graceful stop. The first build takes minutes "
                 "longer"),
              &ShipChoices::usesEnvhost, unfolded([this](const ShipChoices &) {
                  return m_openTarget.project() && m_openTarget.project()->kind == Project::Kind::Python;
              }));
    addSwitch(tr("Wait for the Space, and play it"), tr("Follow its build after the upload"),
              &ShipChoices::waits, unfolded(setsUpSpace));
    addSwitch(tr("Remove the Space's other files"), tr("Also those that were never shipped from here"),
              &ShipChoices::prunes, unfolded(goesToSpace));
    addSwitch(tr("Open a pull request instead"), tr("Propose the files, and change no setting"),
              &ShipChoices::opensPullRequest, unfolded(goesToSpace));
    connect(m_unfold, &QPushButton::clicked, this, [this] {
        m_isUnfolded = !m_isUnfolded;
        showRows();
    });
}

void DestinationPanel::addRow(const QString &caption, const std::initializer_list<QWidget *> &editors,
                              Applies applies)
{
    auto *row = new QWidget;
    QVBoxLayout *layout = ui::column(row, theme::unit);
    if (!caption.isEmpty())
        layout->addWidget(ui::label(caption, ui::Tone::Quiet));
    layout->addLayout(ui::row(editors));
    m_column->addWidget(row);
    m_rows.emplace_back(row, std::move(applies));
}

QLineEdit *DestinationPanel::createField(const QString &name, const QString &placeholder,
                                         const QString &toolTip, QString ShipChoices::*choice)
{
    QLineEdit *field = ui::lineEdit(name, placeholder, toolTip);
    m_loaders.emplace_back([field, choice](const ShipChoices &choices) { field->setText(choices.*choice); });
    connect(field, &QLineEdit::textChanged, this, [this, choice](const QString &text) {
        edit([&](ShipChoices &choices) { choices.*choice = text; });
    });
    connect(field, &QLineEdit::returnPressed, this, &DestinationPanel::submitted);
    return field;
}

void DestinationPanel::addSwitch(const QString &text, const QString &toolTip, bool ShipChoices::*choice,
                                 const Applies &applies)
{
    QCheckBox *box = ui::checkBox(text, toolTip);
    addRow({}, {box}, applies);
    m_loaders.emplace_back([box, choice](const ShipChoices &choices) { box->setChecked(choices.*choice); });
    connect(box, &QCheckBox::toggled, this,
            [this, choice](bool isOn) { edit([&](ShipChoices &choices) { choices.*choice = isOn; }); });
}

void DestinationPanel::load()
{
    const QScopedValueRollback loading(m_isLoading, true);
    const ShipChoices choices = m_shipping.choices();
    m_typing.stop();
    m_notice->hide();
    m_hasSecrets = false;
    m_secrets->setVariables(Variables());
    m_variables->setVariables(choices.variables);
    m_tabs->setCurrentIndex(static_cast<int>(choices.destination));
    m_visibility->setCurrentIndex(static_cast<int>(choices.visibility));
    m_hardware->setCurrentIndex(std::max(0, m_hardware->findData(choices.hardware)));
    for (const auto &loader : m_loaders)
        loader(choices);
    // What removes files or skips a stage must not be out of sight.
    m_isUnfolded = choices.prunes || choices.opensPullRequest || !choices.verifies || !choices.waits
                   || !choices.baseImage.isEmpty();
    showRows();
    loadSecrets();
}

void DestinationPanel::showEvent(QShowEvent * /*event*/)
{
    loadSecrets();
}

// The secrets are read only once they are on screen, since a keychain may ask to be unlocked.
void DestinationPanel::loadSecrets()
{
    if (m_hasSecrets || !isVisible() || !m_openTarget.project() || !goesToSpace(m_shipping.choices()))
        return;
    m_shipping.readSecrets([self = QPointer(this)](const Variables &secrets) {
        if (self && !std::exchange(self->m_hasSecrets, true))
            self->m_secrets->setVariables(secrets);
    });
}

void DestinationPanel::focusRegistry()
{
    m_registry->setFocus();
}

bool DestinationPanel::commit()
{
    m_typing.stop();
    if (!m_openTarget.project() || !setsUpSpace(m_shipping.choices()))
        return true;
    const Result<Variables> variables = m_variables->variables();
    const Result<Variables> secrets = m_secrets->variables();
    m_notice->display(!variables ? std::optional(variables.error())
                      : !secrets ? std::optional(secrets.error())
                                 : std::nullopt);
    if (variables && *variables != m_shipping.choices().variables)
        edit([&](ShipChoices &choices) { choices.variables = *variables; });
    if (secrets && m_hasSecrets)
        m_shipping.setSecrets(*secrets);
    return variables && secrets;
}

void DestinationPanel::commitTyping()
{
    if (m_typing.isActive())
        commit();
}

void DestinationPanel::edit(const std::function<void(ShipChoices &)> &change)
{
    if (m_isLoading || !m_openTarget.project())
        return;
    // The change may hide the tables, whose rows are then not read.
    commitTyping();
    ShipChoices choices = m_shipping.choices();
    change(choices);
    m_shipping.setChoices(choices);
    showRows();
}

void DestinationPanel::offerOwners(QMenu &menu)
{
    const std::optional<HubUser> &user = m_openTarget.user().account.user();
    if (!user)
        return menu.addAction(tr("Sign in to see your organisations"))->setEnabled(false);
    const QString name =
        (m_space->text().trimmed().isEmpty() ? m_space->placeholderText() : m_space->text()).section('/', -1);
    for (const QString &owner : user->owners())
        menu.addAction(ui::withoutMnemonic(owner), this,
                       [this, id = owner + '/' + name] { m_space->setText(id); });
}

void DestinationPanel::showRows()
{
    if (!m_openTarget.project())
        return;
    const ShipChoices choices = m_shipping.choices();
    const std::optional<HubUser> &user = m_openTarget.user().account.user();
    for (const auto &[row, applies] : m_rows)
        row->setVisible(applies(choices));
    m_space->setPlaceholderText((user ? user->name + '/' : QString())
                                + spaceNameFor(m_openTarget.project()->name));
    ui::showUnfolded(m_unfold, m_isUnfolded);
}

} // namespace es
