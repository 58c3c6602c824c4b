#pragma once

#include "core/studio/ship/deploymodel.h"
#include "widgets/controls/notice.h"

#include <QDialog>
#include <QFormLayout>
#include <QSpinBox>

namespace es {

class VariableTable;

/// Running an image as replicas, with Docker Compose or on Kubernetes.
class DeployDialog : public QDialog
{
    Q_OBJECT

public:
    DeployDialog(DeployModel &deployment, QWidget *parent);

    /// While a job runs, this cancels the job and leaves the dialog open.
    void reject() override;

signals:
    void playWanted(const QUrl &url, const QString &token);

private:
    enum Page { ChoicesPage, VariablesPage, LogPage };

    QWidget *createChoicesPage(const DeployRequest &suggested);
    QWidget *createVariablesPage(const DeployRequest &suggested);
    QLayout *createButtons();
    Result<DeployRequest> request(DeployRequest::Aim aim) const;
    void start(DeployRequest::Aim aim, const QString &folder = {});
    void askToTakeDown();
    void copyCommand();
    void showPlatform();
    void showJob();

    DeployModel &m_deployment;
    QTabBar *m_tabs;
    QFormLayout *m_form;
    QLineEdit *m_image;
    QLineEdit *m_name;
    QComboBox *m_platform;
    QSpinBox *m_replicas;
    QSpinBox *m_port;
    QDoubleSpinBox *m_cpus;
    QSpinBox *m_memory;
    QSpinBox *m_sessions;
    QLineEdit *m_token;
    QLineEdit *m_proxy;
    QLineEdit *m_context;
    QLineEdit *m_namespace;
    VariableTable *m_variables;
    VariableTable *m_secrets;
    QPlainTextEdit *m_log;
    Notice *m_outcome;
    QPushButton *m_play;
    QPushButton *m_close;
    /// The widgets that are disabled while a job runs.
    QList<QWidget *> m_idleOnly;
};

} // namespace es
