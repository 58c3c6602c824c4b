#pragma once

#include "schemaform.h"

#include "core/studio/playsession.h"
#include "widgets/controls/commands.h"
#include "widgets/controls/notice.h"

namespace es {

/// Where an action is entered: a pad for directions, a picker for tools, a form for the rest, and always
/// a line of raw JSON.
class ActionPanel : public QWidget
{
    Q_OBJECT

public:
    ActionPanel(PlaySession &session, Commands &commands, QWidget *mode);

    /// Returns false if the arrow keys are the way to play, and no editor needs the keyboard.
    bool focusEditor();

private:
    QWidget *createPad(Commands &commands, QWidget *mode);
    void rebuild();
    void showTool();
    Json actionFrom(Json formValue) const;
    void move(std::size_t direction);
    void submitForm();
    void submitJson();
    void submit(const Result<Json> &action);
    void refresh();

    PlaySession &m_session;
    std::optional<Directions> m_directions;
    std::array<QAction *, 4> m_moves = {};
    std::array<QPushButton *, 4> m_moveButtons = {};
    QAction *m_step;
    QWidget *m_pad;
    QComboBox *m_tools;
    QLabel *m_toolAbout;
    SchemaForm *m_form;
    QPushButton *m_stepButton;
    QLineEdit *m_json;
    Notice *m_notice;
};

} // namespace es
