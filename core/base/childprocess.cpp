#include "childprocess.h"

#include "platform.h"
#include "text.h"

#include <QRegularExpression>
#include <QTimer>

namespace es {

namespace {

// The system tells only our own child that we have died, so that child is a shell that passes it on.
constexpr const char *groupKeeper = R"(
    trap 'trap "" TERM; kill -TERM 0; wait; kill -KILL 0' TERM
    exec 3<&0
    "$@" <&3 3<&- &
    wait $!
)";

void applySurroundings(const Command &command, QProcess &process)
{
    QProcessEnvironment variables = inheritedVariables(command.credentials);
    variables.insert(command.variables);
    process.setProcessEnvironment(variables);
    process.setWorkingDirectory(command.workingFolder);
}

} // namespace

std::optional<QByteArray> outputOf(const Command &command)
{
    QProcess process;
    applySurroundings(command, process);
    process.setStandardInputFile(QProcess::nullDevice());
    process.start(command.program, command.arguments);
    if (!process.waitForFinished() || process.exitStatus() != QProcess::NormalExit || process.exitCode() != 0)
        return std::nullopt;
    return process.readAllStandardOutput();
}

QString printedLine(const QByteArray &bytes)
{
    static const QRegularExpression escapes("\x1b\\[[0-9;?]*[A-Za-z]");
    // A carriage return redraws the line, so only what follows the last one would be seen.
    return QString::fromUtf8(bytes).remove(escapes).section('\r', -1, -1, QString::SectionSkipEmpty);
}

QString Command::line() const
{
    QStringList words{shellQuoted(program)};
    for (const QString &argument : arguments)
        words.append(shellQuoted(argument));
    return words.join(' ');
}

ChildProcess::ChildProcess(const Command &command, QObject *parent, Lifetime lifetime)
    : QObject(parent), m_process(new QProcess(this)), m_lifetime(lifetime)
{
    applySurroundings(command, *m_process);
    platform::isolate(*m_process, lifetime != Lifetime::UntilInputCloses);
    if (lifetime == Lifetime::Bound || lifetime == Lifetime::WholeGroup)
        m_process->setStandardInputFile(QProcess::nullDevice());

    connect(m_process, &QProcess::channelReadyRead, this,
            [this](int channel) { read(static_cast<QProcess::ProcessChannel>(channel), false); });
    connect(m_process, &QProcess::finished, this, [this](int code, QProcess::ExitStatus status) {
        read(QProcess::StandardOutput, true);
        read(QProcess::StandardError, true);
        m_exit.code = status == QProcess::NormalExit ? code : -1;
        emit finished(m_exit);
    });
    connect(m_process, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
        if (error != QProcess::FailedToStart)
            return;
        m_exit.errors.append(
            compose("%1 cannot be started: %2", m_process->program(), m_process->errorString()));
        QTimer::singleShot(0, this, [this] { emit finished(m_exit); });
    });
    if (lifetime == Lifetime::WholeGroup || lifetime == Lifetime::WholeGroupWithInput)
        m_process->start(platform::shell(),
                         QStringList{"-c", groupKeeper, "envstudio", command.program} + command.arguments);
    else
        m_process->start(command.program, command.arguments);
}

ChildProcess::~ChildProcess()
{
    m_process->disconnect(this);
    if (m_process->state() == QProcess::NotRunning)
        return;
    if (m_lifetime != Lifetime::UntilInputCloses) {
        kill();
        return;
    }
    // A QProcess kills its program when destroyed, so it has to outlive this object.
    m_process->setParent(nullptr);
    connect(m_process, &QProcess::finished, m_process, &QObject::deleteLater);
    closeInput();
}

Task<ProcessExit> ChildProcess::wait(std::stop_token stop)
{
    Pending<ProcessExit> pending;
    connect(this, &ChildProcess::finished, &pending, pending.callback());
    const OnStop terminating(stop, [&] {
        if (!pending.isSet())
            terminate();
    });
    const Result<ProcessExit> exit = co_await pending;
    co_return stop.stop_requested() ? cancelled() : exit;
}

void ChildProcess::terminate()
{
    platform::terminateGroup(*m_process);
    QTimer::singleShot(std::chrono::seconds(5), this, [this] { platform::killGroup(*m_process); });
}

void ChildProcess::kill()
{
    m_process->disconnect(this);
    platform::killGroup(*m_process);
    m_process->waitForFinished();
}

void ChildProcess::write(const QByteArray &input)
{
    m_process->write(input);
}

void ChildProcess::closeInput()
{
    m_process->closeWriteChannel();
}

void ChildProcess::read(QProcess::ProcessChannel channel, bool toEnd)
{
    constexpr qsizetype keptLines = 200;

    const bool isOutput = channel == QProcess::StandardOutput;
    if (!isOutput && m_errors == Errors::Bytes)
        return emit errorsRead(m_process->readAllStandardError());
    QByteArray &unfinished = m_unfinishedLines[isOutput ? 0 : 1];
    unfinished += isOutput ? m_process->readAllStandardOutput() : m_process->readAllStandardError();
    QByteArrayList lines = unfinished.split('\n');
    const qsizetype longest = isOutput ? m_longestLine : usualLongestLine;
    unfinished = toEnd || lines.last().size() > longest ? QByteArray() : lines.takeLast();

    QStringList &kept = isOutput ? m_exit.output : m_exit.errors;
    for (const QByteArray &bytes : std::as_const(lines)) {
        const QString line = printedLine(bytes);
        if (line.trimmed().isEmpty())
            continue;
        if (kept.size() == keptLines)
            kept.removeFirst();
        kept.append(line);
        if (!isOutput && m_errors == Errors::OwnLines)
            emit errorLineRead(line);
        else
            emit lineRead(line);
    }
}

} // namespace es
