#include "inspectform.h"

#include "core/inspect/taskfile.h"
#include "widgets/controls/textbox.h"

#include <QFileInfo>
#include <QRegularExpressionValidator>

namespace es {
namespace {

using InspectChoices = InspectModel::Choices;

QWidget *stackedWidgets(std::initializer_list<ui::LayoutItem> widgets, int spacing)
{
    auto *made = new QWidget;
    ui::add(ui::column(made, spacing), widgets);
    return made;
}

QWidget *underCaption(const QString &caption, QWidget *field)
{
    return stackedWidgets({ui::label(caption, ui::Tone::Quiet), field}, theme::unit);
}

QWidget *besideEachOther(std::initializer_list<QWidget *> widgets)
{
    auto *made = new QWidget;
    made->setLayout(ui::row(widgets));
    return made;
}

} // namespace

InspectForm::InspectForm(InspectModel &inspect, Commands &commands, QWidget *page)
    : m_openTarget(inspect.openTarget()),
      m_inspect(inspect),
      m_edit(commands.add(page, CommandGroup::Evaluate, tr("Edit the Inspect task"), {}, [this] { edit(); })),
      m_source(ui::tabBar(tr("Task source"), {tr("Generated"), tr("Custom")})),
      m_scorer(
          ui::comboBox(tr("Scorer"), tr("By default an exact match for rows, and the reward for seeds"))),
      m_more(new TextBox(tr("More parameters"), tr("Any argument of Inspect's eval(), one KEY=VALUE a line"),
                         1, 5, TextBox::EnterKey::StartsLine))
{
    m_more->setPlaceholderText("temperature=0");
    QVBoxLayout *column = ui::column(this);
    ui::add(column,
            {ui::heading(tr("Model")),
             addField(&InspectChoices::model, tr("Inspect model"), "openai/gpt-4o-mini, hf/OWNER/NAME",
                      tr("Any that Inspect takes. For a server of yours: openai-api/local/NAME")),
             addField(&InspectChoices::address, tr("Inspect model address"),
                      tr("Address, if not the provider's"), tr("Such as http://127.0.0.1:8080/v1")),
             ui::spacing(), ui::heading(tr("Task")), m_source, m_written = createWrittenPart(),
             m_own = createOwnPart(), underCaption(tr("More parameters"), m_more)});

    connect(m_source, &QTabBar::currentChanged, this, &InspectForm::store);
    connect(m_scorer, &QComboBox::currentIndexChanged, this, &InspectForm::store);
    connect(m_more, &TextBox::edited, this, &InspectForm::store);
    connect(&inspect, &InspectModel::choicesChanged, this, &InspectForm::load);
    load();
}

QLineEdit *InspectForm::addField(Text text, const QString &name, const QString &placeholder,
                                 const QString &toolTip)
{
    QLineEdit *field = ui::lineEdit(name, placeholder, toolTip);
    m_fields.emplace_back(text, field);
    connect(field, &QLineEdit::textChanged, this, &InspectForm::store);
    connect(field, &QLineEdit::returnPressed, this, &InspectForm::submitted);
    return field;
}

QWidget *InspectForm::withChooser(QLineEdit *field, const QString &title, const QString &filter)
{
    QPushButton *button = ui::button(tr("Choose…"), title);
    button->setAccessibleName(title);
    connect(button, &QPushButton::clicked, this, [=, this] {
        ui::chooseFileToRead(this, title, filter, {}, [field](const QString &path) { field->setText(path); });
    });
    return besideEachOther({field, button});
}

QWidget *InspectForm::createWrittenPart()
{
    m_scorer->addItem(tr("Automatic"), QString());
    m_scorer->addItem(tr("Reward"), "reward");
    m_scorer->addItem(tr("Exact match"), "exact");
    m_scorer->addItem(tr("Both"), "reward,exact");
    const auto number = [this](Text text, const QString &caption, const QString &toolTip) {
        QLineEdit *field = addField(text, tr("Inspect %1").arg(caption.toLower()), {}, toolTip);
        field->setValidator(new QRegularExpressionValidator(QRegularExpression("[0-9]{0,9}"), field));
        return underCaption(caption, field);
    };
    QLineEdit *rows =
        addField(&InspectChoices::rows, tr("Dataset"), {},
                 tr("A CSV or JSONL file with input and target. Without one, each seed is a sample"));
    QWidget *scorer = besideEachOther({m_scorer, ui::button(m_edit, tr("Edit the task…"))});
    return stackedWidgets(
        {underCaption(tr("Dataset"),
                      withChooser(rows, tr("Choose a dataset"), tr("Rows (*.csv *.tsv *.jsonl)"))),
         besideEachOther(
             {number(&InspectChoices::episodes, tr("Samples"), tr("How many seeds or rows to play")),
              number(&InspectChoices::seed, tr("First seed"),
                     tr("The first sample's seed. Each later sample takes the next seed")),
              number(&InspectChoices::maxSteps, tr("Max steps"),
                     tr("Cut an episode off after this many turns"))}),
         underCaption(tr("Scorer"), scorer)},
        theme::gap);
}

QWidget *InspectForm::createOwnPart()
{
    QLineEdit *task = addField(&InspectChoices::task, tr("Task"), "file.py@name",
                               tr("A file, with or without @name, or a task that a package registers"));
    auto *editing = new QWidget;
    editing->setLayout(ui::leftRow({ui::button(m_edit, tr("Edit it"))}));
    return stackedWidgets(
        {withChooser(task, tr("Choose a task"), tr("Python (*.py)")),
         ui::paragraph(tr("The open environment is served for it. Its address is in the task's parameter "
                          "env_url, and in the variable ENVSTUDIO_URL.")),
         editing},
        theme::gap);
}

void InspectForm::edit()
{
    if (m_inspect.choices().usesOwnTask)
        return emit editWanted(m_inspect.ownTaskFile());
    ui::chooseFileToWrite(this, tr("Write the task"), tr("Python (*.py)"), m_inspect.suggestedTaskPath(),
                          [this](const QString &path) {
                              if (m_inspect.writeTask(path))
                                  emit editWanted(path);
                          });
}

void InspectForm::load()
{
    const InspectChoices &choices = m_inspect.choices();
    m_isLoading = true;
    for (const auto &[text, field] : m_fields)
        field->setText(choices.*text);
    m_source->setCurrentIndex(choices.usesOwnTask ? 1 : 0);
    m_scorer->setCurrentIndex(std::max(0, m_scorer->findData(choices.scorer)));
    m_more->setText(choices.more);
    m_isLoading = false;
    refresh();
}

void InspectForm::store()
{
    if (m_isLoading)
        return;
    InspectChoices choices;
    for (const auto &[text, field] : m_fields)
        choices.*text = field->text();
    choices.usesOwnTask = m_source->currentIndex() == 1;
    choices.scorer = m_scorer->currentData().toString();
    choices.more = m_more->text();
    m_inspect.setChoices(choices);
    refresh();
}

void InspectForm::refresh()
{
    const InspectChoices &choices = m_inspect.choices();
    const std::optional<Target> &target = m_openTarget.target();
    m_written->setVisible(!choices.usesOwnTask);
    m_own->setVisible(choices.usesOwnTask);
    m_edit->setEnabled(choices.usesOwnTask ? QFileInfo(m_inspect.ownTaskFile()).isFile()
                                           : target.has_value());

    const TaskFile::Defaults defaults = TaskFile::defaultsFor(target, !choices.rows.isEmpty());
    const auto suggest = [this](Text text, const QString &placeholder) {
        std::ranges::find(m_fields, text, &std::pair<Text, QLineEdit *>::first)
            ->second->setPlaceholderText(placeholder);
    };
    suggest(&InspectChoices::rows, defaults.hasExampleRows ? tr("Five phrases") : tr("Seeds"));
    suggest(&InspectChoices::episodes, defaults.episodes ? QString::number(*defaults.episodes) : tr("All"));
    suggest(&InspectChoices::seed, QString::number(defaults.seed));
    suggest(&InspectChoices::maxSteps, QString::number(defaults.maxSteps));
}

} // namespace es
