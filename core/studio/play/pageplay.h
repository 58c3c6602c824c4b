#pragma once

#include "playmodel.h"

#include "core/shapes/pageactions.h"
#include "core/shapes/wheelgesture.h"

namespace es {

/// An element as a person saw it, which may be some turns ago by the time that an action on it is sent.
struct SeenElement
{
    std::shared_ptr<const WebPage> page;
    int index = -1;

    const PageElement &element() const { return page->elements[index]; }
};

/// Makes actions of what a person does to a web page. They wait here rather than in the session, because a
/// bid is known only once the action before it has been answered.
class PagePlay : public QObject
{
    Q_OBJECT

public:
    explicit PagePlay(PlayModel &session);

    bool canAct() const;

    void click(const SeenElement &target);
    /// Text that is as it was makes no action, unless Enter is to follow it.
    void fill(const SeenElement &field, const QString &text, bool pressesEnter);
    void select(const SeenElement &list, const QString &option);
    void goTo(const QString &url);
    void scroll(bool isDown);
    /// As in WheelGesture.
    void turnWheel(int delta, quint64 milliseconds, WheelGesture::Phase phase);
    /// Keys gather into one action until Enter, a pause or any other gesture.
    void type(const QString &keys);

signals:
    /// What was waiting after `step` will not be sent.
    void dropped(const QString &reason, qint64 step);

private:
    struct Gesture
    {
        /// Its `bid` is that of the page that was seen.
        Json action;
        SeenElement target = {};
    };

    void add(Gesture gesture);
    void finishTyping();
    void sendNext();

    PlayModel &m_session;
    /// The one that the gestures were made in.
    SharedEpisode m_episode;
    std::deque<Gesture> m_waiting;
    QString m_typed;
    QTimer m_typingPause{this};
    WheelGesture m_wheel;
};

} // namespace es
