#pragma once

#include "connectpanel.h"

#include "core/studio/studio.h"
#include "widgets/controls/commands.h"
#include "widgets/controls/notice.h"

#include <QTreeWidget>

namespace es {

/// Where a target is chosen: a built-in, a new or existing project, a server, a Space, or a recent one.
/// Whoever asked to open it, the wait and any failure show here.
class HomeMode : public QWidget
{
    Q_OBJECT

public:
    HomeMode(Studio &studio, Commands &commands, QWidget *window, QAction *showEpisodes);

    QAction *newProjectAction() const { return m_new; }
    QAction *openProjectAction() const { return m_open; }

signals:
    /// Home has something for the user to see or fill in.
    void attentionNeeded();

protected:
    void showEvent(QShowEvent *event) override;

private:
    QWidget *createStartPanel(QAction *showEpisodes);
    QWidget *createGallery(Commands &commands, QWidget *window);
    void askForGitUrl();
    QWidget *createStarters(QWidget *window);
    QWidget *createSpacePanel(Commands &commands, QWidget *window);
    QWidget *createRecentPanel(QWidget *below);
    QWidget *createDoctorPanel(Commands &commands, QWidget *window);
    void listRecent();
    void askWhichProject(const QString &folder, const QStringList &projects);
    void showPending();

    Studio &m_studio;
    QAction *m_new;
    QAction *m_open;
    QAction *m_clone;
    QAction *m_openEpisode;
    ConnectPanel *m_connect;
    Notice *m_notice;
    Notice *m_pending;
    QTreeWidget *m_recent;
    QLabel *m_noRecent;
    QWidget *m_firstCard = nullptr;
};

} // namespace es
