#pragma once

#include "core/studio/ship/shipmodel.h"
#include "core/studio/target/opentarget.h"
#include "widgets/controls/notice.h"

#include <QTreeWidget>

namespace es {

/// The files that will be sent, and those left out with the reason. Each rule can be overridden here for one
/// file.
class PlanView : public QWidget
{
    Q_OBJECT

public:
    explicit PlanView(ShipModel &shipping);

private:
    enum class Override { Include, IncludeSecret, AllowToken, Undo };

    void showPlan();
    void listFiles(const ShipPlan &plan, const SpacePlan *space);
    void listLeftOut(const ShipPlan &plan);
    void fitLists();
    void showOverride();
    void askToOverride();
    void applyOverride(Override kind, const QString &path);

    OpenTarget &m_openTarget;
    ShipModel &m_shipping;
    QLabel *m_heading;
    QLabel *m_summary;
    Notice *m_problem;
    Notice *m_warnings;
    QTreeWidget *m_files;
    QLabel *m_leftOutHeading;
    QTreeWidget *m_leftOut;
    QPushButton *m_override;
};

} // namespace es
