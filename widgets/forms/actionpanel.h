#pragma once

#include "directionpad.h"
#include "formbinding.h"
#include "keybindings.h"
#include "legalmoves.h"
#include "realtimebar.h"

#include "core/studio/play/playmodel.h"

namespace es {

/// Where an action is entered: a pad for directions, buttons for legal moves, a picker for tools, a form, and
/// raw JSON.
class ActionPanel : public QWidget
{
    Q_OBJECT

public:
    ActionPanel(PlayModel &play, Timeline &timeline, Commands &commands, QWidget *mode);

    /// The JSON box and Step button, for the owner to place where a long form cannot push them out of view.
    QWidget *footer() const { return m_footer; }
    /// A wide panel has the tool and its description side by side.
    void setWide(bool isWide);
    /// Returns false if the environment is played with keys, so that no editor needs the focus.
    bool focusEditor();
    /// Of the action, or of the chosen tool's arguments.
    const Schema &formSchema() const;
    /// Sets these members of what formSchema() describes. With `steps`, also takes the step if the action is
    /// then complete.
    void fill(const Json &fields, bool steps);

signals:
    /// The panel no longer needs the focus.
    void released();

private:
    QWidget *createFooter(Commands &commands, QWidget *mode);
    void rebuild();
    void showTool();
    void showPad();
    void showMoves();
    void offerValues();
    void takeMove(const Json &fields);
    void showJson();
    void showAbout();
    Json wrapArguments(Json arguments) const;
    std::optional<Json> unwrapArguments(const Json &action);
    void playAtOnce(const Json &action);
    void step(const Json &action);
    void recall(int back);
    void refresh();

    PlayModel &m_play;
    RealTime m_realTime{m_play};
    DirectionPad *m_pad;
    RealTimeBar *m_realTimeBar;
    LegalMoves *m_legal;
    QComboBox *m_tools;
    QLabel *m_about;
    QBoxLayout *m_toolRow = nullptr;
    SchemaForm *m_form;
    KeyBindings *m_keys;
    TextBox *m_json;
    Notice *m_notice;
    FormBinding *m_binding;
    QAction *m_step = nullptr;
    QAction *m_bind = nullptr;
    QPushButton *m_earlier = nullptr;
    QAction *m_unfoldJson = nullptr;
    QPushButton *m_unfoldJsonButton = nullptr;
    QWidget *m_footer;
    Json m_builtFrom;
    /// The tool that the pad calls, or -1.
    int m_padTool = -1;
    /// Whether the moves on offer are the environment's own, and so are whole actions.
    bool m_hasOwnMoves = false;
    /// By field, for this episode. A tool may list ids once, and answer with something else afterwards.
    std::map<QString, Suggestions> m_seenIds;
    /// Which of the earlier actions was recalled last; -1 after a step.
    int m_recalled = -1;
};

} // namespace es
