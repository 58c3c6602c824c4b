#include "commands.h"

#include "app/host/builtins.h"
#include "core/base/platform.h"
#include "core/base/text.h"
#include "core/runner/runner.h"

#include <QCoreApplication>
#include <QSocketNotifier>

#include <CLI/CLI.hpp>

namespace es::cli {
namespace {

struct PlayFlags
{
    std::string target;
    std::optional<std::string> seed;
    std::string resetArguments = "{}";
    std::vector<std::string> actions;
    double timeoutSeconds = std::chrono::duration<double>(limits::replyTime).count();
};

Result<Json> parseObject(std::string_view text, const QString &place, ErrorCode code)
{
    Result<Json> value = parseJson(text);
    if (value && value->is_object())
        return value;
    return fail(code, value ? "A JSON object is needed here." : value.error().message,
                R"(Write it like {"action": "DOWN"}, in single quotes for a shell.)", place);
}

/// One episode from the command line: actions come from the flags or from stdin, and replies go to stdout.
class Playthrough : public QObject
{
public:
    Result<> prepare(const PlayFlags &flags)
    {
        m_replyTime =
            std::chrono::ceil<std::chrono::milliseconds>(std::chrono::duration<double>(flags.timeoutSeconds));
        m_readsInput = flags.actions.empty();
        for (const std::string &text : flags.actions) {
            Result<Json> action =
                parseObject(text, compose("--action %1", m_actions.size() + 1), ErrorCode::Usage);
            if (!action)
                return Failure(action.error());
            m_actions.push_back(std::move(*action));
        }
        const Result<Json> arguments = parseObject(flags.resetArguments, "--reset", ErrorCode::Usage);
        if (!arguments)
            return Failure(arguments.error());
        m_resetArguments = *arguments;
        if (flags.seed) {
            bool valid = false;
            m_resetArguments["seed"] = toQString(*flags.seed).toULongLong(&valid);
            if (!valid)
                return fail(ErrorCode::Usage,
                            compose("--seed should be a whole number, 0 or more, not \"%1\".", *flags.seed));
        }

        const BuiltIns known = builtIns();
        return Target::parse(toQString(flags.target), namesOf(known))
            .and_then([&](const Target &target) { return Runner::create(target, known, this); })
            .map([this](Owned<Runner> runner) { m_runner = std::move(runner); });
    }

    int run()
    {
        m_input.setEnabled(false);
        connect(&m_input, &QSocketNotifier::activated, this, &Playthrough::readInput);
        connect(m_runner.get(), &Runner::logged, this, printProgress);
        connect(m_runner.get(), &Runner::ready, this, &Playthrough::begin);
        connect(m_runner.get(), &Runner::failed, this, [this](const Error &error) { finish(report(error)); });
        connect(m_runner.get(), &Runner::stopped, this, [this] { QCoreApplication::exit(*m_exitCode); });
        platform::onStopSignal(this, [this](platform::StopSignal) { finish(Interrupted); });
        m_runner->start();
        return QCoreApplication::exec();
    }

private:
    void begin()
    {
        m_client = m_runner->createClient(this);
        m_client->setReplyTime(m_replyTime);
        m_client->open([this](const Result<Description> &opened) {
            if (!opened)
                return finish(report(opened.error()));
            warnOfUnknownArguments(member(member(opened->schemas, "reset"), "properties"));
            m_client->reset(m_resetArguments, std::bind_front(&Playthrough::onReply, this));
        });
    }

    /// Servers ignore these, so a misspelt one would otherwise go unnoticed.
    void warnOfUnknownArguments(const Json &published) const
    {
        for (const auto &argument : m_resetArguments.items()) {
            if (published.is_object() && !hasMember(published, argument.key()))
                printProgress(
                    compose("warning: The environment has no reset argument \"%1\", and ignores it.",
                            argument.key()));
        }
    }

    void onReply(Result<Json> reply)
    {
        if (!reply) {
            reply.error().place = m_stepsSent == 0 ? QString("reset") : compose("step %1", m_stepsSent);
            return complain(reply.error(), m_stepsSent > 0 && reply.error().code == ErrorCode::Refused);
        }
        printResult(jsonText(*reply));
        if (m_stepsSent == 0 && isInteractive())
            printProgress("Type one JSON action a line. Ctrl+D ends.");
        advance();
    }

    void advance()
    {
        while (m_actions.empty() && m_unread.contains('\n')) {
            const qsizetype end = m_unread.indexOf('\n');
            const std::string line = m_unread.left(end).trimmed().toStdString();
            m_unread.remove(0, end + 1);
            ++m_linesRead;
            if (line.empty())
                continue;
            Result<Json> action = parseObject(line, compose("line %1", m_linesRead), ErrorCode::InvalidInput);
            if (!action)
                return complain(action.error(), true);
            m_actions.push_back(std::move(*action));
        }
        if (!m_actions.empty()) {
            ++m_stepsSent;
            m_client->step(m_actions.front(), std::bind_front(&Playthrough::onReply, this));
            m_actions.pop_front();
        } else if (m_readsInput) {
            m_input.setEnabled(true);
        } else {
            finish(Success);
        }
    }

    void readInput()
    {
        m_input.setEnabled(false);
        const QByteArray bytes = platform::readStandardInput();
        m_readsInput = !bytes.isEmpty();
        if (!m_decoder.isValid())
            m_decoder = decoderFor(bytes);
        m_unread += m_readsInput ? withPlainLineEnds(m_decoder(bytes)) : QString("\n");
        if (m_unread.size() > limits::requestBytes
            && !m_unread.left(limits::requestBytes + 1).contains('\n')) {
            const QString message =
                compose("An action is larger than the limit of %1.", byteLimit(limits::requestBytes));
            return complain({ErrorCode::InvalidInput, message}, false);
        }
        advance();
    }

    /// A person at a terminal may try again. A script must not go on as if the action had been taken.
    void complain(const Error &error, bool canGoOn)
    {
        const int code = report(error);
        if (canGoOn && isInteractive())
            advance();
        else
            finish(code);
    }

    bool isInteractive() const { return m_readsInput && platform::standardInputIsTerminal(); }

    void finish(int code)
    {
        if (m_exitCode)
            return;
        m_exitCode = code;
        m_input.setEnabled(false);
        m_client.reset();
        disconnect(m_runner.get(), &Runner::ready, this, nullptr);
        m_runner->stop();
    }

    Owned<Runner> m_runner;
    Owned<EnvClient> m_client;
    std::chrono::milliseconds m_replyTime = {};
    Json m_resetArguments;
    std::deque<Json> m_actions;
    int m_stepsSent = 0;

    QSocketNotifier m_input{0, QSocketNotifier::Read};
    bool m_readsInput = false;
    QStringDecoder m_decoder;
    QString m_unread;
    int m_linesRead = 0;
    std::optional<int> m_exitCode;
};

int play(const PlayFlags &flags)
{
    Playthrough playthrough;
    const Result<> prepared = playthrough.prepare(flags);
    return prepared ? playthrough.run() : report(prepared.error());
}

} // namespace

void declarePlay(CLI::App &command, Action &action)
{
    constexpr double longestTimeout = 2'000'000;
    const auto flags = std::make_shared<PlayFlags>();
    command
        .add_option("TARGET", flags->target,
                    "A built-in, grid project, level file, plugin, URL or docker:IMAGE")
        ->required();
    command.add_option("--seed", flags->seed, "The episode's seed")->type_name("INT");
    command.add_option("--reset", flags->resetArguments, "Arguments for the reset")->type_name("JSON");
    command
        .add_option("--action", flags->actions,
                    "An action; repeatable. Without any, one a line is read from stdin")
        ->type_name("JSON")
        ->allow_extra_args(false);
    command.add_option("--timeout", flags->timeoutSeconds, "Seconds to wait for a reply; 0 for no limit")
        ->check(CLI::Range(0.0, longestTimeout).description(""))
        ->capture_default_str();
    command.footer(R"(Example: envctl play number_guessing --seed 7 --action '{"guess": 50}')");
    command.callback([flags, &action] { action = [flags] { return play(*flags); }; });
}

} // namespace es::cli
