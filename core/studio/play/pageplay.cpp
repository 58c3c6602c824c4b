#include "pageplay.h"

#include "core/base/text.h"

namespace es {

PagePlay::PagePlay(PlayModel &play) : m_play(play), m_episode(play.episode())
{
    connect(&play, &PlayModel::statusChanged, this, &PagePlay::sendNext);
}

bool PagePlay::canAct() const
{
    return m_play.canStep() && takesPageActions(m_play.actionSchema().root());
}

void PagePlay::click(const SeenElement &target)
{
    add({actionOn(target.element()), target});
}

void PagePlay::fill(const SeenElement &field, const QString &text, bool pressesEnter)
{
    // What was seen may already be on its way to being replaced.
    if (text != field.element().value || pressesEnter || m_play.isBusy())
        add({actionOn(field.element(), text), field});
    if (pressesEnter)
        add({keysAction("\n")});
}

void PagePlay::select(const SeenElement &list, const QString &option)
{
    add({actionOn(list.element(), option), list});
}

void PagePlay::goTo(const QString &url)
{
    if (!url.trimmed().isEmpty())
        add({gotoAction(url.trimmed())});
}

void PagePlay::scroll(bool isDown)
{
    add({scrollAction(isDown)});
}

void PagePlay::turnWheel(int delta, quint64 milliseconds, WheelGesture::Phase phase)
{
    if (m_wheel.add(delta, milliseconds, phase))
        scroll(delta < 0);
}

void PagePlay::type(const QString &keys)
{
    if (!canAct())
        return;
    m_typed += keys;
    m_typingPause.start();
    if (keys.endsWith('\n'))
        finishTyping();
}

void PagePlay::finishTyping()
{
    m_typingPause.stop();
    const QString keys = std::exchange(m_typed, {});
    // Sent in one action, the word "enter" would press the Enter key.
    if (keys.compare("enter", Qt::CaseInsensitive) == 0) {
        add({keysAction(keys.left(1))});
        add({keysAction(keys.mid(1))});
    } else if (!keys.isEmpty()) {
        add({keysAction(keys)});
    }
}

void PagePlay::add(Gesture gesture)
{
    finishTyping();
    if (!canAct())
        return;
    m_waiting.push_back(std::move(gesture));
    sendNext();
}

void PagePlay::sendNext()
{
    if (std::exchange(m_episode, m_play.episode()) != m_play.episode() || !m_play.canStep()) {
        m_waiting.clear();
        m_typed.clear();
    }
    if (m_waiting.empty() || m_play.isBusy())
        return;
    Gesture next = std::move(m_waiting.front());
    m_waiting.pop_front();
    if (next.target.page) {
        const WebPage page = WebPage::ofTree(m_play.lastTurn().observation());
        const int index = page.counterpartOf(*next.target.page, next.target.index);
        if (index < 0) {
            // The later gestures assumed that this one would succeed.
            m_waiting.clear();
            m_typed.clear();
            // At step 0 the gesture was made before a reset, so dropping it needs no message.
            if (const qint64 step = m_play.lastTurn().step; step > 0)
                emit dropped(compose("The %1 is no longer on the page.", next.target.element().caption()),
                             step);
            return;
        }
        next.action["bid"] = page.elements[index].bid.toStdString();
    }
    m_play.step(std::move(next.action));
}

} // namespace es
