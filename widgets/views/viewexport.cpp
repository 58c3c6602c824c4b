#include "viewexport.h"

#include "gifwriter.h"
#include "viewdeck.h"

#include "core/base/files.h"
#include "core/base/userfolders.h"
#include "core/base/waiting.h"
#include "core/shapes/captions.h"

#include <QBuffer>
#include <QPainter>
#include <QTemporaryDir>

namespace es {
namespace {

/// A deck on a timeline of its own, so that Play stays as it is.
class OffscreenDeck
{
public:
    OffscreenDeck(const ViewExport &request, const QString &settingsPath) : m_settings(settingsPath)
    {
        m_timeline.preferences().setProjectLooks(request.episode->header().target, request.looks);
        m_timeline.show(request.episode, Timeline::Source::Saved);
        if (request.view)
            m_timeline.preferences().setOpenView(*request.view);
        m_deck.emplace(m_timeline);
        m_header.reset(m_deck->header());
        m_deck->setAttribute(Qt::WA_DontShowOnScreen);
        m_deck->resize(request.size);
        m_deck->show();
    }

    Task<QImage> pictureOf(int index)
    {
        m_timeline.setCursor(index);
        for (bool isSettled = false; !isSettled;) {
            ES_TRY(sleepFor(std::chrono::milliseconds(1)));
            const auto *view = qobject_cast<TurnView *>(m_deck->currentWidget());
            isSettled = m_timeline.shownIndex() == index && !(view && view->isConverting());
        }
        QImage picture(m_deck->size() + QSize(0, theme::rowHeight + theme::gap), QImage::Format_RGB32);
        picture.fill(theme::colors().canvas);
        QPainter painter(&picture);
        m_deck->currentWidget()->render(&painter, {0, theme::rowHeight + theme::gap}, {},
                                        QWidget::DrawChildren);
        const TurnFacts facts = m_timeline.episode()->facts(index);
        const QString action =
            index > 0 ? " · " + shortened(actionCaption(m_timeline.shown().input), 60) : QString();
        painter.setFont(theme::font(theme::Font::Body));
        painter.setPen(theme::colors().text);
        painter.drawText(QRect(0, theme::unit, picture.width(), theme::rowHeight), Qt::AlignCenter,
                         QObject::tr("Step %1%2 · return %3")
                             .arg(toQString(facts.step), action, rewardCaption(facts.total)));
        painter.end();
        co_return picture;
    }

private:
    Settings m_settings;
    Timeline m_timeline{m_settings};
    /// No layout takes it here.
    std::unique_ptr<QWidget> m_header;
    std::optional<ViewDeck> m_deck;
};

} // namespace

Task<> saveLastTurn(ViewExport request, QString path)
{
    ES_TRY_VALUE(const std::shared_ptr<QTemporaryDir> folder, makeScratchFolder("view"));
    OffscreenDeck deck(request, folder->filePath("settings.ini"));
    ES_TRY_VALUE(const QImage picture, deck.pictureOf(request.episode->turnCount() - 1));
    QBuffer file;
    picture.save(&file, "png");
    co_return writeFile(path, file.data());
}

Task<> saveAnimation(ViewExport request, QString path)
{
    constexpr qint64 mostFrames = 300;
    ES_TRY_VALUE(const std::shared_ptr<QTemporaryDir> folder, makeScratchFolder("view"));
    OffscreenDeck deck(request, folder->filePath("settings.ini"));
    const qint64 steps = request.episode->stepCount();
    const qint64 frames = std::min(steps + 1, mostFrames);
    // At the game's own speed, or else some ten seconds in all, and with a pause on the last turn.
    const double rate = request.episode->header().description.stepsPerSecond().value_or(0);
    const qint64 whole = rate >= 1 ? qRound64(1000.0 * static_cast<double>(steps + 1) / rate) : 10'000;
    const std::chrono::milliseconds frameTime(std::clamp<qint64>(whole / frames, 20, 600));
    GifWriter gif;
    for (qint64 frame = 0; frame < frames; ++frame) {
        ES_TRY_VALUE(const QImage picture,
                     deck.pictureOf(static_cast<int>(frame * steps / std::max<qint64>(1, frames - 1))));
        ES_TRY(gif.add(picture, frame + 1 < frames ? frameTime : std::chrono::seconds(2)));
    }
    co_return writeFile(path, gif.finish());
}

} // namespace es
