#pragma once

#include "core/studio/target/opener.h"

#include "checklist.h"

#include "core/studio/check/checkmodel.h"
#include "widgets/controls/commands.h"
#include "widgets/controls/notice.h"

namespace es {

class AnswerPairView;
class ProbeTable;

/// One row of a report in full, with what can be done about it. Below that is what the whole check covered.
class FindingView : public QWidget
{
    Q_OBJECT

public:
    FindingView(Opener &opener, CheckModel &check, Commands &commands, QWidget *mode);

    void display(const std::optional<CheckRow> &row);
    /// Opens the finding's source line, or else its episode.
    void activate();

signals:
    void placeChosen(const QString &path, int line);
    void comparisonWanted(const es::SharedEpisode &left, const es::SharedEpisode &right);
    void debuggingWanted(const es::SharedEpisode &episode, bool hasRaised);
    void announced(const QString &message);

private:
    ProblemList::Entry place() const;
    void showInPlay();
    void saveAsTest();
    void accept();
    void previewFix();
    void applyFix();
    void showEvidence(const QString &heading, const QString &text);
    void showSource();
    void showOverview();
    void enableCommands();

    Opener &m_opener;
    CheckModel &m_check;
    std::optional<CheckRow> m_row;
    bool m_hasPreview = false;

    QAction *m_goToLine;
    QAction *m_showInPlay;
    QAction *m_debug;
    QAction *m_saveAsTest;
    QAction *m_accept;
    QAction *m_preview;
    QAction *m_apply;
    QList<std::pair<QAction *, QPushButton *>> m_buttons;
    QLabel *m_status;
    QLabel *m_title;
    QLabel *m_id;
    QLabel *m_cause;
    AnswerPairView *m_answers;
    QLabel *m_place;
    QPlainTextEdit *m_source;
    QLabel *m_fixHeading;
    QLabel *m_fix;
    Notice *m_trouble;
    QLabel *m_evidenceHeading;
    QPlainTextEdit *m_evidence;
    QLabel *m_probesHeading;
    ProbeTable *m_probes;
    QLabel *m_coverageHeading;
    QLabel *m_coverage;
    QLabel *m_waysHeading;
    QLabel *m_ways;
    TaskSlot m_previewing{this};
    TaskSlot m_applying{this};
};

} // namespace es
