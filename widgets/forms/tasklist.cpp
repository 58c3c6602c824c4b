#include "tasklist.h"

#include <QComboBox>

namespace es {

void fillTaskList(QComboBox *list, const ResetTasks &tasks)
{
    constexpr int visibleTasks = 20;
    const QSignalBlocker blocker(list);
    list->setMaxVisibleItems(visibleTasks);
    list->clear();
    for (const Json &task : tasks.choices)
        list->addItem(task.is_null() ? QComboBox::tr("None: choose one…") : plainText(task));
}

} // namespace es
