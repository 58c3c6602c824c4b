#include "icons.h"

#include "core/base/files.h"

#include <QIconEngine>
#include <QPainter>
#include <QSvgRenderer>

// Q_INIT_RESOURCE cannot stand in a namespace.
static void registerIcons()
{
    Q_INIT_RESOURCE(icons);
}

namespace es::theme {
namespace {

class TintedIconEngine : public QIconEngine
{
public:
    TintedIconEngine(QString name, ColorRole role) : m_name(std::move(name)), m_role(role) {}

    QIconEngine *clone() const override { return new TintedIconEngine(m_name, m_role); }

    void paint(QPainter *painter, const QRect &bounds, QIcon::Mode mode, QIcon::State state) override
    {
        const ColorRole role = mode == QIcon::Disabled ? &Colors::disabled
                               : state == QIcon::On    ? &Colors::text
                                                       : m_role;
        paintIcon(*painter, m_name, bounds, colors().*role);
    }

    QPixmap pixmap(const QSize &size, QIcon::Mode mode, QIcon::State state) override
    {
        QPixmap drawn(size);
        drawn.fill(Qt::transparent);
        QPainter painter(&drawn);
        paint(&painter, drawn.rect(), mode, state);
        return drawn;
    }

private:
    QString m_name;
    ColorRole m_role;
};

} // namespace

QIcon icon(const QString &name, ColorRole role)
{
    return QIcon(new TintedIconEngine(name, role));
}

void paintIcon(QPainter &painter, const QString &name, const QRectF &bounds, const QColor &color)
{
    [[maybe_unused]] static const bool registered = (registerIcons(), true);
    QByteArray svg = readFile(":/icons/" + name + ".svg").value();
    QSvgRenderer(svg.replace("currentColor", color.name().toLatin1())).render(&painter, bounds);
}

} // namespace es::theme
