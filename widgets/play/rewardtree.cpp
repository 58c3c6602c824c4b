#include "rewardtree.h"

#include "core/base/text.h"
#include "core/shapes/captions.h"
#include "core/shapes/rewardparts.h"
#include "widgets/controls/controls.h"

#include <QHeaderView>

namespace es {

RewardTree::RewardTree()
{
    ui::styleRows(this, tr("Reward parts"));
    setColumnCount(3);
    header()->setStretchLastSection(false);
    header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    header()->setSectionResizeMode(0, QHeaderView::Stretch);
    const auto open = [this](const QTreeWidgetItem *item) {
        if (const QString place = item->data(0, Qt::UserRole).toString(); !place.isEmpty())
            emit sourceWanted(place.section(':', 0, -2), place.section(':', -1).toInt());
    };
    connect(this, &QTreeWidget::itemClicked, this, open);
    connect(this, &QTreeWidget::itemActivated, this, open);
}

bool RewardTree::showParts(const Turn &turn)
{
    constexpr int mostRowsShown = 8;
    clear();
    const std::vector<RewardPart> parts = rewardPartsOf(turn.rubric, *turn.result);
    for (std::size_t index = 0; index < parts.size(); ++index) {
        const RewardPart &part = parts[index];
        const bool hasChildren = index + 1 < parts.size() && parts[index + 1].depth > part.depth;
        const QString score = part.score                           ? rewardCaption(part.score)
                              : hasChildren && part.rule.isEmpty() ? QString()
                                                                   : tr("skipped");
        auto *item =
            new QTreeWidgetItem(this, {QString(3LL * part.depth, ' ') + part.name,
                                       part.weight ? compose("× %1", *part.weight) : QString(), score});
        item->setData(0, Qt::UserRole, part.place);
        item->setToolTip(
            0, ui::plainToolTip(
                   QStringList{part.name, part.rule, part.place}.filter(QRegularExpression(".")).join('\n')));
        item->setData(1, ui::ToneRole, static_cast<int>(ui::Tone::Quiet));
        item->setData(2, ui::ToneRole,
                      static_cast<int>(!part.score        ? ui::Tone::Quiet
                                       : *part.score <= 0 ? ui::Tone::Bad
                                                          : ui::Tone::Normal));
        item->setFont(2, theme::font(theme::Font::Code));
        item->setTextAlignment(2, Qt::AlignRight | Qt::AlignVCenter);
    }
    setFixedHeight(std::min(topLevelItemCount(), mostRowsShown) * theme::rowHeight + theme::gap);
    return !parts.empty();
}

} // namespace es
