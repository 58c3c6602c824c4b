#include "episode.h"

#include "library.h"
#include "secrets.h"
#include "statepatch.h"

#include "core/base/disksync.h"
#include "core/base/jsonwriter.h"
#include "core/base/text.h"

#include <cmath>

namespace es {
namespace {

std::string lineWith(std::string_view name, const Json &value)
{
    return "{\"" + std::string(name) + "\":" + dumpJson(value) + '}';
}

std::string turnLine(const Turn &turn, const Json &raw, double total)
{
    JsonWriter out;
    const auto write = [&](std::string_view name, const Json &value) { out.key(name).raw(dumpJson(value)); };
    out.beginMap();
    write("step", turn.step);
    write("ms", std::round(turn.milliseconds * 1000) / 1000);
    if (!std::isnan(total))
        write("return", total);
    write(turn.step == 0 ? "reset" : "action", turn.input);
    if (!turn.query.empty())
        write("query", turn.query);
    if (!turn.note.is_null())
        write("note", turn.note);
    write("result", *turn.result);
    if (!turn.rubric.is_null())
        write("rubric", turn.rubric);
    if (!turn.drawing->is_null())
        write("drawing", *turn.drawing);
    if (!raw.is_null())
        write("raw", raw);
    out.endMap();
    return out.take();
}

} // namespace

Result<> Episode::saveAs(const QString &path)
{
    return m_journal.saveAs(path).map([&] {
        setPath(path);
        m_isUnsynced = true;
        if (isDone())
            sync();
    });
}

void Episode::saveWithNextTurn(const QString &path)
{
    const std::scoped_lock lock(m_mutex);
    m_pathToSave = path;
}

QString Episode::path() const
{
    const std::scoped_lock lock(m_mutex);
    return m_path;
}

QString Episode::caption() const
{
    if (!m_label.isEmpty())
        return m_label;
    return path().isEmpty() ? m_header.title + ", not saved" : EpisodeLibrary::nameOf(path());
}

void Episode::setPath(const QString &path)
{
    const std::scoped_lock lock(m_mutex);
    m_path = path;
}

void Episode::append(const Turn &turn, const Json &raw, double total)
{
    std::unique_lock lock(m_mutex);
    const QString path = std::exchange(m_pathToSave, {});
    lock.unlock();
    if (!path.isEmpty())
        std::ignore = saveAs(path); // savingProblem() reports a failure.
    indexInput(dumpJson(turn.input) + (turn.query.empty() ? "" : dumpJson(turn.query)));
    indexTurn({turn.step, turn.milliseconds, turn.reward().value_or(noNumber), total, turn.done()},
              m_journal.append(turnLine(turn, raw, total)));
    m_isUnsynced = true;
    if (turn.done())
        sync();
}

Episode::~Episode()
{
    sync();
}

void Episode::sync()
{
    if (const QString saved = path(); !saved.isEmpty() && m_isUnsynced.exchange(false))
        syncSoon(saved);
}

void Episode::appendState(const SharedJson &state)
{
    if (state->is_null())
        return;
    // A whole state follows once the patches add up to its size. So reading any state costs at most two whole
    // ones, and the file holds at most twice the changes.
    const Entry before = turnCount() > 1 ? entry(turnCount() - 2) : Entry();
    std::string patch;
    if (before.keyframe >= 0 && m_lastState)
        patch = lineWith("state_patch", statePatch(*m_lastState, *state));
    const bool isPatch =
        !patch.empty() && before.stateBytes + std::ssize(patch) < 2 * entry(before.keyframe).state.size;
    indexState(m_journal.append(isPatch ? std::move(patch) : lineWith("state", *state)), isPatch);
    m_lastState = state;
    m_isUnsynced = true;
    if (isDone())
        sync();
}

void Episode::indexTurn(TurnFacts facts, Journal::Span span)
{
    const std::scoped_lock lock(m_mutex);
    m_hasGaps = m_hasGaps || facts.step != std::ssize(m_entries);
    if (std::isnan(facts.total)) {
        facts.total = (m_entries.empty() ? 0.0 : m_entries.back().facts.total)
                      + (facts.step == 0 || std::isnan(facts.reward) ? 0.0 : facts.reward);
    }
    m_entries.push_back({facts, span});
}

void Episode::indexInput(const std::string &text)
{
    constexpr std::size_t searchable = 4096;
    const std::scoped_lock lock(m_mutex);
    m_inputsText.append(text, 0, searchable - m_inputsText.size());
    for (const QString &name : Secrets::namesIn(text)) {
        if (!m_secretNames.contains(name))
            m_secretNames.append(name);
    }
}

void Episode::indexState(Journal::Span span, bool isPatch)
{
    const std::scoped_lock lock(m_mutex);
    const int index = static_cast<int>(m_entries.size()) - 1;
    if (index < 0 || (isPatch && (index == 0 || m_entries[index - 1].keyframe < 0)))
        return;
    Entry &last = m_entries.back();
    last.state = span;
    last.keyframe = isPatch ? m_entries[index - 1].keyframe : index;
    last.stateBytes = span.size + (isPatch ? m_entries[index - 1].stateBytes : 0);
}

Episode::Entry Episode::entry(int index) const
{
    const std::scoped_lock lock(m_mutex);
    return m_entries.at(index);
}

int Episode::turnCount() const
{
    const std::scoped_lock lock(m_mutex);
    return static_cast<int>(m_entries.size());
}

bool Episode::isWhole() const
{
    const std::scoped_lock lock(m_mutex);
    return !m_hasGaps && !m_entries.empty();
}

TurnFacts Episode::facts(int index) const
{
    return entry(index).facts;
}

Turn Episode::turn(int index) const
{
    Turn read = turnWithoutState(index);
    read.state = share(stateOf(index));
    return read;
}

Turn Episode::turnWithoutState(int index) const
{
    const Entry found = entry(index);
    Result<Json> line = parseJson(m_journal.read(found.turn), lineNesting);
    if (!line || !hasMember(*line, "result"))
        return {};
    Turn read{found.facts.step, member(*line, found.facts.step == 0 ? "reset" : "action")};
    if (member(*line, "query").is_object())
        read.query = member(*line, "query");
    read.milliseconds = found.facts.milliseconds;
    read.note = member(*line, "note");
    read.rubric = member(*line, "rubric");
    if (hasMember(*line, "drawing"))
        read.drawing = share(std::move((*line)["drawing"]));
    read.result = share(std::move((*line)["result"]));
    return read;
}

Json Episode::stateOf(int index) const
{
    const int keyframe = entry(index).keyframe;
    Json state;
    try {
        for (int at = keyframe; keyframe >= 0 && at <= index; ++at) {
            Json line = parseJson(m_journal.read(entry(at).state), lineNesting).value_or(nullptr);
            if (at == keyframe)
                state = std::move(line.at("state"));
            else
                state.patch_inplace(line.at("state_patch"));
        }
    } catch (const Json::exception &) {
        // Somebody has edited a state that later patches rest on.
        return nullptr;
    }
    return state;
}

qint64 Episode::bytesOf(int index) const
{
    const Entry found = entry(index);
    return found.turn.size + found.stateBytes;
}

qint64 Episode::bytesWithoutState(int index) const
{
    return entry(index).turn.size;
}

std::vector<double> Episode::numbers(const FieldPath &path, int from, int to, double before) const
{
    const bool isOfState = isAtOrBelow(path, "/state");
    const std::string pointer = isOfState ? path.substr(std::string_view("/state").size()) : path;
    LineScanner scanner;
    std::string block;
    qint64 blockOffset = 0;
    std::vector<double> found;
    for (int index = from; index < to; ++index) {
        const Entry at = entry(index);
        const Journal::Span span = isOfState ? at.state : at.turn;
        // Many lines at a time, since a read costs more than scanning a short one.
        if (span.size > 0 && span.offset + span.size > blockOffset + std::ssize(block)) {
            blockOffset = span.offset;
            block = m_journal.read(
                {span.offset, std::max(span.size, index + 1 < to ? 64 * limits::kibibyte : 0)});
        }
        if (span.size == 0
            || scanner.scan(std::string_view(block).substr(span.offset - blockOffset, span.size))
                   == LineScanner::Kind::Invalid)
            before = noNumber;
        else
            before = isOfState ? scanner.numberInState(pointer, before) : scanner.numberInResult(pointer);
        found.push_back(before);
    }
    return found;
}

QStringList Episode::secretNames() const
{
    const std::scoped_lock lock(m_mutex);
    return m_secretNames;
}

QString Episode::inputsText() const
{
    const std::scoped_lock lock(m_mutex);
    return toQString(m_inputsText);
}

} // namespace es
