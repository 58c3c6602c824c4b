#pragma once

#include "core/studio/eval/inspectmodel.h"
#include "widgets/controls/commands.h"
#include "widgets/controls/notice.h"

namespace es {

class InspectForm;
class RowTable;
class SampleView;

/// Running Inspect on the open environment, and reading its logs.
class InspectPage : public QWidget
{
    Q_OBJECT

public:
    /// `harnessTabs` goes at the top of the choices.
    InspectPage(InspectModel &inspect, Commands &commands, QWidget *harnessTabs);

    bool isBusy() const { return m_inspect.isBusy(); }

signals:
    void startWanted();
    void announced(const QString &message);
    void editWanted(const QString &path);

protected:
    void showEvent(QShowEvent *event) override;

private:
    QWidget *createChoicePanel(QWidget *harnessTabs);
    QWidget *createResultPanel();
    QString sampleCell(int row, int column) const;
    QString logCell(int row, int column) const;
    void copyCommand();
    void showLog();
    void showSample();
    void refresh();

    InspectModel &m_inspect;
    QAction *m_start;
    QAction *m_cancel;
    QAction *m_copy;
    QAction *m_open;
    InspectForm *m_form;
    QPushButton *m_startButton = nullptr;
    QPushButton *m_cancelButton = nullptr;
    QLabel *m_subject;
    Notice *m_status;
    QGridLayout *m_metrics;
    QTabBar *m_tabs;
    RowTable *m_samples;
    RowTable *m_logs;
    QPlainTextEdit *m_output;
    SampleView *m_sample;
};

} // namespace es
