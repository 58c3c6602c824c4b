#include "trajectorywriter.h"

#include "evalrun.h"

#include "core/base/jsonwriter.h"
#include "core/client/inprocessclient.h"
#include "core/episode/recorder.h"

#include <QFile>

namespace es {

namespace {

class ActionWriter : public TrajectoryWriter
{
public:
    explicit ActionWriter(SharedEnvironment environment) : m_client(std::move(environment)) {}

    void open(const Callback<> &done) override { done({}); }

    void reset(qint64 /*episode*/, const Json &arguments, const Callback<> &done) override
    {
        m_actions.clear();
        m_order.clear();
        m_notes = nullptr;
        done(play(Request::Kind::Reset, arguments));
    }

    void step(const Json &action, const Json &note, const Callback<> &done) override
    {
        const Result<> played = play(Request::Kind::Step, action);
        if (played)
            m_order.push_back(placeOf(action));
        if (played && !note.is_null())
            m_notes[std::to_string(m_order.size())] = note;
        done(played);
    }

    const Json &result() const override { return m_result; }
    const Json &state() const override { return member(nullptr, {}); }

    Result<std::string> finish(bool /*keepsSession*/) override
    {
        JsonWriter out;
        out.beginMap();
        out.key("actions").raw(dumpJson(m_actions));
        out.key("order").beginList();
        for (const int place : m_order)
            out.integer(place);
        out.endList();
        if (!m_notes.is_null())
            out.key("notes").raw(dumpJson(m_notes));
        out.endMap();
        return out.take();
    }

private:
    Result<> play(Request::Kind kind, const Json &data)
    {
        return m_client.playNow(kind, data).map([this](Json result) { m_result = std::move(result); });
    }

    int placeOf(const Json &action)
    {
        // An episode with more distinct actions than this seldom repeats one.
        constexpr std::size_t mostSearched = 16;
        for (std::size_t place = 0; place < std::min(m_actions.size(), mostSearched); ++place) {
            if (m_actions[place] == action)
                return static_cast<int>(place);
        }
        m_actions.push_back(action);
        return static_cast<int>(m_actions.size()) - 1;
    }

    InProcessClient m_client;
    Json m_result;
    Json m_actions = Json::array();
    std::vector<int> m_order;
    Json m_notes;
};

class TurnWriter : public TrajectoryWriter
{
public:
    TurnWriter(Endpoint endpoint, const RunHeader &header, QString folder, std::shared_ptr<Secrets> secrets)
        : m_endpoint(std::move(endpoint)),
          m_header(header),
          m_folder(std::move(folder)),
          m_secrets(std::move(secrets))
    {
    }

    void open(const Callback<> &done) override
    {
        if (m_client)
            return done({});
        m_client =
            m_endpoint.connect(&m_header.environment.description, [done](const Result<Description> &opened) {
                done(opened.map([](auto &&) {}));
            });
        m_recorder = Recorder::create(*m_client, m_secrets, [this] {
            EpisodeHeader header = m_header.environment;
            header.started = QDateTime::currentDateTime();
            m_episode = std::make_shared<Episode>(header);
            m_episode->saveWithNextTurn(m_path);
            return m_episode;
        });
        if (!m_header.settings.readsStates)
            m_recorder->skipStates();
    }

    void reset(qint64 episode, const Json &arguments, const Callback<> &done) override
    {
        m_path = EvalRun::episodePath(m_folder, episode);
        // A run that was stopped may have left part of this episode.
        QFile::remove(m_path);
        const TaskRef *task = m_header.settings.listedTaskOf(episode);
        play({Request::Kind::Reset, arguments, m_header.settings.query},
             task ? Json{{"task", task->label()}} : Json(), done);
    }

    void step(const Json &action, const Json &note, const Callback<> &done) override
    {
        play({Request::Kind::Step, action, m_header.settings.query}, note, done);
    }

    const Json &result() const override { return *m_turn.result; }
    const Json &state() const override { return *m_turn.state; }
    std::vector<RewardPart> rewardParts() const override { return rewardPartsOf(m_turn.rubric, result()); }
    std::optional<Error> toolBug() const override { return m_turn.toolBug; }

    Result<std::string> finish(bool keepsSession) override
    {
        if (!keepsSession) {
            m_recorder.reset();
            m_client.reset();
        }
        const SharedEpisode episode = std::exchange(m_episode, nullptr);
        if (episode)
            episode->sync();
        if (const std::optional<Error> problem = episode ? episode->savingProblem() : std::nullopt)
            return Failure(*problem);
        return "{}";
    }

private:
    void play(const Request &request, const Json &note, const Callback<> &done)
    {
        m_recorder->play(
            request,
            [this, done](const Result<Turn> &turn) {
                done(turn.map([this](const Turn &played) { m_turn = played; }));
            },
            note);
    }

    const Endpoint m_endpoint;
    const RunHeader &m_header;
    const QString m_folder;
    const std::shared_ptr<Secrets> m_secrets;
    Owned<EnvClient> m_client;
    std::shared_ptr<Recorder> m_recorder;
    QString m_path;
    SharedEpisode m_episode;
    Turn m_turn;
};

} // namespace

std::unique_ptr<TrajectoryWriter> TrajectoryWriter::ofActions(SharedEnvironment environment)
{
    return std::make_unique<ActionWriter>(std::move(environment));
}

std::unique_ptr<TrajectoryWriter> TrajectoryWriter::ofTurns(Endpoint endpoint, const RunHeader &header,
                                                            QString folder, std::shared_ptr<Secrets> secrets)
{
    return std::make_unique<TurnWriter>(std::move(endpoint), header, std::move(folder), std::move(secrets));
}

} // namespace es
