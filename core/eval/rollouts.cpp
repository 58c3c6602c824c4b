#include "rollouts.h"

#include "fingerprint.h"

#include "core/base/disksync.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/base/userfolders.h"
#include "core/client/replyshape.h"
#include "core/policy/conversation.h"

#include <QDir>

namespace es {

namespace {

constexpr const char *otherFolderHint =
    "Choose another folder or id prefix, or start from scratch with --no-resume.";

/// A line of results.jsonl, without its id. As in OpenEnv, the reward is the last one that was given, and not
/// their sum.
Json rolloutOf(const Episode &episode, const Outcome &outcome, const RunHeader &header,
               const Functions &functions, const Json &lastNote)
{
    const PolicySettings &policy = header.settings.policy;
    const AgentView view{header.rewards.secretFields, policy.showsRewards, functions.areTools()};
    const Turn reset = episode.turnWithoutState(0);
    std::optional<double> reward = reset.reward();
    Conversation conversation(functions, view, *reset.result, policy.isModel());
    Json trace = Json::array();
    Json extra = Json::object();
    bool isText = false;
    for (int index = 1; index < episode.turnCount(); ++index) {
        const Turn turn = episode.turnWithoutState(index);
        const FunctionCall call = functions.callOf(turn.input);
        conversation.addStoredStep(turn);
        if (hasMember(turn.note, "system"))
            extra["system_prompt"] = turn.note["system"];
        isText = isText || member(turn.note, "as_text") == true;
        const Json shown = view.of(*turn.result, false)["observation"];
        const Json error = functions.areTools() ? member(shown, "error") : Json();
        const Json result{{"data", shown},
                          {"done", turn.done()},
                          {"metadata", {{"reward", turn.reward() ? Json(*turn.reward()) : Json()}}},
                          {"error", error.is_object() ? member(error, "message") : error}};
        trace.push_back({{"tool_name", call.name}, {"arguments", call.arguments}, {"result", result}});
        reward = turn.reward() ? turn.reward() : reward;
    }
    if (conversation.cutCharacters() > 0)
        extra["cut_characters"] = conversation.cutCharacters();
    Json messages = isText ? conversation.asText() : conversation.withCalls();
    const QString lastWords = textOf(member(lastNote, "words"));
    if (!lastWords.isEmpty()) {
        messages.push_back(chatMessage("assistant", lastWords));
        messages.back().update(reasoningIn(lastNote));
    }
    return {{"messages", std::move(messages)},
            {"reward", reward ? Json(*reward) : Json()},
            {"done", outcome.end != Outcome::End::CutOff},
            {"tool_trace", std::move(trace)},
            {"metrics",
             {{"turns", outcome.steps + (lastWords.isEmpty() ? 0 : 1)}, {"tool_calls", outcome.steps}}},
            {"verify_metrics", {{"return", outcome.total}, {"unusable_answers", outcome.invalid}}},
            {"artifacts", {{"reset", reset.input}}},
            {"task", member(reset.note, "task")},
            {"extra", std::move(extra)}};
}

Json rolloutMetadata(const RunHeader &header, bool keepsLosses)
{
    using Kind = PolicySettings::Kind;
    const PolicySettings &policy = header.settings.policy;
    const auto textOrNull = [](const QString &text) {
        return text.isEmpty() ? Json() : Json(text.toStdString());
    };
    const bool hasEndpoint =
        policy.kind() == Kind::Address || (policy.isModel() && !policy.baseUrl.isEmpty());
    const QString &target = header.environment.target;
    return {
        {"env", header.environment.title.toStdString()},
        {"env_base_url", textOrNull(target.contains("://") ? target : QString())},
        {"provider", policy.kind() == Kind::Anthropic ? "anthropic"
                     : hasEndpoint                    ? "openai-compatible"
                     : policy.isModel()               ? "openai"
                                        : policy.text.section(':', 0, 0).toLower().toStdString()},
        {"model", textOrNull(policy.kind() == Kind::Address ? policy.model
                             : policy.isModel()             ? policy.argument()
                                                            : "")},
        {"llm_endpoint", textOrNull(hasEndpoint ? policy.address().toString(QUrl::RemoveQuery) : QString())},
        {"llm_port", nullptr},
        {"num_episodes_requested", header.settings.episodes},
        {"temperature", policy.temperature},
        {"keep_losses", keepsLosses}};
}

} // namespace

QString RolloutWriter::Tally::summary() const
{
    return compose("Collected %1, skipped %2, dropped %3, failed %4%5.", collected, skipped, dropped, failed,
                   unscored > 0 ? compose(", unscored %1", unscored) : QString());
}

Result<std::shared_ptr<RolloutWriter>> RolloutWriter::open(const Options &options)
{
    std::shared_ptr<RolloutWriter> writer(new RolloutWriter(options));
    writer->m_lock.setStaleLockTime(0);
    if (!QDir().mkpath(options.folder) || !writer->m_lock.tryLock(0)) {
        if (writer->m_lock.error() == QLockFile::LockFailedError)
            return fail(ErrorCode::Unavailable, "Another program is writing to this folder.",
                        "Wait for it to end, or choose another folder.", options.folder);
        return fail(ErrorCode::Io, "The rollouts cannot be written there.",
                    "Name a folder that you may write to, on a disk that has room.", options.folder);
    }
    ES_RETURN_IF_FAILED(writer->readMetadata());
    if (options.resumes && writer->m_results.exists())
        ES_RETURN_IF_FAILED(writer->readIds());
    return writer;
}

Result<> RolloutWriter::readMetadata()
{
    const QString path = m_options.folder + "/metadata.json";
    if (QFileInfo(path).size() == 0)
        return {};
    m_metadata = parseJson(readText(path).value_or(QString())).value_or(nullptr);
    if (hasMember(m_metadata, "env") && hasMember(m_metadata, "provider"))
        return {};
    return fail(ErrorCode::Usage,
                "This file does not describe rollouts, and their metadata would replace it.",
                "Move it away, or choose another folder.", path);
}

// Also leaves the file so that a line can be added: in UTF-8, and without the half line of a program that was
// killed.
Result<> RolloutWriter::readIds()
{
    const QString path = m_results.fileName();
    Journal lines;
    ES_RETURN_IF_FAILED(lines.open(path));
    qint64 damaged = 0;
    bool isTorn = false;
    qint64 wholeBytes = 0;
    lines.forEachLine([&](std::string_view line, Journal::Span span, qint64 number) {
        const Json rollout = parseReply(line).value_or(nullptr);
        if (const Json &id = member(rollout, "episode_id"); id.is_string()) {
            const Json &seed = valueAt(rollout, "/artifacts/reset/seed");
            if (const qint64 episode = textOf(id).section('-', -1).toLongLong();
                seed.is_number_unsigned() && idOf(episode) == textOf(id))
                m_earlierSeed = seed.get<std::uint64_t>() - episode;
            if (idOf(textOf(id).section('-', -1).toLongLong()) == textOf(id))
                m_earlierReset = valueAt(rollout, "/artifacts/reset");
            m_ids.insert(textOf(id));
            wholeBytes += span.size + 1;
            return true;
        }
        damaged = number;
        isTorn = span.offset + span.size >= lines.size() && line.starts_with("{\"episode_id\"");
        return false;
    });
    if (damaged > 0 && !isTorn)
        return fail(
            ErrorCode::InvalidInput,
            "This line is not a rollout, so it is not known which episodes the file has.",
            "Fix the line, or start from scratch with --no-resume, which keeps the file under another name.",
            compose("%1:%2", path, damaged));
    if (m_earlierReset && QFileInfo::exists(headerPath())) {
        ES_ASSIGN_OR_RETURN(m_earlier, RunHeader::readFrom(headerPath()));
    }
    if (wholeBytes == QFileInfo(path).size() && !isTorn)
        return {};
    return lines.writeCopy(path, damaged);
}

QString RolloutWriter::headerPath() const
{
    return compose("%1/.envstudio-run-%2.json", m_options.folder, shortHash(m_options.idPrefix.toUtf8()));
}

QString RolloutWriter::idOf(qint64 episode) const
{
    return m_options.idPrefix + '-' + toQString(episode).rightJustified(6, '0');
}

QSet<qint64> RolloutWriter::skipWritten(qint64 count)
{
    QSet<qint64> written;
    for (const QString &id : std::as_const(m_ids)) {
        if (const qint64 episode = id.section('-', -1).toLongLong(); episode < count && idOf(episode) == id)
            written.insert(episode);
    }
    m_tally.skipped = written.size();
    return written;
}

Result<> RolloutWriter::checkContinues(const Json &metadata) const
{
    const QString hint = otherFolderHint;
    for (const char *key : {"env", "provider", "model"}) {
        if (m_tally.skipped > 0 && hasMember(m_metadata, key) && m_metadata[key] != metadata[key])
            return fail(ErrorCode::Mismatch,
                        compose("The rollouts there have the %1 %2, and these would have %3.", key,
                                jsonText(m_metadata[key]), jsonText(metadata[key])),
                        hint, m_options.folder);
    }
    // The next two tests are for rollouts without a header, which cannot have tasks.
    if (m_earlier && m_header.settings.isByTask())
        return requireSameAsEarlier(m_header);
    if (m_earlierSeed && *m_earlierSeed != m_header.settings.seed)
        return fail(ErrorCode::Mismatch,
                    compose("The rollouts there began with the seed %1.", *m_earlierSeed), hint,
                    m_options.folder);
    if (Json reset = m_earlierReset.value_or(nullptr); reset.is_object()) {
        reset.erase("seed");
        if (!sameJson(reset, m_header.settings.reset))
            return fail(ErrorCode::Mismatch,
                        compose("The rollouts there have the reset %1, and these would have %2.",
                                jsonText(reset), jsonText(m_header.settings.reset)),
                        hint, m_options.folder);
    }
    return requireSameAsEarlier(m_header);
}

Result<> RolloutWriter::requireSameAsEarlier(const RunHeader &header) const
{
    return (m_earlier ? requireSameExperiment(*m_earlier, header) : Result<>())
        .map_error([this](const Error &error) {
            return Error{ErrorCode::Mismatch,
                         "The rollouts there would not belong with these. " + error.message, otherFolderHint,
                         m_options.folder};
        });
}

Result<> RolloutWriter::follow(const EvalRun &run)
{
    m_expectsRewards = run.expectsRewards();
    const RunHeader &header = run.header();
    if (std::exchange(m_hasSavedHeader, true) && header.inputs == m_header.inputs
        && header.settings.policy.model == m_header.settings.policy.model)
        return {};
    m_header = header;
    return requireSameAsEarlier(header).and_then([this] { return m_header.writeTo(headerPath()); });
}

Result<> RolloutWriter::begin(const EvalRun &run, const BuiltIns &builtIns, const Json &more)
{
    m_header = run.header();
    m_episodes.emplace(run, builtIns);
    m_functions.emplace(m_header.environment.description, m_header.tools);
    Json metadata = rolloutMetadata(m_header, !m_options.leastReward || *m_options.leastReward < 0);
    metadata.update(more);
    ES_RETURN_IF_FAILED(checkContinues(metadata));
    if (!m_options.resumes && m_results.exists()) {
        const QString stamp = QDateTime::currentDateTimeUtc().toString("yyyyMMdd'T'HHmmss'Z'");
        m_backupPath = compose("%1/results.%2.bak.jsonl", m_options.folder, stamp);
        for (int number = 1; QFileInfo::exists(m_backupPath); ++number)
            m_backupPath = compose("%1/results.%2.%3.bak.jsonl", m_options.folder, stamp, number);
        if (!QFile::rename(m_results.fileName(), m_backupPath))
            return fail(ErrorCode::Io, "The earlier rollouts cannot be moved aside.", {},
                        m_results.fileName());
    }
    if (!m_results.open(QIODevice::Append | QIODevice::Unbuffered))
        return fail(ErrorCode::Io, compose("The rollouts cannot be written: %1.", m_results.errorString()),
                    {}, m_results.fileName());
    // Keys that the user has added stay.
    m_metadata.update(metadata);
    return writeFile(m_options.folder + "/metadata.json", jsonText(m_metadata, 2).toUtf8() + '\n');
}

Result<QString> RolloutWriter::add(const Outcome &outcome)
{
    const auto countAsFailed = [&](const QString &reason) {
        ++m_tally.failed;
        return compose("%1 failed: %2", idOf(outcome.episode), reason);
    };
    if (!outcome.isFinished())
        return countAsFailed(outcome.error);
    if (outcome.isUnscored) {
        ++m_tally.unscored;
        return compose("%1 is unscored: its reward is null or NaN.", idOf(outcome.episode));
    }
    const Result<SharedEpisode> episode = m_episodes->read(outcome, RunEpisodes::States::Skipped);
    if (!episode)
        return countAsFailed(episode.error().summary());
    Json rollout{{"episode_id", idOf(outcome.episode).toStdString()}};
    rollout.update(rolloutOf(**episode, outcome, m_header, *m_functions,
                             outcome.end == Outcome::End::Stopped ? m_episodes->lastNote(outcome) : Json()));
    if (!numberOf(rollout["reward"]))
        return countAsFailed(
            outcome.end == Outcome::End::CutOff    ? "It ran out of turns before any step gave a reward."
            : outcome.end == Outcome::End::Stopped ? "The policy gave up before any step gave a reward."
                                                   : "The environment gave no reward.");
    if (outcome.gap != Outcome::Gap::None) {
        m_undecided.push_back(std::move(rollout));
        return QString();
    }
    ES_RETURN_IF_FAILED(write(rollout));
    return std::isnan(outcome.outOfRange)
               ? QString()
               : compose("warning: %1 has a reward of %2, outside the declared range.", idOf(outcome.episode),
                         outcome.outOfRange);
}

Result<> RolloutWriter::write(const Json &rollout)
{
    const double reward = numberOf(rollout["reward"]).value_or(0);
    m_tally.rewards += reward;
    if (m_options.leastReward && reward < *m_options.leastReward) {
        ++m_tally.dropped;
        m_tally.droppedUnfinished += rollout["done"] == true ? 0 : 1;
        return {};
    }
    return appendTo(m_results, dumpJson(rollout) + '\n').map([this] {
        syncSoon(m_results.fileName());
        ++m_tally.collected;
    });
}

Result<> RolloutWriter::finish()
{
    for (const Json &rollout : std::exchange(m_undecided, {})) {
        m_tally.unscored += m_expectsRewards ? 1 : 0;
        ES_RETURN_IF_FAILED(m_expectsRewards ? Result<>() : write(rollout));
    }
    syncSoon(m_options.folder);
    return awaitSync(m_options.folder);
}

} // namespace es
