#pragma once

#include "core/base/background.h"
#include "core/scaffold/taskimport.h"
#include "widgets/controls/controls.h"

namespace es {

/// Asks for a file of the user's own tasks, reads it in the background, and says what it found.
class TaskFileFields : public QWidget
{
    Q_OBJECT

public:
    using Tasks = std::shared_ptr<const ImportedTasks>;

    TaskFileFields();

    /// Null while no file is named. Fails with ErrorCode::Cancelled while the file is being read.
    const Result<Tasks> &tasks() const { return m_tasks; }

signals:
    void tasksChanged();

private:
    void read();
    void setTasks(const Result<Tasks> &tasks);

    QLineEdit *m_path;
    QLineEdit *m_question;
    QLineEdit *m_answer;
    QLabel *m_notes;
    Result<Tasks> m_tasks;
    LatestOnly m_reading{this};
};

} // namespace es
