#include "taskfilefields.h"

#include "core/base/files.h"

namespace es {

TaskFileFields::TaskFileFields()
    : m_path(ui::lineEdit(tr("Your tasks"), tr("Optional: a JSONL or CSV file"),
                          tr("Its tasks replace the sample ones"))),
      m_question(ui::lineEdit(tr("Question field"), tr("Question field: found by its name"),
                              tr("The column or key that has the question"))),
      m_answer(ui::lineEdit(tr("Answer field"), tr("Answer field: found by its name"),
                            tr("The column or key that has the answer"))),
      m_notes(ui::paragraph())
{
    QPushButton *browse = ui::button(tr("Choose a file…"), tr("Choose a file of questions and answers"));
    m_notes->setAccessibleName(tr("Tasks found"));
    ui::add(ui::column(this), {ui::label(tr("Your tasks")), ui::row({m_path, browse}),
                               ui::row({m_question, m_answer}), m_notes});
    for (const QLineEdit *field : {m_path, m_question, m_answer})
        connect(field, &QLineEdit::textChanged, this, &TaskFileFields::read);
    connect(browse, &QPushButton::clicked, this, [this] {
        ui::chooseFileToRead(this, tr("Choose your tasks"), tr("Tasks (*.jsonl *.json *.csv *.tsv *.txt)"),
                             m_path->text(), [this](const QString &path) { m_path->setText(path); });
    });
    read();
}

void TaskFileFields::read()
{
    const QString path = m_path->text().trimmed();
    m_question->setHidden(path.isEmpty());
    m_answer->setHidden(path.isEmpty());
    m_reading.cancel();
    if (path.isEmpty())
        return setTasks(nullptr);
    setTasks(cancelled());
    const ImportedTasks::Source source{absolutePath(path), m_question->text().trimmed(),
                                       m_answer->text().trimmed()};
    const auto readShared = [source] {
        return ImportedTasks::read(source).map(
            [](ImportedTasks tasks) { return std::make_shared<const ImportedTasks>(std::move(tasks)); });
    };
    m_reading.run(true, readShared, std::bind_front(&TaskFileFields::setTasks, this));
}

void TaskFileFields::setTasks(const Result<Tasks> &tasks)
{
    m_tasks = tasks;
    ui::showText(m_notes, tasks && *tasks ? (*tasks)->notes.join(' ') : QString());
    emit tasksChanged();
}

} // namespace es
