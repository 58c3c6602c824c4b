#include "tests/support/testing.h"

#include "core/episode/compare.h"
#include "core/policy/conversation.h"
#include "core/shapes/captions.h"
#include "core/shapes/listchanges.h"
#include "core/shapes/pageactions.h"
#include "core/shapes/wheelgesture.h"

#include <QSet>

namespace es::testing {

class WebPageTest : public QObject
{
    Q_OBJECT

    static Json pageWith(const QStringList &lines)
    {
        return {{"url", "http://localhost:5001/todo"}, {"axtree_txt", lines.join('\n').toStdString()}};
    }

    static Json form()
    {
        Json page = pageWith(
            {"RootWebArea 'Chores', focused", "\t[3] textbox 'New' value='It\\'s \\\\ \\xe9\\n', required",
             "\t\tStaticText 'x'", "\t\t\tInlineTextBox 'x'", "\t[4] link \"Ada's <b>\"", "\t\t[5] image ''",
             "\t\t[6] button 'Add'", "\t[7] combobox 'When' value='Soon'", "\t\tMenuListPopup ''",
             "\t\t\t[8] option 'Soon'", "\t\t\t[9] option 'Never'", "\t[10] button 'Off', disabled=True"});
        page["task_info"] = {{"goal", "Add \"Milk\" to the list."}, {"status", "open"}};
        return page;
    }

    static Json pictured(Json page, const char *picture, int left)
    {
        page["screenshot"] = std::string("iVBORw0KGgo") + std::string(40, 'A') + picture;
        page["metadata"]["elements"] = json(compose(R"([{"bid":"4","box":[%1,0,100,100],"takes":"click"},
            {"bid":"5","box":[0,0,20,20],"takes":null},{"bid":"6","box":[50,50,20,20],"takes":"click"},
            {"bid":"7","box":[1,2],"takes":"click"},7])",
                                                    left));
        return page;
    }

    static Turn turnOn(const Json &page)
    {
        return {1,
                Json::object(),
                Json::object(),
                0,
                share({{"observation", page}, {"metadata", member(page, "metadata")}}),
                share(nullptr)};
    }

    /// Each row has a text and a button, and bids count from the top.
    static WebPage listOf(const QStringList &rows)
    {
        QStringList lines{"RootWebArea 'List'"};
        for (const QString &row : rows)
            lines += {compose("\t[%1] listitem ''", lines.size()), compose("\t\tStaticText '%1'", row),
                      compose("\t\t[%1] button 'Delete'", lines.size() + 2)};
        return WebPage::of(pageWith(lines));
    }

private slots:
    void aPageOfBrowserGymIsRead()
    {
        const WebPage gym =
            WebPage::of(json(R"({"url":"a","axtree_txt":"?","goal":"Go","last_action_error":true,
            "error":"Late","active_page_index":9,"metadata":{"elements":"none"}})"));
        QCOMPARE(QStringList({gym.goal, gym.error, gym.tabs.at(gym.activeTab)}),
                 QStringList({"Go", "Late", "a"}));
    }

    void theTreeSaysWhatEachElementTakes()
    {
        const WebPage page = WebPage::of(form());
        QCOMPARE(page.elements.size(), 11U);
        const auto element = [&](const char *bid) { return page.elements.at(page.withBid(bid)); };
        QCOMPARE(element("3").value, "It's \\ é\n");
        QCOMPARE(element("4").name, "Ada's <b>");
        QCOMPARE(element("6").parent, page.withBid("4"));
        QCOMPARE(actionOn(element("3"), "a"), json(R"({"action_type":"fill","bid":"3","text":"a"})"));
        QCOMPARE(actionOn(element("7"), "a"),
                 json(R"({"action_type":"select_option","bid":"7","value":"a"})"));
        QCOMPARE(page.optionsOf(page.withBid("7")), QStringList({"Soon", "Never"}));
        QCOMPARE(element("10").takes, PageElement::Takes::Nothing);
    }

    void aPointMeansTheInnermostElementThatTakesAnAction()
    {
        const WebPage page = WebPage::of(pictured(form(), "", 0));
        QCOMPARE(page.targetAt({60, 60}), page.withBid("6"));
        QCOMPARE(page.targetAt({10, 10}), page.withBid("4"));
        QCOMPARE(page.targetAt({200, 10}), -1);
    }

    void anElementIsFoundAgainWhenBidsHaveMoved()
    {
        const WebPage before = listOf({"a", "b", "c"});
        const WebPage after = listOf({"b", "c"});
        QCOMPARE(after.counterpartOf(before, before.withBid("6")), after.withBid("3"));
        QCOMPARE(after.counterpartOf(before, before.withBid("3")), -1);
        QCOMPARE(listOf({"b"}).counterpartOf(listOf({"a", "b"}), 3), -1);
        QCOMPARE(listOf({"a", "a"}).counterpartOf(listOf({"a", "a"}), 6), 6);
    }

    void aWheelScrollsOnceAGesture()
    {
        using enum WheelGesture::Phase;
        WheelGesture wheel;
        const auto scrolls = [&](int delta, quint64 from, WheelGesture::Phase phase = Unknown) {
            int count = 0;
            for (quint64 event = 0; event < 30; ++event)
                count += wheel.add(delta, from + 20 * event, phase) ? 1 : 0;
            return count;
        };
        QCOMPARE(scrolls(-120, 0), 1);
        QCOMPARE(scrolls(120, 600), 1);
        QCOMPARE(scrolls(1, 2000), 0);
        QCOMPARE(scrolls(-4, 3000), 1);
        QCOMPARE(scrolls(-4, 5000, GoesOn), 0);
        QVERIFY(!wheel.add(0, 5600, Begins));
        QCOMPARE(scrolls(-4, 5610, GoesOn), 1);
    }

    void captionsNameTheElement()
    {
        QCOMPARE(pageActionCaption(json(R"({"action_type":"click","bid":"6"})"), form()), "click 6 \"Add\"");
        QCOMPARE(pageActionCaption(json(R"({"action_type":"fill","bid":"3","text":"a"})"), form()),
                 "fill 3 \"New\" ← \"a\"");
        QCOMPARE(actionCaption(json(R"({"action_type":"click","bid":"6"})")), "click 6");
        QCOMPARE(actionCaption(keysAction("\n")), "send_keys Enter");
        QCOMPARE(observationCaption(form()), "http://localhost:5001/todo");
    }

    void picturesAndBoxesAreNotCompared()
    {
        const Turn played = turnOn(pictured(form(), "one", 0));
        QVERIFY(differences(played, turnOn(pictured(form(), "two", 1)), {false}, 9).empty());
        Json elsewhere = pictured(form(), "two", 1);
        elsewhere["url"] = "/";
        QCOMPARE(differences(played, turnOn(elsewhere), {}, 9).size(), 1U);
        QCOMPARE(differences(turnOn({{"screenshot", "a"}}), turnOn({{"screenshot", "b"}}), {}, 9).size(), 1U);
    }

    void madeUpActionsAreOnesThatThePageTakes()
    {
        envstudio::Random random(1);
        QSet<QString> made;
        for (int draw = 0; draw < 400; ++draw)
            made.insert(actionCaption(madeUpPageAction(form(), &random)));
        QCOMPARE(made, QSet<QString>({"fill 3 ← \"Milk\"", "click 4", "click 6", "select_option 7 ← \"Soon\"",
                                      "select_option 7 ← \"Never\"", "scroll up", "scroll down"}));
    }

    void aConversationKeepsOnlyTheLastPages()
    {
        const Functions functions({}, {});
        Json page = pictured(form(), "", 0);
        page["html"] = page["app_state"] = "unseen";
        const Json result{{"observation", page}};
        Conversation conversation(functions, {}, result, false);
        for (int step = 0; step < 5; ++step) {
            conversation.addStep(gotoAction("/"), {}, result);
            conversation.dropOldPages();
        }
        for (const Json &messages : {conversation.withCalls(), conversation.asText()}) {
            const QString all = jsonText(messages);
            QCOMPARE(all.count("RootWebArea"), 3);
            QCOMPARE(all.count("/todo"), 6);
            VERIFY_CONTAINS(jsonText(messages.back()), "Milk");
            QVERIFY(!all.contains(QRegularExpression("unseen|iVBOR|box\\\\")));
        }
    }

    void itemsAreFollowedThroughInsertionsAndRemovals()
    {
        using Pairs = std::vector<ItemPair>;
        QCOMPARE(pairItems(json("[1,2,3]"), json("[1,3]")), Pairs({{0, 0}, {1, -1}, {2, 1}}));
        QCOMPARE(pairItems(json("[1,2]"), json("[0,1,2]")), Pairs({{-1, 0}, {0, 1}, {1, 2}}));
        QCOMPARE(pairItems(json("[1,2,3]"), json("[1,5,3]")), Pairs({{0, 0}, {1, 1}, {2, 2}}));
        QCOMPARE(pairItems(json("[1,1]"), json("[1]")), Pairs({{0, 0}, {1, -1}}));
        QCOMPARE(pairItems(json(R"([{"id":1},{"id":2},{"id":3}])"), json(R"([{"id":3,"a":0},{"id":1}])")),
                 Pairs({{1, -1}, {2, 0}, {0, 1}}));
    }
};

REGISTER_TEST(WebPageTest);

} // namespace es::testing

#include "webpagetest.moc"
