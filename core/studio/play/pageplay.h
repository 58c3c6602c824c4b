#pragma once

#include "playmodel.h"

#include "core/base/delay.h"
#include "core/shapes/pageactions.h"
#include "core/shapes/wheelgesture.h"

namespace es {

/// A page element as the user saw it. The page may be several turns old when the action is sent.
struct SeenElement
{
    std::shared_ptr<const WebPage> page;
    int index = -1;

    const PageElement &element() const { return page->elements[index]; }
};

/// Turns the user's gestures on a web page into actions. They queue here rather than in PlayModel, because an
/// element's bid is known only after the previous action has been answered.
class PagePlay : public QObject
{
    Q_OBJECT

public:
    explicit PagePlay(PlayModel &play);

    bool canAct() const;

    void click(const SeenElement &target);
    /// Unchanged text makes no action, unless `pressesEnter` is set.
    void fill(const SeenElement &field, const QString &text, bool pressesEnter);
    void select(const SeenElement &list, const QString &option);
    void goTo(const QString &url);
    void scroll(bool isDown);
    /// The arguments are as in WheelGesture.
    void turnWheel(int delta, quint64 milliseconds, WheelGesture::Phase phase);
    /// Keys gather into one action until Enter, a pause or any other gesture.
    void type(const QString &keys);

signals:
    /// The gestures that were queued after `step` will not be sent.
    void dropped(const QString &reason, qint64 step);

private:
    struct Gesture
    {
        /// The action's `bid` refers to the page that the user saw.
        Json action;
        SeenElement target = {};
    };

    void add(Gesture gesture);
    void finishTyping();
    void sendNext();

    PlayModel &m_play;
    /// The episode in which the gestures were made.
    SharedEpisode m_episode;
    std::deque<Gesture> m_waiting;
    QString m_typed;
    Delay m_typingPause{this, &PagePlay::finishTyping, std::chrono::milliseconds(600)};
    WheelGesture m_wheel;
};

} // namespace es
