#include "commands.h"
#include "connectionflags.h"
#include "options.h"
#include "questions.h"

#include "app/host/builtins.h"
#include "core/base/files.h"
#include "core/base/platform.h"
#include "core/base/steps.h"
#include "core/base/text.h"
#include "core/check/checkjob.h"
#include "core/check/reportformats.h"

#include <QCoreApplication>
#include <QDir>

#include <CLI/CLI.hpp>

namespace es::cli {
namespace {

struct ValidateFlags
{
    QString target;
    QString url;
    QString level;
    QStringList skipped;
    std::optional<std::string> reset;
    std::vector<std::string> query;
    CheckRequest request;
    ConnectionFlags connection;
    CLI::Option *timeout = nullptr;

    QString jsonFile;
    QString junitFile;
    QString episodeFolder;
    bool printsJson = false;
    bool isVerbose = false;
    bool isStrict = false;
    bool fixes = false;
};

Result<Target> chosenTarget(const ValidateFlags &flags)
{
    const QStringList known = namesOf(builtIns());
    if (flags.url.isEmpty())
        return Target::parse(flags.target.isEmpty() ? "." : flags.target, known);
    Result<Target> url = Target::parse(flags.url.contains("://") ? flags.url : "http://" + flags.url, {});
    if (url && !flags.target.isEmpty()
        && Target::parse(flags.target, known).map(&Target::text) != url->text())
        return fail(ErrorCode::Usage, "--url names another target than the argument does.",
                    "Give one of them.");
    return url;
}

Result<CheckRequest> requestFrom(const ValidateFlags &flags)
{
    CheckRequest request = flags.request;
    if (!flags.level.isEmpty())
        request.level = static_cast<CheckLevel>(levelNames().indexOf(flags.level.toLower()));
    if (flags.timeout->count() > 0)
        request.stepSeconds = flags.connection.replySeconds;
    for (const QString &id : flags.skipped.join(',').split(',', Qt::SkipEmptyParts)) {
        const std::optional<Check> check = checkNamed(id);
        if (!check)
            return fail(ErrorCode::Usage, compose("There is no check \"%1\".", id), hintForCheckId(id));
        request.skipped.push_back(*check);
    }
    request.secrets = secretsFromVariables();
    return chosenTarget(flags)
        .and_then([&](const Target &target) -> Result<Access> {
            request.target = target;
            if (request.level == CheckLevel::Static && !target.isEditable())
                return fail(ErrorCode::Usage, "The static level needs the files of a project or a level.",
                            "Use --level runtime.");
            return flags.connection.accessTo(target, true, request.secrets);
        })
        .and_then([&](const Access &access) {
            request.connection = access.connection;
            request.options = access.options;
            if (request.level != CheckLevel::Static)
                askAboutSecrets(request.target, request.options);
            return parseQuery(flags.query);
        })
        .and_then([&](const Json &query) -> Result<> {
            if (!query.empty())
                request.query.emplace(request.secrets.conceal(query));
            if (!flags.reset)
                return {};
            return parseObject(*flags.reset, "--reset", ErrorCode::Usage).map([&](const Json &reset) {
                request.reset.emplace(request.secrets.conceal(reset));
            });
        })
        .map([&] { return request; });
}

void printReport(const CheckReport &report, const ValidateFlags &flags)
{
    using enum CheckResult::Status;
    const QStringList labels{"FAIL", "WARN", "pass", "skip"};
    // Many are skipped for one reason.
    QMap<QString, QStringList> skipped;
    for (const CheckResult::Status status : {Passed, Skipped, Warned, Failed}) {
        for (const CheckResult &result : report.results) {
            if (result.status == Skipped && status == Skipped && !flags.isVerbose)
                skipped[result.note].append(result.info().id);
            if (result.status != status || (result.findings.empty() && !flags.isVerbose))
                continue;
            const QString head = compose("%1  %2", labels.at(static_cast<int>(status)), result.info().id);
            printResult(withoutControls(
                result.findings.empty()
                    ? compose("%1  %2. %3", head.leftJustified(40), result.info().title, result.note)
                          .trimmed()
                    : '\n' + head));
            for (const Finding &finding : result.findings) {
                for (const QString &line : findingLines(report, finding, flags.isVerbose))
                    printResult("      " + withoutControls(line).replace('\n', "\n        "));
                if (finding.fix)
                    printResult(compose("        --fix would: %1", withoutControls(finding.fix->title)));
            }
        }
        for (const auto &[reason, ids] : skipped.asKeyValueRange())
            printResult(compose("skip  %1: %2",
                                ids.size() > 3 ? counted(ids.size(), "check") : ids.join(", "),
                                withoutControls(reason)));
        skipped.clear();
    }
    if (!report.changedFiles.isEmpty())
        printResult('\n' + withoutControls(report.changedFiles.summary()));
    printResult(compose("\n%1: %2", withoutControls(report.name), report.summary()));
}

Result<> writeFiles(const CheckReport &report, const ValidateFlags &flags)
{
    Result<> written;
    if (!flags.jsonFile.isEmpty())
        written = writeFile(absolutePath(flags.jsonFile),
                            jsonText(reportAsJson(report, flags.isStrict), 2).toUtf8() + '\n');
    if (written && !flags.junitFile.isEmpty())
        written = writeFile(absolutePath(flags.junitFile), reportAsJUnit(report, flags.isStrict));
    const QDir folder(absolutePath(flags.episodeFolder));
    for (const CheckResult &result :
         flags.episodeFolder.isEmpty() ? std::vector<CheckResult>() : report.results) {
        int number = 0;
        for (const Finding &finding : result.findings) {
            const QString stem = folder.filePath(compose("%1-%2", result.info().id, ++number));
            if (written && finding.episode)
                written = finding.episode->writeCopy(stem + ".jsonl");
            if (written && finding.contrast)
                written = finding.contrast->writeCopy(stem + "-other.jsonl");
        }
    }
    return written;
}

class Validation : public QObject
{
public:
    Validation(const ValidateFlags &flags, CheckRequest request)
        : m_flags(flags), m_request(std::move(request))
    {
    }

    int run()
    {
        platform::onStopSignal(this, [this](platform::StopSignal) {
            if (m_job && m_job->isActive())
                m_job->cancel();
            else
                QCoreApplication::exit(Interrupted);
        });
        std::vector<AsyncStep> steps;
        if (m_flags.fixes && m_request.target.isEditable()) {
            CheckRequest reading = m_request;
            reading.level = CheckLevel::Static;
            steps = {std::bind_front(&Validation::check, this, reading),
                     std::bind_front(&Validation::applyFixes, this)};
        }
        steps.emplace_back(std::bind_front(&Validation::check, this, m_request));
        runSteps(std::move(steps), [this](const Result<> &outcome) {
            QCoreApplication::exit(outcome ? conclude() : report(outcome.error()));
        });
        return QCoreApplication::exec();
    }

private:
    void check(const CheckRequest &request, const Callback<> &done)
    {
        m_job.reset(new CheckJob(request, this));
        connect(m_job.get(), &Job::logged, this, [this](const QString &line) {
            if (m_flags.isVerbose)
                printProgress("    " + line);
        });
        connect(m_job.get(), &Job::progressed, this, [this, last = QString()]() mutable {
            if (const QString &activity = m_job->activity();
                std::exchange(last, activity) != activity && !activity.isEmpty())
                printProgress(activity + "…");
        });
        connect(m_job.get(), &Job::ended, this, [this, done] { done(m_job->outcome()); });
        m_job->start();
    }

    void applyFixes(const Callback<> &done)
    {
        std::vector<AsyncStep> steps;
        for (const CheckResult &result : m_job->report().results) {
            for (const Finding &finding : result.findings) {
                if (!finding.fix)
                    continue;
                steps.emplace_back([this, fix = *finding.fix](const Callback<> &next) {
                    fix.preview(this, onSuccess(next, [this, fix, next](const QString &preview) {
                                    printProgress(compose("%1:\n%2\n", fix.title, preview));
                                    fix.apply(this, next);
                                }));
                });
            }
        }
        runSteps(std::move(steps), done);
    }

    int conclude() const
    {
        const CheckReport &made = m_job->report();
        std::ranges::for_each(made.notes, printProgress);
        if (m_flags.printsJson)
            printResult(jsonText(reportAsJson(made, m_flags.isStrict), 2));
        else
            printReport(made, m_flags);
        if (const Result<> written = writeFiles(made, m_flags); !written)
            return report(written.error());
        return made.passes(m_flags.isStrict) ? Success : FailedOperation;
    }

    const ValidateFlags &m_flags;
    const CheckRequest m_request;
    Owned<CheckJob> m_job;
};

} // namespace

void declareValidate(CLI::App &command, Action &action)
{
    constexpr int mostSteps = 1'000'000;
    const auto flags = std::make_shared<ValidateFlags>();
    CheckRequest &request = flags->request;
    addText(command, "TARGET", flags->target, "Any target; the current folder by default");
    addText(command, "--url", flags->url, "A running server");
    addText(command, "--level", flags->level,
            "How far to go; every level by default, and up to runtime for a URL or Space")
        ->check(CLI::IsMember({"static", "runtime", "semantic"}, CLI::ignore_case));
    command.add_flag("--json", flags->printsJson, "Print the report as JSON");
    command.add_flag("-v,--verbose", flags->isVerbose, "List every check, and print tracebacks");
    command.add_flag("--strict", flags->isStrict, "Count warnings as failures");
    command.add_flag("--fix", flags->fixes, "First make the mechanical fixes, and print what they change");
    addTexts(command, "--skip", flags->skipped, "Turn a check off")->type_name("ID");
    addText(command, "--output", flags->jsonFile, "Write the JSON report there")->type_name("FILE");
    addText(command, "--junit", flags->junitFile, "Write a JUnit report there")->type_name("FILE");
    addText(command, "--episodes", flags->episodeFolder, "Save the findings' episodes there")
        ->type_name("DIR");
    command.add_option("--seed", request.seed, "For the episodes and actions that are sampled")
        ->check(CLI::Range(0, mostSteps).description(""))
        ->capture_default_str();
    command.add_option("--max-steps", request.steps, "How many actions are sampled")
        ->check(CLI::Range(1, mostSteps).description(""))
        ->capture_default_str();
    command.add_option("--max-seconds", request.seconds, "The time for the semantic level")
        ->check(numberFrom(0.1, limits::longestSeconds))
        ->capture_default_str();
    command.add_option("--reset", flags->reset, "Arguments for each reset")->type_name("JSON");
    addQuery(command, flags->query);
    flags->connection.declare(command);
    flags->connection.run.declareInPlace(command);
    flags->timeout = command.get_option("--timeout")
                         ->default_str("10")
                         ->description("A longer step is a hang; 0 for no limit");
    // "openenv validate" takes these, and we never build.
    command.add_flag("--skip-build,--local")->group("");
    command.footer("Example: envctl validate my_game --junit report.xml");
    command.callback([flags, &action] {
        action = [flags] {
            const Result<CheckRequest> made = requestFrom(*flags);
            return made ? Validation(*flags, *made).run() : report(made.error());
        };
    });
}

} // namespace es::cli
