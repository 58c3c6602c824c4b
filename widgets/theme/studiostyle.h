#pragma once

#include <QProxyStyle>

namespace es::theme {

/// Draws the tick of a check box and the icons of Qt's file dialog. A style sheet could take these only from
/// image files, which would not follow the theme.
class StudioStyle : public QProxyStyle
{
public:
    StudioStyle() : QProxyStyle("Fusion") {}

    void drawPrimitive(PrimitiveElement element, const QStyleOption *option, QPainter *painter,
                       const QWidget *widget) const override;
    QIcon standardIcon(StandardPixmap wanted, const QStyleOption *option,
                       const QWidget *widget) const override;
    int styleHint(StyleHint hint, const QStyleOption *option, const QWidget *widget,
                  QStyleHintReturn *more) const override;
};

} // namespace es::theme
