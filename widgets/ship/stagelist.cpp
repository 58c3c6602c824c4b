#include "stagelist.h"

#include "widgets/theme/icons.h"

#include <QPainter>

namespace es {
namespace {

struct StatusLook
{
    const char *icon;
    theme::ColorRole color;
    const char *word;
};

StatusLook lookOf(ShipStage::Status status)
{
    using theme::Colors;
    // By ShipStage::Status.
    constexpr std::array<StatusLook, 6> looks{
        {{"circle", &Colors::quiet, QT_TRANSLATE_NOOP("es::StageList", "waiting")},
         {"circle-fill", &Colors::warning, QT_TRANSLATE_NOOP("es::StageList", "running")},
         {"check2", &Colors::good, QT_TRANSLATE_NOOP("es::StageList", "done")},
         {"dash", &Colors::quiet, QT_TRANSLATE_NOOP("es::StageList", "skipped")},
         {"x-lg", &Colors::bad, QT_TRANSLATE_NOOP("es::StageList", "failed")},
         {"slash-circle", &Colors::quiet, QT_TRANSLATE_NOOP("es::StageList", "cancelled")}}};
    return looks[static_cast<std::size_t>(status)];
}

} // namespace

StageList::StageList()
{
    setAccessibleName(tr("Stages"));
}

void StageList::setStages(std::vector<ShipStage> stages)
{
    m_stages = std::move(stages);
    QStringList spoken;
    for (const ShipStage &stage : m_stages)
        spoken.append(
            QString("%1: %2. %3").arg(stage.title, tr(lookOf(stage.status).word), stage.note).trimmed());
    setAccessibleDescription(spoken.join('\n'));
    setFixedHeight(static_cast<int>(m_stages.size()) * theme::stageRowHeight);
    update();
}

void StageList::paintEvent(QPaintEvent * /*event*/)
{
    const theme::Colors &colors = theme::colors();
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    QRect row(0, 0, width(), theme::stageRowHeight);
    for (const ShipStage &stage : m_stages) {
        const StatusLook look = lookOf(stage.status);
        QRect free = row.adjusted(3 * theme::unit, 0, -3 * theme::unit, 0);
        if (stage.status == ShipStage::Status::Running) {
            painter.setPen(Qt::NoPen);
            painter.setBrush(colors.selection);
            painter.drawRoundedRect(row, theme::radius, theme::radius);
            painter.setBrush(colors.accent);
            painter.drawRoundedRect(
                QRectF(free.left(), row.bottom() - 5, free.width() * std::max(0.0, stage.progress), 3), 1.5,
                1.5);
        }

        const bool isDot = stage.status <= ShipStage::Status::Running;
        QRectF sign(0, 0, isDot ? 10 : 14, isDot ? 10 : 14);
        sign.moveCenter(QPointF(free.left() + theme::iconSize / 2.0, QRectF(row).center().y()));
        theme::paintIcon(painter, look.icon, sign, colors.*look.color);

        free.setLeft(free.left() + theme::iconSize + theme::gap);
        painter.setPen(stage.status == ShipStage::Status::Skipped ? colors.quiet : colors.text);
        painter.drawText(free, Qt::AlignVCenter, stage.title);
        free.setLeft(free.left() + fontMetrics().horizontalAdvance(stage.title) + theme::margin);
        const QString note = stage.note.isEmpty() && !isDot ? tr(look.word) : stage.note;
        painter.setPen(colors.quiet);
        painter.drawText(free, Qt::AlignVCenter | Qt::AlignRight,
                         fontMetrics().elidedText(note, Qt::ElideMiddle, free.width()));
        row.translate(0, theme::stageRowHeight);
    }
}

} // namespace es
