#pragma once

#include "core/studio/playsession.h"
#include "widgets/controls/commands.h"
#include "widgets/controls/notice.h"
#include "widgets/forms/schemaform.h"

namespace es {

/// The seed, the environment's own reset arguments, and Reset.
class EpisodePanel : public QWidget
{
    Q_OBJECT

public:
    EpisodePanel(PlaySession &session, Commands &commands, QWidget *mode);

    QAction *resetAction() const { return m_reset; }

private:
    void reset();
    void showArguments();
    void refresh();

    PlaySession &m_session;
    QAction *m_reset;
    QLineEdit *m_seed;
    QAction *m_unfold;
    QPushButton *m_unfoldButton;
    SchemaForm *m_arguments;
    Notice *m_notice;
};

} // namespace es
