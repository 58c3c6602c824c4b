#pragma once

#include "core/base/delay.h"
#include "core/studio/studio.h"
#include "widgets/controls/controls.h"

namespace es {

/// The window's last line: small facts about what is open, and what has just been done.
class StatusBar : public QWidget
{
    Q_OBJECT

public:
    StatusBar(Studio &studio);

    /// Shows the message for a few seconds.
    void announce(const QString &message);
    /// Shows the editor's cursor position. An empty string hides it.
    void setPosition(const QString &position);

private:
    void setAnnouncement(const QString &message);
    void refresh();

    Studio &m_studio;
    QLabel *m_position;
    QLabel *m_toolchain;
    QLabel *m_saved;
    QLabel *m_clients;
    QLabel *m_findings;
    QLabel *m_evaluation;
    QLabel *m_engine;
    QLabel *m_account;
    QLabel *m_announcement;
    Delay m_announcementTime{this, [this] { setAnnouncement({}); }, std::chrono::seconds(8)};
};

} // namespace es
