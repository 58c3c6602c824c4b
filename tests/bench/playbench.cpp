// Times the real window, and prints one JSON object. Run by ./dev bench, which holds the targets.
// Usage: playbench FOLDER keys | write | scrub | images URL | freeze URL | map URL | tasks URL | run FOLDER
//        playbench FOLDER edit PYTHON
//        playbench FOLDER saves FILE OLD NEW ACTION PYTHON PROJECT

#include "tests/support/desktop.h"
#include "tests/support/sessions.h"

#include "app/host/commandline.h"
#include "widgets/debug/debugpanel.h"
#include "widgets/editor/codeeditor.h"
#include "widgets/views/imageview.h"

#include <QAbstractEventDispatcher>
#include <QRegularExpression>

#include <envstudio/random.h>

namespace es::testing {
namespace {

constexpr std::array<std::pair<Qt::Key, const char *>, 4> moves{
    {{Qt::Key_Up, "UP"}, {Qt::Key_Down, "DOWN"}, {Qt::Key_Left, "LEFT"}, {Qt::Key_Right, "RIGHT"}}};

/// 64 × 64, with scattered walls and no end.
QString largeLevel()
{
    envstudio::Random random(1);
    QString map;
    for (int row = 0; row < 64; ++row) {
        map += "  ";
        for (int column = 0; column < 64; ++column)
            map += row == 32 && column == 32 ? 'S' : random.chance(0.1) ? '#' : '.';
        map += '\n';
    }
    return "map: |\n" + map + "max_steps: 1000000\n";
}

void require(const Result<> &result)
{
    if (!result)
        qFatal("%s", qPrintable(outcome(result)));
}

void runUntil(const std::function<bool()> &condition)
{
    QTimer watchdog;
    watchdog.callOnTimeout([] { qFatal("The window did not get there"); });
    watchdog.start(timeout);
    while (!condition())
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
}

double peakMegabytes()
{
    QFile status("/proc/self/status");
    status.open(QIODevice::ReadOnly);
    return QRegularExpression(R"(VmHWM:\s+(\d+))").match(status.readAll()).captured(1).toDouble() * 1024
           / 1e6;
}

class PaintWatch : public QObject
{
public:
    explicit PaintWatch(QWidget *widget) { widget->installEventFilter(this); }

    /// Milliseconds from `act` until the widget is painted with `isShown` true, and the panels that paint
    /// later are too.
    double time(const std::function<void()> &act, std::function<bool()> isShown)
    {
        m_isShown = std::move(isShown);
        m_isPainted = false;
        QElapsedTimer clock;
        clock.start();
        act();
        runUntil([this] { return m_isPainted; });
        for (int pass = 0; pass < 3; ++pass)
            QCoreApplication::processEvents();
        return static_cast<double>(clock.nsecsElapsed()) / 1e6;
    }

protected:
    bool eventFilter(QObject * /*watched*/, QEvent *event) override
    {
        m_isPainted = m_isPainted || (event->type() == QEvent::Paint && m_isShown && m_isShown());
        // Or the loop would go on waiting, and the time until its next event would be counted.
        if (m_isPainted)
            QAbstractEventDispatcher::instance()->wakeUp();
        return false;
    }

private:
    std::function<bool()> m_isShown;
    bool m_isPainted = false;
};

/// A window on the large level.
class Walker
{
public:
    explicit Walker(const QString &folder)
        : m_desktop(folder, levelIn(folder)), m_watch(m_desktop.get("Grid"))
    {
    }

    void takeKeyboard()
    {
        m_desktop.window.raise();
        Desktop::activate(&m_desktop.window);
    }
    void reset() { timeKey(Qt::Key_R, Qt::ControlModifier, 0); }

    void walk(int steps, Json &times)
    {
        for (; steps > 0; --steps)
            times.push_back(
                timeKey(moves[m_random.between(0, 3)].first, {}, m_desktop.studio.timeline.shownIndex() + 1));
    }

private:
    static QString levelIn(const QString &folder)
    {
        require(writeFile(folder + "/level.yaml", largeLevel().toUtf8()));
        return folder + "/level.yaml";
    }

    double timeKey(Qt::Key key, Qt::KeyboardModifiers modifiers, int turn)
    {
        return m_watch.time([&] { Desktop::press(key, modifiers); },
                            [&] { return m_desktop.studio.timeline.shownIndex() == turn; });
    }

    Desktop m_desktop;
    PaintWatch m_watch;
    envstudio::Random m_random{2};
};

Json timeKeys(const QString &folder)
{
    Json figures;
    Walker early(folder + "/early");
    Walker late(folder + "/late");
    late.walk(9700, figures["all"]);
    // In turns, because the machine's speed drifts by more than any difference between the two.
    for (int round = 0; round < 40; ++round) {
        early.takeKeyboard();
        early.reset();
        early.walk(5, figures["all"]);
        early.walk(10, figures["early"]);
        late.takeKeyboard();
        late.walk(5, figures["all"]);
        late.walk(10, figures["late"]);
    }
    return figures;
}

/// The environment's own time for a step is listed apart.
Json timeMap(const QString &folder, const QString &url)
{
    Desktop desktop(folder, url);
    runUntil([&] { return desktop.isReady() && desktop.find("Map"); });
    const Timeline &timeline = desktop.studio.timeline;
    auto *map = desktop.get<TurnView>("Map");
    PaintWatch watch(map);
    envstudio::Random random(5);
    Json figures;
    for (int turn = 1; turn <= 300; ++turn) {
        figures["all"].push_back(
            watch.time([&] { Desktop::press(moves[random.between(0, 3)].first); },
                       [&] { return timeline.shownIndex() == turn && !map->isConverting(); }));
        figures["answers"].push_back(timeline.shown().milliseconds);
    }
    figures["map"] = desktop.read("Map").toStdString();
    return figures;
}

Json writeLongEpisode(const QString &folder)
{
    Player player(levelEnvironment(largeLevel()));
    Episode episode({"level.yaml", "long"});
    require(episode.saveAs(folder + "/long.jsonl"));
    envstudio::Random random(3);
    Json result = player.reset({{"seed", 1}});
    // Changed in place rather than asked for, which would take minutes.
    const auto states =
        std::array{std::make_shared<Json>(player.state()), std::make_shared<Json>(player.state())};
    Json input{{"seed", 1}};
    for (int step = 0; step <= 100'000; ++step) {
        const std::shared_ptr<Json> &state = states[step % 2];
        state->update({{"step_count", step},
                       {"agent_x", result["observation"]["x"]},
                       {"agent_y", result["observation"]["y"]}});
        episode.append({step, input, Json::object(), 0.1, share(result)});
        episode.appendState(state);
        input = {{"action", moves[random.between(0, 3)].second}};
        result = player.step(input);
    }
    return {{"bytes", episode.bytes()}};
}

Json timeScrubbing(const QString &folder)
{
    Desktop desktop(folder);
    Timeline &timeline = desktop.studio.timeline;
    QElapsedTimer clock;
    clock.start();
    desktop.studio.opener.open(folder + "/long.jsonl");
    runUntil([&] { return timeline.turnCount() > 100'000 && desktop.find("Grid"); });
    PaintWatch watch(desktop.get("Grid"));
    watch.time([&] { desktop.get("Grid")->update(); }, [] { return true; });
    Json figures{{"open", clock.elapsed()}};

    runUntil([&] { return std::ssize(timeline.numbers("/state/agent_y")) == timeline.turnCount(); });
    figures["trail"] = clock.elapsed();
    envstudio::Random random(4);
    for (int frame = 0; frame < 600; ++frame) {
        const auto index =
            static_cast<int>((timeline.cursor() + random.between(1, 99'999)) % timeline.turnCount());
        figures["frames"].push_back(
            watch.time([&] { timeline.setCursor(index); }, [&] { return timeline.shownIndex() == index; }));
    }
    return figures;
}

void takeStep(Desktop &desktop)
{
    desktop.studio.play.step(Json::object());
    runUntil([&] { return !desktop.studio.play.isBusy(); });
}

Json measureMemory(const QString &folder, const QString &url)
{
    Desktop desktop(folder, url);
    Timeline &timeline = desktop.studio.timeline;
    runUntil([&] { return desktop.isReady(); });
    for (int step = 0; step < 2000; ++step)
        takeStep(desktop);
    const QString path = desktop.studio.play.episode()->path();
    desktop.studio.opener.open("echo");
    desktop.studio.opener.open(path);
    runUntil([&] { return timeline.turnCount() == 2001 && timeline.shownIndex() == 0; });
    for (int index = 1; index <= 2000; ++index) {
        timeline.setCursor(index);
        runUntil([&] { return timeline.shownIndex() == index; });
    }
    return {{"megabytes", peakMegabytes()},
            {"bytes", timeline.episode()->bytes()},
            {"image", desktop.read("Image").toStdString()}};
}

Json timeFreezes(const QString &folder, const QString &url)
{
    Desktop desktop(folder);
    Timeline &timeline = desktop.studio.timeline;
    desktop.studio.opener.open("echo");
    runUntil([&] { return desktop.isReady(); });
    QElapsedTimer sinceBeat;
    qint64 longest = 0;
    int beats = 0;
    QTimer heart;
    heart.callOnTimeout([&] {
        longest = std::max(longest, sinceBeat.restart());
        ++beats;
    });
    sinceBeat.start();
    heart.start(1);
    const auto settle = [&] {
        runUntil([&] { return timeline.shownIndex() == timeline.cursor(); });
        runUntil([&, until = beats + 300] { return beats >= until; });
    };

    desktop.studio.opener.open(url);
    runUntil([&] { return desktop.isReady() && desktop.studio.openTarget.target()->isRemote(); });
    for (const QString &tab : desktop.tabs()) {
        desktop.openTab(tab);
        takeStep(desktop);
        settle();
        timeline.setCursor(0);
        settle();
    }
    return {{"longest", longest}, {"bytes", timeline.episode()->bytesOf(1)}};
}

/// Milliseconds from another program's save until Edit has painted the replay. NEW has a %1 for the round.
Json timeSaves(const QString &folder, const QStringList &arguments)
{
    constexpr int rounds = 5;
    constexpr int steps = 3;
    Desktop desktop(folder);
    Studio &studio = desktop.studio;
    const auto isIdle = [&] { return desktop.isReady() && !studio.tests.isRunning(); };
    studio.openTarget.host().setPython(arguments[4]);
    studio.opener.openTrusted(arguments[5]);
    desktop.click("Edit mode");
    runUntil(isIdle);
    for (int step = 0; step < steps; ++step)
        studio.play.step(json(arguments[3]));
    runUntil(isIdle);

    const QString original = readText(arguments[0]).value();
    PaintWatch watch(desktop.get<QAbstractItemView>("Steps")->viewport());
    Json times = Json::array();
    for (int round = 1; round <= rounds; ++round) {
        const QByteArray edited = QString(original).replace(arguments[1], arguments[2].arg(round)).toUtf8();
        const SharedEpisode before = studio.play.episode();
        times.push_back(watch.time([&] { require(writeFile(arguments[0], edited)); },
                                   [&] {
                                       const PlayModel &play = studio.play;
                                       return play.episode() != before && play.divergedReplay()
                                              && play.replayedSteps() == steps;
                                   }));
        runUntil(isIdle);
    }
    return times;
}

/// From choosing the large split of a running environment until its first tasks, and then all, are painted.
Json timeTasks(const QString &folder, const QString &url)
{
    Desktop desktop(folder, url);
    const TaskModel &tasks = desktop.studio.tasks;
    runUntil([&] { return tasks.rowCount() > 0; });
    const TaskSet::Split large = tasks.splits().back();
    PaintWatch watch(desktop.get<QAbstractItemView>("Tasks")->viewport());
    const double first = watch.time([&] { desktop.get<QComboBox>("Split")->setCurrentIndex(1); },
                                    [&] { return tasks.rowCount() > 0; });
    const double rest = watch.time([] {}, [&] { return tasks.rowCount() == large.count; });
    return {{"first", first}, {"all", first + rest}, {"count", large.count}, {"megabytes", peakMegabytes()}};
}

Json timeRun(const QString &folder, const QString &run)
{
    Desktop desktop(folder);
    desktop.click("Evaluate mode");
    RunStore &store = desktop.studio.eval.store();
    QElapsedTimer clock;
    clock.start();
    store.show(run);
    runUntil([&] { return store.scores().episodes > 0; });
    desktop.window.repaint();
    return {{"open", clock.elapsed()}, {"episodes", store.scores().episodes}};
}

/// On the tasks template: pausing inside step 200, completions, and keys while the language server works.
Json timeEditing(const QString &folder, const QString &python)
{
    constexpr int steps = 200;
    constexpr int rounds = 6;
    qputenv("MAX_CALLS", "1000");
    Desktop desktop(folder);
    Studio &studio = desktop.studio;
    studio.openTarget.host().setPython(python);
    desktop.createProject("sums", folder, "Tasks");
    runUntil([&] { return desktop.isReady() && studio.play.canStep(); });
    for (int step = 0; step < steps; ++step)
        studio.play.step(
            json(R"({"type": "call_tool", "tool_name": "calculate", "arguments": {"expression": "6*7"}})"));
    runUntil([&] { return studio.play.episode()->stepCount() == steps && desktop.isReady(); });
    desktop.click("Edit mode");
    PaintWatch variables(desktop.window.findChild<DebugPanel *>()->findChild<QTreeView *>()->viewport());
    Json times;
    for (int round = 0; round < rounds; ++round) {
        times["pauses"].push_back(
            variables.time([] { Desktop::press(Qt::Key_D, Qt::ControlModifier | Qt::ShiftModifier); },
                           [&] {
                               return studio.debug.frame() && studio.debug.paused().turn == steps
                                      && !desktop.column("Variables").isEmpty();
                           }));
        studio.debug.stop();
        // The libraries are loaded for the next start meanwhile.
        QTest::qWait(round == 0 ? 5000 : 500);
    }

    desktop.goToFile("sums_environment.py");
    auto *editor = desktop.get<CodeEditor>("Editor");
    runUntil([&] { return studio.assist.server().clientFor(*studio.documents.current()) != nullptr; });
    PaintWatch text(editor->viewport());
    editor->goTo(editor->lines());
    for (int round = 0; round < 3 * rounds; ++round) {
        for (const QChar letter : QString(std::array{"os", "json", "Settings"}.at(round % 3)))
            times["keys"].push_back(text.time([letter] { Desktop::type(letter); }, [] { return true; }));
        QElapsedTimer clock;
        clock.start();
        Desktop::type(".");
        runUntil([&] { return editor->isListActive(); });
        times["completions"].push_back(static_cast<double>(clock.nsecsElapsed()) / 1e6);
        Desktop::type("x\r");
    }
    studio.documents.discardAll();
    return times;
}

} // namespace
} // namespace es::testing

int main(int argc, char **argv)
{
    using namespace es::testing;
    const QApplication application(argc, argv);
    es::cli::silenceQt();
    const QStringList arguments = QApplication::arguments();
    const QString folder = arguments.value(1);
    const QString what = arguments.value(2);
    // Or the window would reopen what the last part played.
    QFile::remove(folder + "/settings.ini");
    es::cli::printResult(es::jsonText(what == "keys"     ? timeKeys(folder)
                                      : what == "write"  ? writeLongEpisode(folder)
                                      : what == "saves"  ? timeSaves(folder, arguments.mid(3))
                                      : what == "tasks"  ? timeTasks(folder, arguments.value(3))
                                      : what == "map"    ? timeMap(folder, arguments.value(3))
                                      : what == "edit"   ? timeEditing(folder, arguments.value(3))
                                      : what == "run"    ? timeRun(folder, arguments.value(3))
                                      : what == "scrub"  ? timeScrubbing(folder)
                                      : what == "images" ? measureMemory(folder, arguments.value(3))
                                                         : timeFreezes(folder, arguments.value(3))));
}
