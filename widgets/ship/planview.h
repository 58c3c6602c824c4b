#pragma once

#include "core/ship/shipplan.h"
#include "widgets/controls/controls.h"

#include <QTreeWidget>

namespace es {

/// The files that go into the build, and those left out with the reason.
class PlanView : public QWidget
{
    Q_OBJECT

public:
    explicit PlanView(QWidget *parent = nullptr);

    void setPlan(const Result<ShipPlan> &plan);

private:
    QLabel *m_problem;
    QTreeWidget *m_files;
    QLabel *m_leftOutHeading;
    QTreeWidget *m_leftOut;
};

} // namespace es
