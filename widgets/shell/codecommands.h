#pragma once

#include "core/studio/studio.h"
#include "widgets/controls/commands.h"

namespace es {

/// The ways to use the open target from code.
class CodeCommands : public QObject
{
    Q_OBJECT

public:
    CodeCommands(Studio &studio, Commands &commands, QWidget *window);

    QList<QAction *> actions() const { return {m_copyClient, m_writeTrainer}; }

signals:
    void announced(const QString &message);

private:
    void copyClientCode();
    void chooseSplit();
    void chooseFolder(const QString &split);
    void refresh();

    Studio &m_studio;
    QWidget *const m_window;
    QAction *m_copyClient;
    QAction *m_writeTrainer;
};

} // namespace es
