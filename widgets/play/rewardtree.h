#pragma once

#include "core/episode/turn.h"

#include <QTreeWidget>

namespace es {

/// The parts of a turn's reward, with their weights and scores.
class RewardTree : public QTreeWidget
{
    Q_OBJECT

public:
    RewardTree();

    /// Returns false if the turn has no parts.
    bool showParts(const Turn &turn);

signals:
    /// `file` is relative to the project.
    void sourceWanted(const QString &file, int line);
};

} // namespace es
