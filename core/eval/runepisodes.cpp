#include "runepisodes.h"

#include "core/client/inprocessclient.h"
#include "core/project/levelfile.h"

#include <QFileInfo>

namespace es {

RunEpisodes::RunEpisodes(const EvalRun &run, BuiltIns builtIns)
    : m_folder(run.folder()), m_header(run.header()), m_builtIns(std::move(builtIns))
{
}

Result<SharedEpisode> RunEpisodes::read(const Outcome &outcome, States states)
{
    ES_ASSIGN_OR_RETURN(const Json line, lineOf(outcome));
    if (hasMember(line, "order"))
        return replay(outcome, line, states);
    const QString path = EvalRun::episodePath(m_folder, outcome.episode);
    if (outcome.end == Outcome::End::Error && !QFileInfo::exists(path))
        return fail(ErrorCode::NotFound, "The episode failed before it had a first observation.",
                    outcome.error);
    return Episode::open(path);
}

Json RunEpisodes::lastNote(const Outcome &outcome)
{
    return member(lineOf(outcome).value_or(nullptr), "last_note");
}

Result<Json> RunEpisodes::lineOf(const Outcome &outcome)
{
    const QString path = EvalRun::outcomesPath(m_folder);
    if (!m_lines || outcome.line.offset + outcome.line.size > m_lines->size()) {
        m_lines = std::make_unique<Journal>();
        ES_RETURN_IF_FAILED(m_lines->open(path));
    }
    Result<Json> line = outcome.line.offset < m_lines->size()
                            ? parseJson(m_lines->read(outcome.line), lineNesting)
                            : Result<Json>();
    if (!line || member(*line, "episode") != outcome.episode)
        return fail(ErrorCode::Mismatch, "The run's files have changed since it was opened.",
                    "Open it again.", path);
    return line;
}

Result<SharedEpisode> RunEpisodes::replay(const Outcome &outcome, const Json &line, States states)
{
    if (!m_environment) {
        ES_ASSIGN_OR_RETURN(m_environment,
                            m_header.level.isEmpty()
                                ? loadNative({Target::Kind::BuiltIn, m_header.environment.target}, m_builtIns)
                                : parseLevel(m_header.level, m_folder).and_then([](grid::Level level) {
                                      return loadLevel(std::move(level));
                                  }));
    }
    const Failure differs =
        fail(ErrorCode::Mismatch, "Played again, the episode does not go as it did in the run.",
             "The run's files were edited, or the built-in has changed.", m_folder);
    if (!m_environment->shortSteps)
        return differs;

    InProcessClient client(m_environment);
    auto episode = std::make_shared<Episode>(m_header.environment);
    const auto play = [&](const Json &input) {
        Turn turn{.step = episode->turnCount(), .input = input};
        turn.note = member(member(line, "notes"), std::to_string(turn.step));
        return client.playNow(turn.request().kind, input).map([&](Json result) {
            turn.result = share(std::move(result));
            episode->append(turn);
            if (states == States::Read)
                episode->appendState(share(client.playNow(Request::Kind::State, {}).value_or(nullptr)));
        });
    };
    Json reset = m_header.settings.resetOf(outcome.episode);
    reset["seed"] = m_header.settings.seedOf(outcome.episode);
    ES_RETURN_IF_FAILED(play(reset));
    const Json &actions = member(line, "actions");
    for (const Json &place : line["order"]) {
        if (!actions.is_array() || !place.is_number_unsigned() || place >= actions.size()
            || !play(actions[place.get<std::size_t>()]))
            return differs;
    }
    const double total = episode->facts(episode->stepCount()).total;
    if (outcome.isFinished() && std::abs(total - outcome.total) > 1e-6 * std::max(1.0, std::abs(total)))
        return differs;
    return episode;
}

} // namespace es
