#include "policy.h"

#include "core/base/childprocess.h"
#include "core/base/delay.h"
#include "core/base/durations.h"
#include "core/base/owned.h"
#include "core/base/platform.h"
#include "core/base/text.h"

#include <deque>

namespace es {

namespace {

/// A shell command that reads one line for each action that is wanted, and writes one: see
/// docs/evaluating.md. Each policy has a process of its own, which plays one episode after another.
class ProgramPolicy : public Policy
{
public:
    ProgramPolicy(PolicySettings settings, std::shared_ptr<const EnvSpec> envSpec)
        : m_settings(std::move(settings)), m_envSpec(std::move(envSpec))
    {
    }

    void begin(const Rollout &rollout, const Json &result) override
    {
        m_rollout = rollout;
        m_step = 0;
        m_unsent.clear();
        Json line = lineFor(result);
        if (m_envSpec->description.usesTools())
            line["tools"] = m_envSpec->tools;
        else
            line["action_schema"] = member(m_envSpec->description.schemas, "action");
        m_unsent.push_back(dumpJson(line));
        clearNote();
    }

    void observe(const Json &action, const Json &result) override
    {
        ++m_step;
        Json line = lineFor(result);
        line["last_action"] = action;
        m_unsent.push_back(dumpJson(line));
        clearNote();
    }

    void choose(const Json & /*result*/, const Callback<Choice> &done) override
    {
        if (m_unsent.empty())
            return done(fail(ErrorCode::Failed, "The program has already answered for this step."));
        m_done = done;
        if (!m_process)
            launch();
        sendNext();
    }

private:
    Json lineFor(const Json &result) const
    {
        Json line = result;
        line["step"] = m_step;
        line["seed"] = m_rollout.seed;
        line["rollout"] = m_rollout.index;
        line["sampling_seed"] = m_rollout.samplingSeed();
        return line;
    }

    void launch()
    {
        Command command{platform::shell(),
                        {"-c", m_settings.argument()},
                        {},
                        m_settings.folder,
                        InheritedCredentials::All};
        command.variables.insert("PYTHONUNBUFFERED", "1");
        m_process.reset(new ChildProcess(command, this, ChildProcess::Lifetime::WholeGroupWithInput));
        m_process->keepErrorsApart();
        m_process->setLongestLine(limits::requestBytes);
        connect(m_process.get(), &ChildProcess::lineRead, this, &ProgramPolicy::takeLine);
        connect(m_process.get(), &ChildProcess::errorLineRead, this, &Policy::logged);
        connect(m_process.get(), &ChildProcess::finished, this, &ProgramPolicy::takeExit);
    }

    void sendNext()
    {
        m_process->write(QByteArray::fromStdString(m_unsent.front() + '\n'));
        m_unsent.pop_front();
        if (m_settings.timeoutSeconds > 0)
            m_deadline.start(fromSeconds(m_settings.timeoutSeconds));
    }

    void takeLine(const QString &line)
    {
        Result<Json> answer = parseJson(line.startsWith(QChar::ByteOrderMark) ? line.mid(1) : line);
        if (!m_done || !answer || !(answer->is_object() || answer->is_null())) {
            const QString reason = m_done ? "It is not a JSON object." : "No action was asked for.";
            addInvalid(line, reason);
            return giveUp(
                {ErrorCode::Failed, compose("The program wrote \"%1\". %2", shortened(line, 120), reason),
                 "Standard output is for one action a line. Print anything else to standard error."});
        }
        m_hasAnswered = true;
        // The answer was for a step that a person has already taken.
        if (!m_unsent.empty())
            return sendNext();
        m_deadline.stop();
        if (answer->size() == 2 && member(*answer, "words").is_string()
            && (member(*answer, "action").is_object()
                || (hasMember(*answer, "action") && member(*answer, "action").is_null()))) {
            setOutput(textOf(member(*answer, "words")));
            *answer = Json(member(*answer, "action"));
        }
        std::exchange(m_done, {})(answer->is_null() ? std::nullopt : std::make_optional<Json>(*answer));
    }

    void takeExit(const ProcessExit &exit)
    {
        constexpr qsizetype longestSaid = 2000;
        const QString said = exit.errors.isEmpty() ? QString() : exit.errors.last().right(longestSaid);
        // A program that has never answered would fail every episode, so its error ends the run.
        giveUp({m_hasAnswered ? ErrorCode::Failed : ErrorCode::Unsupported,
                compose("The program ended with code %1 instead of answering. %2", exit.code, said).trimmed(),
                "It must go on reading lines, for episode after episode, until its input closes."});
    }

    void timeOut()
    {
        giveUp({ErrorCode::TimedOut,
                compose("The program did not answer within %1 s.", m_settings.timeoutSeconds),
                "It must write one line for each that it reads, and flush its output."});
    }

    /// Later lines could not be matched to their steps, so the next episode gets a new process.
    void giveUp(const Error &error)
    {
        m_deadline.stop();
        m_process.reset();
        m_unsent.clear();
        if (const Callback<Choice> done = std::exchange(m_done, {}))
            done(Failure(error));
    }

    const PolicySettings m_settings;
    const std::shared_ptr<const EnvSpec> m_envSpec;
    Owned<ChildProcess> m_process;
    Delay m_deadline{this, &ProgramPolicy::timeOut};
    std::deque<std::string> m_unsent;
    Callback<Choice> m_done;
    Rollout m_rollout;
    qint64 m_step = 0;
    bool m_hasAnswered = false;
};

} // namespace

Result<PreparedPolicy> prepareProgramPolicy(const PolicyRequest &request)
{
    return PreparedPolicy{
        [settings = request.settings, shared = std::make_shared<const EnvSpec>(request.envSpec)] {
            return std::make_unique<ProgramPolicy>(settings, shared);
        }};
}

} // namespace es
