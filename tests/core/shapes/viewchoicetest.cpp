#include "tests/support/generators.h"
#include "tests/support/testing.h"

#include "core/shapes/views.h"

#include <rapidcheck.h>

namespace es::testing {

class ViewChoiceTest : public QObject
{
    Q_OBJECT

    static Turn turnWith(const Json &observation)
    {
        return {1, Json::object(), Json::object(), 0, share({{"observation", observation}})};
    }

    static QStringList titlesFor(const Json &observation, const ChosenViews &chosen = {})
    {
        Turn turn = turnWith(observation);
        turn.state = share(nullptr);
        QStringList titles;
        for (const View &view : viewCatalogue().viewsOf(turn, Schema(), chosen))
            titles.append(viewCatalogue().titleOf(view));
        return titles;
    }

private slots:
    void choosesAViewByShape_data()
    {
        QTest::addColumn<QString>("observation");
        QTest::addColumn<QString>("best");
        const QList<std::pair<const char *, const char *>> rows{
            {R"({"a":[[0,1,0],[1,0,0],[0,0,2]]})", "board a"},
            {R"({"a":[1,2,3,4,5,6],"width":3,"height":2})", "board a"},
            {R"({"board":["X","","O","","X","","","",""]})", "board board"},
            {R"({"a":"X|O|.\n-+-+-\n.|X|.\n-+-+-\n.|.|O"})", "board a"},
            {R"({"a":["+++++","+@..+","+++++"]})", "board a"},
            {R"({"body":[[1,2],[1,3],[1,4]]})", "map observation"},
            {R"({"rows":[[1,20,3],[2,50,6],[3,80,9]],"row_count":3})", "summary observation"},
            {R"({"rows":[{"x":1,"y":2},{"x":3,"y":4}],"query":"SELECT x, y FROM t"})", "summary observation"},
            {R"({"ranges":{"lr":[0.001,0.1],"depth":[2,8]}})", "summary observation"},
            {R"({"staff":[{"name":"a","location":"Oslo"},{"name":"b","location":"Rome"},{"name":"c","location":"Bern"}]})",
             "summary observation"},
            {R"({"examples":[{"x":0,"y":1},{"x":1,"y":3}]})", "summary observation"},
            {R"({"agent":{"location":"Dublin"},"customers":[{"location":"Oslo"},{"location":"Rome"}]})",
             "summary observation"},
            {R"({"current_position":3,"price":10})", "summary observation"},
            {R"({"words":["one","two","six"],"text":"ab cd\nef gh\nij kl"})", "summary observation"},
            {R"({"x":1,"y":2})", "map observation"},
            {R"({"previous_position":[0,0],"current_position":[1,0],"rotation":[1,2,3]})", "map observation"},
            {R"({"a":"iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJ"})", "image a"},
            {R"({"screen":[1,2,3,4],"screen_shape":[2,2]})", "image screen"},
            {R"({"screen":[1,2,3,4,5,6,7,8],"screen_shape":[8]})", "vector screen"},
            {R"({"observation":[[[0.0,1.0,0.0]]]})", "summary observation"},
            {R"({"a":"8/8/8/8/8/8/8/K6k w - - 0 1"})", "chess a"},
            {R"({"a":"9/8/8/8/8/8/8/K6k w - - 0 1"})", "summary observation"},
            {R"({"a":[{"sender_id":-1,"content":"hi"}]})", "chat a"},
            {R"({"result":{"stdout":"","stderr":""}})", "terminal result"},
            {R"({"output":"","error":null})", "terminal observation"},
            {R"({"tool_name":"t","result":null})", "tool observation"},
            {R"({"tool_name":"t","output":"","error":null})", "tool observation"},
            {R"({"x":1,"y":2,"stdout":""})", "terminal observation"},
            {R"({"a":{"b":[0.5],"c":[1.5,2.5]}})", "vector a"},
            {R"({"legal_actions":[1,2,3,4,5,6,7,8,9]})", "summary observation"},
            {R"("only text")", "summary observation"}};
        for (const auto &[observation, best] : rows)
            QTest::newRow(observation) << observation << best;
    }

    void choosesAViewByShape()
    {
        QFETCH(QString, observation);
        const View view = viewCatalogue().viewsOf(turnWith(json(observation)), Schema(), {}).front();
        QTEST(toQString(view.kind + ' ' + leafName(view.path)), "best");
    }

    void theSchemaSpeaksForValuesThatSayNothing()
    {
        const SchemaDocument schema = SchemaDocument::compile(json(R"({"properties":{
            "messages":{"items":{"properties":{"content":{}}}},"task":{"description":"In Markdown"}}})"))
                                          .value();
        const Turn turn = turnWith({{"messages", Json::array()}, {"task", "a\nb"}});
        QCOMPARE(viewCatalogue().viewsOf(turn, Schema(), {}).size(), 2U);
        const std::vector<View> views = viewCatalogue().viewsOf(turn, schema.root(), {});
        QVERIFY(views[0] == View({viewkind::chat, "/observation/messages"})
                && views[2] == View({viewkind::markdown, "/observation/task"}));
    }

    void aPageIsKnownByItsShape()
    {
        Json page = json(R"({"url":"about:blank","task_info":{"goal":"Go","status":"open"}})");
        QCOMPARE(titlesFor(page), QStringList({"Summary", "JSON"}));
        page["axtree_txt"] = "RootWebArea 'Chores'\n\t[3] textbox 'New'";
        QCOMPARE(titlesFor(page), QStringList({"Page", "Summary", "JSON"}));
        page["screenshot"] = "iVBORw0KGgo" + std::string(40, 'A');
        page["metadata"]["elements"] = json(R"([{"bid":"3","box":[0,0,100,100],"takes":"fill"}])");
        QCOMPARE(titlesFor(page), QStringList({"Page", "Summary", "JSON"}));
    }

    void everyKindThatSettingsHoldIsKnown()
    {
        for (const char *kind :
             {"page", "grid", "visits", "chess", "image", "board", "position", "chat", "terminal", "tool",
              "summary", "markdown", "code", "text", "table", "vector", "json", "hidden"})
            QVERIFY2(viewCatalogue().known(chosenViewsIn({{"/observation/a", kind}})).size() == 1, kind);
    }

    void aKindOfAnotherReleaseIsPassedOver()
    {
        const Json observation = json(R"({"a":[[0,1,0],[1,0,0],[0,0,2]]})");
        QCOMPARE(titlesFor(observation, ChosenViews{{"/observation/a", "hologram"}}),
                 QStringList({"a", "Summary", "JSON"}));
        QCOMPARE(titlesFor(observation, ChosenViews{{"/observation/a", viewkind::hidden}}),
                 QStringList({"Summary", "JSON"}));
    }

    void anyTurnHasViews()
    {
        QVERIFY(rc::check([](std::uint64_t seed) {
            envstudio::Random random(seed);
            for (int round = 0; round < 30; ++round) {
                Turn turn = turnWith(
                    {{"grid", anyJson(random)}, {"shape", anyJson(random, 1)}, {"any", anyJson(random)}});
                turn.state = share(anyJson(random));
                RC_ASSERT(viewCatalogue().viewsOf(turn, Schema(), {}).back().kind
                          == std::string(viewkind::rawJson));
            }
        }));
    }
};

REGISTER_TEST(ViewChoiceTest);

} // namespace es::testing

#include "viewchoicetest.moc"
