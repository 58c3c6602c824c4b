#pragma once

#include "core/studio/studio.h"
#include "widgets/controls/commands.h"

namespace es {

/// What can be done with the open project from any mode.
class ProjectCommands : public QObject
{
    Q_OBJECT

public:
    ProjectCommands(Studio &studio, Commands &commands, QWidget *window);

    QAction *reload() const { return m_reload; }
    QAction *trust() const { return m_trust; }
    QAction *passSecret() const { return m_passSecret; }
    QAction *withholdSecret() const { return m_withholdSecret; }
    QAction *cancelStart() const { return m_cancel; }
    QAction *showProblem() const { return m_showProblem; }
    QAction *convertToUtf8() const { return m_convert; }
    QAction *runImage() const { return m_runImage; }
    QAction *runSettings() const { return m_settings; }
    QAction *saveAsTest() const { return m_saveAsTest; }
    QAction *useAsSolution() const { return m_useAsSolution; }
    QAction *toggleReplay() const { return m_replay; }

signals:
    void problemWanted();
    void imageWanted();
    void announced(const QString &message);

private:
    void askForTestName();
    void askAboutSolution();
    void answerSecret(bool passes);
    void openElsewhere();
    void refresh();

    Studio &m_studio;
    TestEpisodes &m_tests = m_studio.tests;
    OpenTarget &m_openTarget = m_tests.openTarget();
    QWidget *m_window;
    QAction *m_reload;
    QAction *m_trust;
    QAction *m_distrust;
    QAction *m_passSecret;
    QAction *m_withholdSecret;
    QAction *m_cancel;
    QAction *m_showProblem;
    QAction *m_convert;
    QAction *m_runImage;
    QAction *m_settings;
    QAction *m_fromScratch;
    QAction *m_saveAsTest;
    QAction *m_useAsSolution;
    QAction *m_runTests;
    QAction *m_replay;
    QAction *m_elsewhere;
};

} // namespace es
