#include "policyform.h"

#include "core/policy/policytypes.h"
#include "modeldialog.h"
#include "widgets/controls/controls.h"
#include "widgets/controls/filedialogs.h"

#include <QComboBox>
#include <QLineEdit>
#include <QPushButton>

namespace es {

namespace {

const std::vector<PolicyType> &policyOffers()
{
    static const std::vector<PolicyType> offers = [] {
        std::vector<PolicyType> titled = policyTypes();
        std::erase_if(titled, [](const PolicyType &type) { return type.title.isEmpty(); });
        return titled;
    }();
    return offers;
}

/// Text that names no kind of policy counts as an address that is half typed.
const PolicyType &offerFor(const PolicySettings &draft)
{
    const PolicyType *type = policyTypeOf(draft.text);
    const auto found =
        std::ranges::find(policyOffers(), type ? type->prefix() : QString(), &PolicyType::prefix);
    return found == policyOffers().end() ? policyOffers().front() : *found;
}

} // namespace

PolicyForm::PolicyForm(PolicyChoice &choice)
    : m_choice(choice),
      m_kind(ui::comboBox(tr("Kind of policy"), tr("What chooses the actions, here and in Play"))),
      m_argument(
          ui::lineEdit(tr("Policy"), {}, tr("The policy's action, file, command, model name or address"))),
      m_browse(ui::button(tr("Browse"), tr("Choose an episode's file"))),
      m_model(ui::lineEdit(tr("Model"), tr("Model, if the server has several"),
                           tr("The name that the server gives it"))),
      m_advice(ui::paragraph()),
      m_modelSettings(
          ui::button(tr("Key, prompt and limits"), tr("What the model is told, and what it may spend")))
{
    for (const PolicyType &offer : policyOffers())
        m_kind->addItem(offer.title);
    m_advice->setAccessibleName(tr("Policy advice"));
    QVBoxLayout *column = ui::column(this);
    ui::add(column, {m_kind, ui::row({m_argument, m_browse}), m_model, m_advice,
                     ui::aligned(m_modelSettings, Qt::AlignLeft)});

    connect(m_kind, &QComboBox::currentIndexChanged, this, &PolicyForm::chooseKind);
    connect(m_argument, &QLineEdit::textEdited, this, [this](const QString &text) {
        m_choice.choose(policyOffers().at(m_kind->currentIndex()).prefix(), text);
    });
    connect(m_model, &QLineEdit::textEdited, this,
            [this](const QString &text) { m_choice.update({{"model", text.trimmed().toStdString()}}); });
    for (const QLineEdit *line : {m_argument, m_model})
        connect(line, &QLineEdit::returnPressed, this, &PolicyForm::submitted);
    connect(m_browse, &QPushButton::clicked, this, &PolicyForm::browse);
    connect(m_modelSettings, &QPushButton::clicked, this,
            [this] { (new ModelDialog(m_choice, this))->open(); });
    connect(&choice, &PolicyChoice::changed, this, &PolicyForm::refresh);
    refresh();
}

void PolicyForm::chooseKind()
{
    const QString prefix = policyOffers().at(m_kind->currentIndex()).prefix();
    m_choice.choose(prefix, m_choice.lastArgument(prefix));
}

void PolicyForm::browse()
{
    ui::chooseFileToRead(this, tr("Choose a recording"), tr("Episodes (*.jsonl);;All files (*)"),
                         m_choice.recordingsFolder(),
                         [this](const QString &path) { m_choice.choose("recorded:", path); });
}

void PolicyForm::refresh()
{
    using Kind = PolicySettings::Kind;
    const PolicySettings draft = m_choice.draft();
    const PolicyType &offer = offerFor(draft);
    const Kind kind = offer.kind;
    const QSignalBlocker blocker(m_kind);
    m_kind->setCurrentText(offer.title);
    m_argument->setVisible(!offer.example.isEmpty());
    m_argument->setPlaceholderText(offer.example);
    if (const QString argument = draft.text.mid(offer.prefix().size());
        argument != m_argument->text().trimmed())
        m_argument->setText(argument);
    m_browse->setVisible(kind == Kind::Recorded);
    m_model->setVisible(kind == Kind::Address);
    if (draft.model != m_model->text().trimmed())
        m_model->setText(draft.model);
    m_modelSettings->setVisible(kind >= Kind::OpenAi);
    m_advice->setText(
        !offer.advice.isEmpty()               ? offer.advice
        : m_choice.hasOwnKey()                ? tr("The model uses the key that you entered.")
        : !draft.keyFromVariables().isEmpty() ? tr("The model uses the key in your environment variables.")
        : draft.isHosted()                    ? tr("The model needs a key.")
                                              : tr("The model is called at %1, with no key.")
                                 .arg(draft.address().adjusted(QUrl::RemoveUserInfo).authority()));
}

} // namespace es
