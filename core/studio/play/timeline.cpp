#include "timeline.h"

#include "core/shapes/transcript.h"

namespace es {

Timeline::Timeline(Settings &settings) : m_preferences(settings)
{
    // These come before the connections of any view.
    connect(this, &Timeline::turnShown, this, &Timeline::findViews);
    connect(&m_preferences, &Preferences::changed, this, &Timeline::findViews);
}

void Timeline::findViews()
{
    m_views.clear();
    if (!m_shown.exists())
        return;
    // The reset and the first step decide.
    if (const int known = std::min(m_episode->turnCount(), 2); m_hasTranscript.first != known)
        m_hasTranscript = {known, readsAsTranscript(*m_episode)};
    const EpisodeTraits traits{m_hasTranscript.second || (m_isOfTasks && m_source == Source::Live), m_hadMap};
    m_views = viewCatalogue().viewsOf(m_shown, observationSchema(), m_preferences.chosenViews(), traits);
    m_hadMap = std::ranges::count(m_views, View{viewkind::map, "/observation"}) > 0;
    const bool hasPicture = viewCatalogue().typeOf(m_views.front().kind).genre != ViewType::Genre::Data;
    if (std::exchange(m_hasPicture, hasPicture) != hasPicture)
        emit hasPictureChanged();
}

void Timeline::select(const FieldPath &path)
{
    if (std::exchange(m_selection, path) != path)
        emit selectionChanged();
}

void Timeline::pointAt(const FieldPath &path)
{
    if (std::exchange(m_pointedAt, path) != path)
        emit pointedAt(path);
}

void Timeline::setOfTasks(bool isOfTasks)
{
    if (std::exchange(m_isOfTasks, isOfTasks) != isOfTasks)
        emit turnShown();
}

void Timeline::show(SharedEpisode episode, Source source, const Turn &latest)
{
    m_hasTranscript = {};
    m_hadMap = false;
    select({});
    const Json &schemas = episode->header().description.schemas;
    if (schemas != m_episode->header().description.schemas)
        m_observationSchema = SchemaDocument::compileOrOpen(member(schemas, "observation"));
    m_reading.cancel();
    m_episode = std::move(episode);
    m_source = source;
    m_turnCount = m_episode->turnCount();
    m_cursor = m_shownIndex = -1;
    m_shown = m_previous = {};
    m_numbers = std::make_shared<std::map<FieldPath, Numbers>>();
    emit episodeReplaced();
    m_preferences.setEnvironment(m_episode->header());
    moveTo(source == Source::Saved ? std::min(0, m_turnCount - 1) : m_turnCount - 1, latest);
    if (m_shownIndex < 0)
        emit turnShown();
}

void Timeline::extend(const Turn &latest)
{
    const bool follows = m_source == Source::Live || m_cursor == m_turnCount - 1;
    if (const int count = m_episode->turnCount(); std::exchange(m_turnCount, count) == count)
        return;
    for (auto &[path, numbers] : *m_numbers) {
        if (latest.exists() && !numbers.isBeingRead && std::ssize(numbers.values) == m_turnCount - 1)
            numbers.values.push_back(numberOf(latest.field(path)).value_or(noNumber));
    }
    emit turnsAppended();
    if (follows)
        moveTo(m_turnCount - 1, latest);
}

void Timeline::setCursor(int index)
{
    if (const int clamped = std::min(std::max(index, 0), m_turnCount - 1); clamped != m_cursor)
        moveTo(clamped, {});
}

void Timeline::moveTo(int index, const Turn &known)
{
    m_cursor = index;
    emit cursorMoved();
    if (index < 0)
        return;
    const auto atHand = [&](int wanted) {
        return wanted == index && known.exists() ? known
               : wanted == m_shownIndex          ? m_shown
               : wanted == m_shownIndex - 1      ? m_previous
                                                 : Turn();
    };
    std::array<Turn, 2> turns{atHand(index), atHand(index - 1)};
    const qint64 bytes = (turns[0].exists() ? 0 : m_episode->bytesOf(index))
                         + (turns[1].exists() || index == 0 ? 0 : m_episode->bytesOf(index - 1));
    m_reading.run(
        bytes > heavyBytes,
        [episode = m_episode, index, turns = std::move(turns)]() mutable {
            for (int back = 0; back <= std::min(1, index); ++back) {
                if (!turns[back].exists())
                    turns[back] = episode->turn(index - back);
            }
            return turns;
        },
        [this, index](std::array<Turn, 2> read) { setShown(index, std::move(read[0]), std::move(read[1])); });
}

void Timeline::setShown(int index, Turn shown, Turn previous)
{
    m_shownIndex = index;
    m_shown = std::move(shown);
    m_previous = std::move(previous);
    emit turnShown();
}

const std::vector<double> &Timeline::numbers(const FieldPath &path)
{
    Numbers &numbers = (*m_numbers)[path];
    const auto from = static_cast<int>(numbers.values.size());
    if (numbers.isBeingRead || from >= m_turnCount)
        return numbers.values;
    const bool heavy = m_episode->bytes() / m_turnCount * (m_turnCount - from) > heavyBytes;
    numbers.isBeingRead = true;
    compute(
        this, heavy,
        [episode = m_episode, path, from, to = m_turnCount,
         before = from > 0 ? numbers.values.back() : noNumber] {
            return episode->numbers(path, from, to, before);
        },
        [this, &numbers, owner = m_numbers, heavy](const std::vector<double> &read) {
            numbers.isBeingRead = false;
            numbers.values.insert(numbers.values.end(), read.begin(), read.end());
            if (heavy && owner == m_numbers)
                emit numbersRead();
        });
    return numbers.values;
}

} // namespace es
