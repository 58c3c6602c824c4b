#pragma once

#include "core/studio/play/preferences.h"
#include "widgets/controls/commands.h"
#include "widgets/controls/notice.h"

namespace es {

/// The keys that the user has bound to actions of this environment.
class KeyBindings : public QWidget
{
    Q_OBJECT

public:
    /// The keys work while `mode` has the keyboard and no field wants them.
    KeyBindings(Preferences &preferences, const Commands &commands, QWidget *mode);

    /// The next key that is pressed gets `action`, which must hold no secret.
    void bindNextKey(const Json &action);
    bool hasKeys() const { return !m_shown.empty(); }

signals:
    void pressed(const es::Json &action);
    /// The bindings have changed, or the user has cancelled binding a key.
    void finished();

protected:
    bool event(QEvent *event) override;

private:
    void takeKey(const QKeySequence &key);
    void stopWaiting();
    void showKeys();

    Preferences &m_preferences;
    const Commands &m_commands;
    QWidget *m_mode;
    QVBoxLayout *m_rows;
    Notice *m_notice;
    Json m_shown;
    std::optional<Json> m_waiting;
};

} // namespace es
