#include "recording.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/episode/replay.h"

#include <QDir>

namespace es {
namespace {

Result<Recording> recordingOf(const SharedEpisode &episode)
{
    if (const auto &flaw = episode->flaw(); flaw && !flaw->isTornEnd)
        return Failure(flaw->error);
    ES_RETURN_IF_FAILED(checkReplayable(*episode));
    Recording recording{episode->turnWithoutState(0).input, {}};
    for (int index = 1; index < episode->turnCount(); ++index)
        recording.actions.push_back(episode->turnWithoutState(index).input);
    return recording;
}

Result<Recording> readActionLines(const QString &text, const QString &path)
{
    Recording recording;
    if (const Json list = parseJson(text).value_or(nullptr);
        list.is_array() && std::ranges::all_of(list, &Json::is_object)) {
        recording.actions.assign(list.begin(), list.end());
        return recording;
    }
    int number = 0;
    for (const QString &line : text.split('\n')) {
        ++number;
        if (line.trimmed().isEmpty())
            continue;
        Result<Json> action = parseJson(line);
        if (!action || !action->is_object())
            return fail(
                ErrorCode::InvalidInput, action ? "This line is not a JSON object." : action.error().message,
                "A recording is an episode, or has one action a line.", compose("%1:%2", path, number));
        recording.actions.push_back(std::move(*action));
    }
    return recording;
}

} // namespace

QString Recording::pathOf(const PolicySettings &settings)
{
    const QString named = settings.argument();
    return absolutePath(named.startsWith('~') ? named : QDir(settings.folder).filePath(named));
}

Result<Recording> Recording::read(const PolicySettings &settings)
{
    const QString path = pathOf(settings);
    QFile file(path);
    const bool isEpisode =
        file.open(QIODevice::ReadOnly) && decodeLossily(file.read(256)).contains("\"envstudio\"");
    Result<Recording> recording =
        isEpisode ? Episode::open(path).and_then(recordingOf)
                  : readText(path).and_then([&](const QString &text) { return readActionLines(text, path); });
    if (recording && recording->actions.empty())
        return fail(ErrorCode::InvalidInput, "The recording has no action.", {}, path);
    return recording;
}

} // namespace es
