#include "tests/support/testing.h"

#include "core/project/openappfile.h"
#include "envs/openapp/apps/apps.h"

namespace es::testing {

class GoalTest : public QObject
{
    Q_OBJECT

    static openapp::Scene scene()
    {
        return {json(R"({
            "todo": [{"id": 1, "title": "Buy milk", "done": false}, {"id": 2, "title": "Walk", "done": true}],
            "calendar": [{"id": 1, "title": "Choir", "date": "2026-03-09", "location": "Old Mill",
                          "invitees": "Ann, Bo"},
                         {"id": 2, "title": "Quiz", "date": "2026-02-20", "location": "Pier"}],
            "messenger": [{"user": "Ann", "messages": [["Hi", "you", "9:00"], ["Hello", "Ann", "9:01"]]},
                          {"user": "Bo", "messages": []}],
            "map": [{"name": "Pier", "coords": [1, 2], "markerStyle": {"color": "red"}}],
            "online_shop": {"cart": []}})"),
                json(R"([{"name": "Pier"}, {"name": "Old Mill"}])"),
                {2026, 3, 1}};
    }

    static Result<openapp::Goal> pose(const QString &task, const openapp::Scene &on = scene(),
                                      std::uint64_t seed = 0)
    {
        return parseOpenAppSettings(compose("tasks: {mine: {%1}}", task), "f")
            .and_then(
                [&](const auto &settings) { return openapp::Goal::pose(settings.tasks.back(), on, seed); });
    }

    static QString caption(const openapp::Verdict &verdict)
    {
        return verdict.kind == openapp::Verdict::Kind::Reached ? "reached"
               : verdict.kind == openapp::Verdict::Kind::Open  ? "open"
                                                               : verdict.reason;
    }

    /// Each edit is `+/pointer JSON`, `=/pointer JSON` or `-/pointer`.
    static Json edited(const QStringList &edits)
    {
        Json state = scene().state;
        for (const QString &edit : edits) {
            const QString value = edit.section(' ', 1).replace('\'', '"');
            const Json step{{"op", edit[0] == '+'   ? "add"
                                   : edit[0] == '=' ? "replace"
                                                    : "remove"},
                            {"path", edit.section(' ', 0, 0).mid(1).toStdString()},
                            {"value", value.isEmpty() ? Json() : json(value)}};
            state = state.patch(Json::array({step}));
        }
        return state;
    }

private slots:
    void judgesTheWholeState_data()
    {
        QTest::addColumn<QString>("want");
        QTest::addColumn<QStringList>("edits");
        QTest::addColumn<QString>("verdict");
        QString want;
        const auto row = [&](const char *name, const QStringList &edits, const char *verdict) {
            QTest::newRow(name) << want << edits << verdict;
        };
        const QString tea = "+/todo/0 {'id': 9, 'title': 'Thé vert'}";
        want = "{add: todo, with: {title: Thé vert}}";
        row("nothing", {}, "open");
        row("added", {tea}, "reached");
        row("case, spaces and accents", {"+/todo/- {'title': ' THE\\u0301  vert', 'done': null}"}, "reached");
        row("typo", {"+/todo/- {'title': 'The vert'}"}, "open");
        row("punctuation", {"+/todo/- {'title': 'Thé vert.'}"}, "open");
        row("added as done", {"+/todo/- {'title': 'Thé vert', 'done': 1}"}, "open");
        row("added twice", {tea, tea}, "open");
        row("what does not count",
            {"=/todo/0/done 0", "=/todo/1/done 1", "=/todo/1/id 7", "=/calendar/0/invitees 'bo,Ann'",
             "+/calendar/0/url null", "=/map/0/markerStyle 3", "=/messenger/0/messages/0/2 'now'",
             "+/messenger/1/messages/- ['News', 'Bo', '']", tea},
            "reached");
        row("another ticked", {"=/todo/0/done true", tea}, "The to-do \"Buy milk\" was changed");
        row("another renamed", {"=/todo/0/title 'Thé vert'"}, "The to-do \"Buy milk\" was changed");
        row("a place removed", {tea, "-/map/0"}, "The place \"Pier\" was removed");
        row("an event added", {tea, "+/calendar/- {'title': 'X'}"}, "The event \"X\" was added");
        row("a message sent", {tea, "+/messenger/1/messages/- ['Yo', 'you']"}, "\"Yo\" was sent to Bo");
        row("another app", {tea, "+/online_shop/cart/- 1"}, "The data of online_shop was changed");

        want = "{change: todo, with: {title: Buy oats}}";
        row("renamed", {"=/todo/0/title 'Buy oats'"}, "reached");
        row("renamed with a typo", {"=/todo/0/title 'Buy oat'"}, "open");
        row("renamed and ticked", {"=/todo/0/title 'Buy oats'", "=/todo/0/done true"}, "open");
        row("added instead", {"+/todo/- {'title': 'Buy oats'}"}, "The to-do \"Buy oats\" was added");
        row("renamed, and one more", {"=/todo/0/title 'Buy oats'", tea}, "The to-do \"Thé vert\" was added");

        const QString gala = "+/calendar/- {'title': 'Gala', 'date': '2026-05-01', 'recurring': %1}";
        want = "{add: event, with: {title: Gala, date: 2026-05-01}}";
        row("once", {gala.arg("null")}, "reached");
        row("weekly instead of once", {gala.arg("'weekly'")}, "open");
        want = "{add: event, with: {title: Gala, date: 2026-05-01, recurring: Yearly}}";
        row("yearly", {gala.arg("'yearly'")}, "reached");
        row("once instead of yearly", {gala.arg("''")}, "open");

        want = "{remove: event}";
        row("removed", {"-/calendar/0"}, "reached");
        row("moved instead", {"=/calendar/0/date '2026-03-10'"}, "open");
        row("the wrong one removed", {"-/calendar/1"}, "The event \"Quiz\" was removed");

        const QString hi = "+/messenger/0/messages/- ['hi', 'you', '']";
        want = "{send: Hi, to: Ann}";
        row("sent earlier", {}, "open");
        row("sent", {hi, "+/messenger/0/messages/- ['Again?', 'Ann', '']"}, "reached");
        row("received", {"+/messenger/0/messages/- ['Hi', 'Ann', '']"}, "open");
        row("sent twice", {hi, hi}, "\"hi\" was sent to Ann");
        row("sent with a typo", {"+/messenger/0/messages/- ['Hi!', 'you', '']"}, "\"Hi!\" was sent to Ann");
        row("sent to another", {"+/messenger/1/messages/- ['Hi', 'you', '']"}, "\"Hi\" was sent to Bo");

        want = "{add: place, with: {name: {event.location}}}";
        row("saved", {"+/map/- {'name': 'Old Mill'}"}, "reached");
        row("saved with its address", {"+/map/- {'name': 'Old Mill, Leeds'}"}, "reached");
        row("saved its neighbour", {"+/map/- {'name': 'Old Mill Road'}"}, "open");

        want = "{remove: place}, {remove: event}";
        row("half of two", {"-/map/0"}, "open");
        row("both of two", {"-/map/0", "-/calendar/0"}, "reached");
        row("another place instead", {"=/map/0/name 'Old Mill'"}, "The place \"Old Mill\" was added");
    }

    void judgesTheWholeState()
    {
        QFETCH(QString, want);
        QFETCH(QStringList, edits);
        QFETCH(QString, verdict);
        const Result<openapp::Goal> goal =
            pose(compose("goal: Go, want: [%1], pick: {todo: {from: todos, where: {done: no}}, "
                         "event: {from: events, where: {date: future}}, place: {from: saved_places}}",
                         want));
        QCOMPARE(outcome(goal), "ok");
        VERIFY_CONTAINS(caption(goal->judge(edited(edits), "/")), verdict);
    }

    void wantsAPageOrOneBelowIt()
    {
        const openapp::Goal goal = pose("goal: Go, want: {open: /messages}").value();
        for (const char *path : {"/messages", "/messages/", "/messages/Ann"})
            QCOMPARE(caption(goal.judge(scene().state, path)), "reached");
        for (const char *path : {"", "/", "/messages_all", "/todo/messages"})
            QCOMPARE(caption(goal.judge(scene().state, path)), "open");
    }

    void fillsPlaceholdersOnce()
    {
        openapp::Scene braced = scene();
        braced.state["calendar"][1]["title"] = "{day} %1";
        QCOMPARE(pose("goal: '{e}|{e.location}|{ day }|{{e}}', want: {remove: e}, "
                      "pick: {e: {from: events, where: {date: past}}, day: {days_from_today: -1}}",
                      braced)
                     ->text(),
                 "{day} %1|Pier|2026-02-28|{e}");
    }

    void drawsOnlyWhatIsLeftToDo()
    {
        QSet<QString> texts;
        for (std::uint64_t seed = 0; seed < 40; ++seed) {
            texts.insert(pose("goal: '{a}|{b}|{title}', pick: {a: {from: todos}, b: {from: todos}, "
                              "title: [walk, Run, Swim]}, "
                              "want: [{change: a, with: {done: true}}, {add: todo, with: {title: {title}}}]",
                              scene(), seed)
                             ->text());
        }
        QCOMPARE(texts, QSet<QString>({"Buy milk|Walk|Run", "Buy milk|Walk|Swim"}));
    }

    void saysWhyATaskCannotBeSet()
    {
        for (const auto &[task, says] :
             {std::pair("want: {open: /}", "reached before the first step"),
              {"want: {open: /shop}", "No app has the page /shop"},
              {"want: {send: Hi, to: Cy}", "There is no contact \"Cy\""},
              {"want: {add: place, with: {name: Moon}}", "It has Pier, Old Mill."},
              {"want: {add: place, with: {name: pier}}", "is there already"},
              {"want: {add: event, with: {title: A, date: 2026-02-30}}", "is not a date"},
              {"pick: {e: {from: events}}, want: {send: {e.url}, to: Bo}", "would have no text"},
              {"pick: {t: {from: todos, where: {title: Fly}}}, want: {remove: t}",
               "No to-do fits the pick"}}) {
            const QString said = outcome(pose(QString("goal: Go, ") + task));
            QVERIFY2(said.contains("f:1: The task mine cannot be set with seed 0.") && said.contains(says),
                     qPrintable(said));
        }
        openapp::Scene foreign = scene();
        foreign.places = Json::array();
        foreign.state["todo"][1]["title"] = "buy milk";
        QCOMPARE(outcome(pose("goal: Go, want: {add: place, with: {name: Moon}}", foreign)), "ok");
        VERIFY_CONTAINS(
            outcome(pose("goal: Go, pick: {p: {from: unsaved_places}}, want: {open: /maps}", foreign)),
            "from a list of names");
        VERIFY_CONTAINS(outcome(pose("goal: Go, pick: {t: {from: todos}}, want: {remove: t}", foreign)),
                        "No to-do fits");
    }

    void asksForNoTextThatTheAppsRefuse()
    {
        for (const int length : {200, 201}) {
            openapp::Apps apps(0, {});
            const QString title(length, 'a');
            const Result<openapp::Goal> goal =
                pose(compose("goal: Go, want: {add: todo, with: {title: %1}}", title));
            const Json before = apps.state();
            apps.answer({"POST", QUrl("http://localhost:5001/todo"), "title=" + title.toUtf8()});
            QCOMPARE(goal.has_value(), length == 200);
            QCOMPARE(goal.has_value(), apps.state() != before);
        }
    }

    void takesAnyJsonInAnyPlace()
    {
        const QString task = "goal: Go, want: {add: todo, with: {title: New}}";
        const openapp::Goal goal = pose(task).value();
        const Json leaves = scene().state.flatten();
        for (const auto &leaf : leaves.items()) {
            for (Json::json_pointer at(leaf.key());; at = at.parent_pointer()) {
                for (const Json &odd : json(R"([null, 1e300, "x", [], [[]], [null, [1, 2]], {"a": 1}])")) {
                    openapp::Scene changed = scene();
                    changed.state[at] = odd;
                    QVERIFY(caption(goal.judge(changed.state, "/")) != "reached");
                    if (at.empty() || at.parent_pointer().empty())
                        QCOMPARE(caption(pose(task, changed).value().judge(changed.state, "/")), "open");
                }
                if (at.empty())
                    break;
            }
        }
    }

    void setsEveryBuiltInForEverySeed()
    {
        const openapp::Settings settings = builtInOpenAppSettings().value();
        QCOMPARE(settings.tasks.size(), 13);
        QMap<QString, QSet<QString>> texts;
        for (std::uint64_t seed = 0; seed < 300; ++seed) {
            const openapp::Apps apps(seed, {});
            const openapp::Scene start{apps.state(), openapp::Apps::places(), apps.today()};
            for (const openapp::Task &task : settings.tasks) {
                const Result<openapp::Goal> goal = openapp::Goal::pose(task, start, seed);
                QCOMPARE(outcome(goal), "ok");
                QCOMPARE(caption(goal->judge(start.state, "/")), "open");
                texts[task.name].insert(goal->text());
            }
        }
        for (const auto &[name, seen] : texts.asKeyValueRange())
            QVERIFY2(seen.size() >= 10, qPrintable(name));
    }
};

REGISTER_TEST(GoalTest);

} // namespace es::testing

#include "goaltest.moc"
