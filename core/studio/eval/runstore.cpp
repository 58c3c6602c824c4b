#include "runstore.h"

#include "core/base/text.h"
#include "core/base/trash.h"
#include "core/eval/fingerprint.h"
#include "core/eval/runcaptions.h"
#include "core/eval/runepisodes.h"
#include "core/eval/runreport.h"
#include "core/eval/taskreport.h"

#include <QDir>

namespace es {

namespace {

Result<> requireIdleRun(const QString &folder)
{
    if (EvalRun::isBeingPlayed(folder))
        return fail(ErrorCode::Unavailable, "The run is still being played.", "Wait for it, or cancel it.");
    return {};
}

QString listedMeanOf(const RunHeader &header)
{
    if (member(header.scores, "complete") != true)
        return "unfinished";
    const std::optional<double> mean = numberOf(member(header.scores, "mean_return"));
    const QString errors = storedErrorsText(header);
    if (errors.isEmpty())
        return scoreText(mean.value_or(noNumber));
    return mean && !std::isnan(*mean) ? compose("%1, %2", scoreText(*mean), errors) : errors;
}

std::vector<RunStore::Entry> listRunsIn(const QString &library)
{
    Trash(library).purge();
    std::vector<RunStore::Entry> entries;
    std::vector<RunStore::Entry> unreadable;
    std::vector<RunHeader> headers;
    for (const QString &folder : RunHeader::foldersIn(library)) {
        if (Result<RunHeader> header = RunHeader::read(folder)) {
            const EpisodeHeader &environment = header->environment;
            const RunSettings &settings = header->settings;
            const bool isRunning =
                member(header->scores, "complete") != true && EvalRun::isBeingPlayed(folder);
            const QString extent =
                settings.isByTask()
                    ? compose("%1 × %2", counted(settings.taskCount(), "task"), settings.rollouts)
                    : counted(settings.episodes, "episode");
            entries.push_back({folder,
                               {},
                               environment.title,
                               environment.target,
                               environment.started,
                               isRunning ? "running" : storedScoreText(*header),
                               isRunning ? "running" : listedMeanOf(*header),
                               header->isRegrade() ? "regrade of " + extent : extent});
            headers.push_back(std::move(*header));
        } else {
            unreadable.push_back(
                {.folder = folder, .caption = QFileInfo(folder).fileName(), .score = header.error().message});
        }
    }
    const QStringList names = distinctCaptions(headers);
    for (qsizetype index = 0; index < names.size(); ++index)
        entries[index].caption = names[index];
    std::ranges::move(unreadable, std::back_inserter(entries));
    std::ranges::stable_sort(entries, std::greater(), &RunStore::Entry::started);
    return entries;
}

} // namespace

RunStore::RunStore(OpenTarget &openTarget) : m_openTarget(openTarget)
{
    connect(&openTarget, &OpenTarget::saved, this, &RunStore::findChangedFiles);
    connect(&openTarget, &OpenTarget::opened, this, &RunStore::targetOpened);
    connect(this, &RunStore::shownReplaced, this, &RunStore::findChangedFiles);
}

void RunStore::findChangedFiles()
{
    const std::optional<Target> &target = m_openTarget.target();
    m_findingChanges.cancel();
    m_changedFiles.clear();
    emit changedFilesFound();
    if (!m_shown || !target || target->text() != m_shown->header().environment.target)
        return;
    const auto find = [target = *target, sources = m_shown->header().sources,
                       inputs = m_shown->header().inputs] {
        const ProjectFiles files(target);
        return es::changedFiles(sources, files.sourceMarks())
               + es::changedFiles(inputs, files.inputMarks({}, inputs.keys()));
    };
    m_findingChanges.run(true, find, [this](const QStringList &files) {
        m_changedFiles = files;
        emit changedFilesFound();
    });
}

void RunStore::refresh()
{
    m_listing.run(true, std::bind_front(listRunsIn, folder()), [this](std::vector<Entry> entries) {
        m_entries = std::move(entries);
        emit listed();
    });
}

void RunStore::load(LatestOnly &loading, const QString &folder,
                    const std::function<void(const SharedRun &)> &done)
{
    loading.cancel();
    if (m_live && m_live->folder() == folder)
        return done(m_live);
    loading.run(true, std::bind_front(EvalRun::open, folder), [this, done](const Result<SharedRun> &run) {
        if (run)
            done(*run);
        else
            emit failed(run.error());
    });
}

void RunStore::show(const QString &folder)
{
    load(m_showing, folder, std::bind_front(&RunStore::setShown, this));
}

void RunStore::setLive(const SharedRun &run)
{
    m_live = run;
    if (run) {
        m_showing.cancel();
        setShown(run);
    } else {
        score();
    }
    refresh();
}

void RunStore::noteGrowth()
{
    if (!m_scoringDelay.isActive() && (isLive() || m_baseline == m_live))
        m_scoringDelay.start();
}

void RunStore::setShown(const SharedRun &run)
{
    m_shown = run;
    // A baseline stays for the next run of the same environment, as after more training.
    if (m_baseline
        && (!run || run->folder() == m_baseline->folder()
            || run->header().environment.target != m_baseline->header().environment.target))
        m_baseline.reset();
    m_scores = {};
    m_comparison = {};
    emit shownReplaced();
    score();
}

void RunStore::compareWith(const QString &folder)
{
    const auto compare = [this](const SharedRun &run) {
        m_baseline = run;
        score();
    };
    m_comparing.cancel();
    if (folder.isEmpty())
        compare(nullptr);
    else
        load(m_comparing, folder, compare);
}

void RunStore::score()
{
    constexpr int restPerWork = 10;
    QElapsedTimer clock;
    clock.start();
    m_scores = m_shown ? Scores::of(*m_shown) : Scores();
    m_comparison = m_shown && m_baseline ? RunComparison::of(*m_baseline, *m_shown) : RunComparison();
    emit scored();
    // However large the run grows, the window spends a tenth of its time on it.
    m_scoringDelay.stop();
    m_scoringDelay.setInterval(static_cast<int>(clock.elapsed()) * restPerWork);
}

Result<> RunStore::rename(const QString &name)
{
    return changeHeader([&](RunHeader &header) { header.name = name.simplified(); });
}

Result<> RunStore::setSuccess(const SuccessRule &rule)
{
    return changeHeader([&](RunHeader &header) { header.settings.success = rule; });
}

Result<> RunStore::changeHeader(const std::function<void(RunHeader &)> &change)
{
    const RunHeader before = m_shown->header();
    change(m_shown->header());
    score();
    Result<> saved = saveHeader();
    if (saved) {
        refresh();
    } else {
        m_shown->header() = before;
        score();
    }
    return saved;
}

Result<> RunStore::saveHeader()
{
    if (isLive())
        return m_shown->header().write(m_shown->folder());
    // Another program may have resumed the run since it was opened, so the stored header is read again.
    ES_RETURN_IF_FAILED(requireIdleRun(m_shown->folder()));
    ES_ASSIGN_OR_RETURN(RunHeader stored, RunHeader::read(m_shown->folder()));
    stored.name = m_shown->header().name;
    stored.settings.success = m_shown->settings().success;
    if (member(stored.scores, "episodes") == m_scores.episodes)
        stored.scores = m_scores.toJson();
    return stored.write(m_shown->folder());
}

Result<> RunStore::remove()
{
    const QString from = m_shown->folder();
    if (QFileInfo(from).path() != folder())
        return fail(ErrorCode::Usage,
                    "This run is in a folder of your own, which the studio does not delete.", {}, from);
    ES_RETURN_IF_FAILED(requireIdleRun(from));
    ES_ASSIGN_OR_RETURN(const QString to, Trash(folder()).put(from));
    m_removed = {from, to};
    setShown(nullptr);
    refresh();
    return {};
}

Result<> RunStore::restore()
{
    const auto [from, to] = std::exchange(m_removed, {});
    if (!QDir().rename(to, from))
        return fail(ErrorCode::Io, "The run cannot be taken out of the trash.", {}, to);
    show(from);
    refresh();
    return {};
}

void RunStore::readEpisode(const EvalRun &run, qint64 episode,
                           const std::function<void(const SharedEpisode &)> &done)
{
    const Outcome *outcome = run.find(episode);
    if (!outcome)
        return;
    m_reading.run(
        true,
        [episodes = std::make_shared<RunEpisodes>(run, m_openTarget.user().builtIns), outcome = *outcome] {
            return episodes->read(outcome);
        },
        [this, done,
         label = compose("%1, %2", shortened(run.header().caption(), 60), run.settings().captionOf(episode))](
            const Result<SharedEpisode> &read) {
            if (!read)
                return emit failed(read.error());
            (*read)->setLabel(label);
            done(*read);
        });
}

void RunStore::exportRun(const EvalRun &run, Export format, const QString &path, QObject *context,
                         Callback<> done)
{
    const auto write = [copy = std::make_shared<const EvalRun>(run), format, path] {
        if (format == Export::Csv)
            return writeFileInPieces(path, std::bind_front(writeRunCsv, std::cref(*copy)));
        using Groups = QList<TaskScore::Group>;
        if (format != Export::EvalResult)
            return writeFileInPieces(
                path, std::bind_front(writeRunTaskLines, std::cref(*copy),
                                      format == Export::Tasks ? Groups() : Groups{TaskScore::Group::Signal}));
        return writeFile(path, evalResultText(*copy, Scores::of(*copy)).toUtf8() + '\n');
    };
    compute(context, true, write, std::move(done));
}

} // namespace es
