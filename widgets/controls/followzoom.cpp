#include "followzoom.h"

#include <QEvent>

namespace es::ui {
namespace {

class FontWatcher : public QObject
{
public:
    FontWatcher(QWidget *widget, std::function<void()> changed)
        : QObject(widget), m_changed(std::move(changed))
    {
    }

protected:
    bool eventFilter(QObject * /*widget*/, QEvent *event) override
    {
        if (event->type() == QEvent::FontChange)
            m_changed();
        return false;
    }

private:
    const std::function<void()> m_changed;
};

} // namespace

void followZoom(QWidget *widget, std::function<void()> fit)
{
    fit();
    widget->installEventFilter(new FontWatcher(widget, std::move(fit)));
}

} // namespace es::ui
