#pragma once

#include "core/studio/studio.h"
#include "widgets/controls/notice.h"
#include "widgets/theme/themeswitch.h"

#include <QDialog>

namespace es {

/// The settings that do not depend on the project. Each change takes effect at once.
class PreferencesDialog : public QDialog
{
    Q_OBJECT

public:
    PreferencesDialog(Studio &studio, ThemeSwitch &themes, QWidget *window);

    void focusTimeouts();

private:
    void saveTimeouts();
    void saveBrowser();

    Studio &m_studio;
    QLineEdit *m_replyTime;
    QLineEdit *m_startTime;
    QLineEdit *m_browser;
    Notice *m_notice;
};

} // namespace es
