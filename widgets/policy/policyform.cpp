#include "policyform.h"

#include "modeldialog.h"
#include "widgets/controls/controls.h"
#include "widgets/controls/filedialogs.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

namespace es {

namespace {

struct PolicyOffer
{
    PolicySettings::Kind kind;
    QString title;
    QString prefix;
    /// Empty if it takes no argument.
    QString example;
    QString advice;
};

const std::vector<PolicyOffer> &policyOffers()
{
    using enum PolicySettings::Kind;
    const auto tr = [](const char *text) { return PolicyForm::tr(text); };
    static const std::vector<PolicyOffer> offers{
        {Random, tr("Random"), "random", {}, tr("Draws from the schema, or from the legal actions.")},
        {Optimal, tr("Optimal"), "optimal", {}, tr("The best play on a grid level.")},
        {Fixed, tr("Fixed action"), "fixed:", R"({"action": "DOWN"})", tr("The same action on every step.")},
        {Recorded, tr("Recording"), "recorded:", tr("An episode's file"), tr("Its actions, in order.")},
        {Program, tr("Program"), "program:", "python3 policy.py",
         tr("A command that reads a JSON line for each turn, and writes an action. It runs in the project's "
            "folder.")},
        {OpenAi, tr("OpenAI model"), "openai/", tr("The model's name"), {}},
        {Anthropic, tr("Anthropic model"), "anthropic/", tr("The model's name"), {}},
        {Address,
         tr("Model at an address"),
         {},
         "http://localhost:11434/v1",
         tr("llama.cpp, vLLM, Ollama, or any other OpenAI-compatible server.")}};
    return offers;
}

} // namespace

PolicyForm::PolicyForm(PolicyChoice &choice)
    : m_choice(choice),
      m_kind(ui::comboBox(tr("Kind of policy"), tr("What chooses the actions, here and in Play"))),
      m_argument(ui::lineEdit(tr("Policy"), {}, tr("Its action, file, command, name or address"))),
      m_browse(ui::button(tr("Browse"), tr("Choose an episode's file"))),
      m_model(ui::lineEdit(tr("Model"), tr("Model, if the server has several"),
                           tr("The name that the server gives it"))),
      m_advice(ui::paragraph()),
      m_modelSettings(
          ui::button(tr("Key, prompt and limits"), tr("What the model is told, and what it may spend")))
{
    for (const PolicyOffer &offer : policyOffers())
        m_kind->addItem(offer.title);
    m_advice->setAccessibleName(tr("Policy advice"));
    auto *column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(theme::gap);
    column->addWidget(m_kind);
    column->addLayout(ui::row({m_argument, m_browse}));
    column->addWidget(m_model);
    column->addWidget(m_advice);
    column->addWidget(m_modelSettings, 0, Qt::AlignLeft);

    connect(m_kind, &QComboBox::currentIndexChanged, this, &PolicyForm::chooseKind);
    connect(m_argument, &QLineEdit::textEdited, this, [this](const QString &text) {
        m_choice.choose(policyOffers().at(m_kind->currentIndex()).prefix, text);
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
    const QString &prefix = policyOffers().at(m_kind->currentIndex()).prefix;
    m_choice.choose(prefix, m_choice.lastArgument(prefix));
}

void PolicyForm::browse()
{
    ui::chooseFile(this, tr("Choose a recording"), tr("Episodes (*.jsonl);;All files (*)"), {},
                   [this](const QString &path) { m_choice.choose("recorded:", path); });
}

void PolicyForm::refresh()
{
    using Kind = PolicySettings::Kind;
    const PolicySettings draft = m_choice.draft();
    // An address that is half typed is no policy yet.
    const Kind kind = draft.kind().value_or(Kind::Address);
    const auto found = std::ranges::find(policyOffers(), kind, &PolicyOffer::kind);
    const PolicyOffer &offer = found == policyOffers().end() ? policyOffers().front() : *found;
    const QSignalBlocker blocker(m_kind);
    m_kind->setCurrentText(offer.title);
    m_argument->setVisible(!offer.example.isEmpty());
    m_argument->setPlaceholderText(offer.example);
    if (const QString argument = draft.text.mid(offer.prefix.size());
        argument != m_argument->text().trimmed())
        m_argument->setText(argument);
    m_browse->setVisible(kind == Kind::Recorded);
    m_model->setVisible(kind == Kind::Address);
    if (draft.model != m_model->text().trimmed())
        m_model->setText(draft.model);
    m_modelSettings->setVisible(kind >= Kind::OpenAi);
    m_advice->setText(!offer.advice.isEmpty()               ? offer.advice
                      : m_choice.hasOwnKey()                ? tr("It uses the key that you entered.")
                      : !draft.keyFromVariables().isEmpty() ? tr("It uses the key in your variables.")
                                                            : tr("It needs a key."));
}

} // namespace es
