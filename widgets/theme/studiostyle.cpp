#include "studiostyle.h"

#include "icons.h"

#include <QPainter>
#include <QStyleOption>

namespace es::theme {

void StudioStyle::drawPrimitive(PrimitiveElement element, const QStyleOption *option, QPainter *painter,
                                const QWidget *widget) const
{
    if (element != PE_IndicatorCheckBox)
        return QProxyStyle::drawPrimitive(element, option, painter, widget);
    const Colors &c = colors();
    const bool isTicked = option->state.testFlag(State_On);
    const bool isEnabled = option->state.testFlag(State_Enabled);
    const QColor outline = !isEnabled                               ? c.disabled
                           : option->state.testFlag(State_HasFocus) ? c.text
                           : isTicked                               ? c.accent
                                                                    : c.quiet;
    const QRectF box = QRectF(option->rect).adjusted(0.5, 0.5, -0.5, -0.5);
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(outline);
    painter->setBrush(isTicked && isEnabled ? c.primary : c.field);
    painter->drawRoundedRect(box, 3, 3);
    if (isTicked) {
        const auto at = [&box](double x, double y) {
            return box.topLeft() + QPointF(x * box.width(), y * box.height());
        };
        painter->setPen(
            QPen(isEnabled ? c.onPrimary : c.disabled, 1.6, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        painter->drawPolyline(QPolygonF(QList<QPointF>{at(0.25, 0.52), at(0.43, 0.7), at(0.75, 0.32)}));
    }
    painter->restore();
}

QIcon StudioStyle::standardIcon(StandardPixmap wanted, const QStyleOption *option,
                                const QWidget *widget) const
{
    static const QHash<StandardPixmap, QString> names{
        {SP_ArrowBack, "arrow-left"},        {SP_ArrowForward, "arrow-right"},
        {SP_FileDialogToParent, "arrow-up"}, {SP_FileDialogNewFolder, "folder-plus"},
        {SP_FileDialogListView, "list"},     {SP_FileDialogDetailedView, "list-columns"},
        {SP_ComputerIcon, "pc-display"},     {SP_DriveHDIcon, "hdd"},
        {SP_DirHomeIcon, "house-door"},      {SP_DirIcon, "folder"},
        {SP_DirLinkIcon, "folder-symlink"},  {SP_FileIcon, "file-earmark"},
        {SP_FileLinkIcon, "file-earmark"},
    };
    return names.contains(wanted) ? icon(names[wanted]) : QProxyStyle::standardIcon(wanted, option, widget);
}

int StudioStyle::styleHint(StyleHint hint, const QStyleOption *option, const QWidget *widget,
                           QStyleHintReturn *more) const
{
    return hint == SH_DialogButtonBox_ButtonsHaveIcons ? 0
                                                       : QProxyStyle::styleHint(hint, option, widget, more);
}

} // namespace es::theme
