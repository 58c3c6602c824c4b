#pragma once

#include "core/base/delay.h"
#include "core/studio/ship/shipmodel.h"
#include "core/studio/target/opentarget.h"
#include "widgets/controls/notice.h"
#include "widgets/controls/variabletable.h"

#include <QCheckBox>

namespace es {

/// The choices that are remembered for a project.
class DestinationPanel : public QWidget
{
    Q_OBJECT

public:
    explicit DestinationPanel(ShipModel &shipping);

    /// Shows the choices of the project that is open.
    void load();
    void focusRegistry();
    /// Stores the typed variables and secrets. If a row is invalid, shows the error and returns false.
    bool commit();
    /// Calls commit() if there is typing that has not been stored yet.
    void commitTyping();

signals:
    void submitted();

protected:
    void showEvent(QShowEvent *event) override;

private:
    using Applies = std::function<bool(const ShipChoices &)>;

    void addSpaceRows();
    void addOptionRows();
    /// The row shows while `applies`.
    void addRow(const QString &caption, const std::initializer_list<QWidget *> &editors, Applies applies);
    QLineEdit *createField(const QString &name, const QString &placeholder, const QString &toolTip,
                           QString ShipChoices::*choice);
    void addSwitch(const QString &text, const QString &toolTip, bool ShipChoices::*choice,
                   const Applies &applies);
    void edit(const std::function<void(ShipChoices &)> &change);
    void offerOwners(QMenu &menu);
    void loadSecrets();
    void showRows();

    OpenTarget &m_openTarget;
    ShipModel &m_shipping;
    QVBoxLayout *m_column;
    QTabBar *m_tabs;
    QLineEdit *m_space = nullptr;
    QLineEdit *m_registry = nullptr;
    QComboBox *m_visibility;
    QComboBox *m_hardware;
    VariableTable *m_variables;
    VariableTable *m_secrets;
    Notice *m_notice;
    QPushButton *m_unfold;
    Delay m_typing{this, &DestinationPanel::commit, std::chrono::seconds(1)};
    std::vector<std::pair<QWidget *, Applies>> m_rows;
    std::vector<std::function<void(const ShipChoices &)>> m_loaders;
    bool m_isUnfolded = false;
    bool m_isLoading = false;
    bool m_hasSecrets = false;
};

} // namespace es
