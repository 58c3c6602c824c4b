#pragma once

#include "core/ship/shipjob.h"

#include <QWidget>

namespace es {

/// The stages of shipping, each with a sign for its status and a note.
class StageList : public QWidget
{
    Q_OBJECT

public:
    StageList();

    void setStages(std::vector<ShipStage> stages);

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    std::vector<ShipStage> m_stages;
};

} // namespace es
