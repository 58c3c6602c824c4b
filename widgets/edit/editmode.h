#pragma once

#include "core/studio/studio.h"
#include "widgets/debug/debugcommands.h"
#include "widgets/shell/projectcommands.h"

#include <QSplitter>
#include <QStackedWidget>

namespace es {

class DebugPanel;
class EditorArea;
class FileTree;
class LivePanel;
class OutputPanel;

/// The open project's files, with its live episode beside them.
class EditMode : public QStackedWidget
{
    Q_OBJECT

public:
    /// `newProject` and `openProject` are offered while there is nothing to edit.
    EditMode(Studio &studio, const ProjectCommands &project, const DebugCommands &debug, Commands &commands,
             QAction *newProject, QAction *openProject);

    /// Whether a command with this home belongs here.
    bool isHome(const QWidget *home) const { return home == m_page; }
    EditorArea *editors() const { return m_editors; }
    void open(const QString &path, int line, int column);
    void showLatestError();

signals:
    void comparisonWanted(const es::SharedEpisode &left, const es::SharedEpisode &right);
    void announced(const QString &message);

protected:
    void showEvent(QShowEvent *event) override;

private:
    void addCommands(Commands &commands);
    void followOwner(const QString &left);
    void openFirstFile();
    /// While a level is painted, the files, the output and the live panel shrink.
    void makeRoomForPainter(QSplitter *columns, QSplitter *rows);
    void showPausedFrame();
    void goToFile();
    void focusNextPart();

    Studio &m_studio;
    const QString &m_owner = m_studio.documents.owner();
    bool m_needsFirstFile = false;
    bool m_hasRoomForPainter = false;
    QWidget *m_page;
    FileTree *m_files;
    EditorArea *m_editors;
    OutputPanel *m_output;
    LivePanel *m_live;
    DebugPanel *m_debug;
};

} // namespace es
