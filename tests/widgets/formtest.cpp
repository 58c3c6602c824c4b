#include "tests/support/generators.h"
#include "tests/support/zoodesktop.h"

#include "core/schema/sampler.h"
#include "core/schema/validator.h"
#include "widgets/forms/schemaform.h"
#include "widgets/views/boardview.h"
#include "widgets/views/chessview.h"

#include <rapidcheck.h>

namespace es::testing {

class FormTest : public QObject, public ZooDesktop
{
    Q_OBJECT

    bool showsLabel(const QString &text) const
    {
        return std::ranges::any_of(m_desktop->window.findChildren<QLabel *>(), [&](const QLabel *label) {
            return label->isVisible() && label->text() == text;
        });
    }

    /// Does what a person might to one of the form's controls.
    static void fiddleWith(SchemaForm &form, envstudio::Random &random)
    {
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        const QWidgetList controls = ui::tabStopsOf(&form);
        QWidget *control = controls[random.between(0, controls.size() - 1)];
        const QString typed =
            random.pick(QStringList{"", "1", "2.5", "-7", "ab", "true", "null", "1, 2", "[", "{}"});
        if (auto *line = qobject_cast<QLineEdit *>(control))
            line->setText(typed);
        else if (auto *box = qobject_cast<QPlainTextEdit *>(control))
            box->setPlainText(typed);
        else if (auto *list = qobject_cast<QComboBox *>(control))
            list->setCurrentIndex(static_cast<int>(random.between(0, list->count() - 1)));
        else
            qobject_cast<QPushButton *>(control)->click();
    }

private slots:
    void init() { m_folder.emplace(); }
    void cleanup() { m_desktop.reset(); }

    void whatAFormLetsThroughFitsItsSchema()
    {
        int passed = 0;
        int held = 0;
        QVERIFY(rc::check([&](std::uint64_t seed) {
            envstudio::Random random(seed);
            const SchemaDocument schema = SchemaDocument::compile(anyActionSchema(random)).value();
            SchemaForm form([](const std::string &) { return false; });
            form.setSchema(schema, {});
            const Json fitting = sample(schema.root(), random).value();
            form.setDraft(fitting);
            RC_ASSERT(sameJson(form.draft(), fitting) && form.check().has_value());
            for (int edits = 0; edits < 10; ++edits) {
                fiddleWith(form, random);
                const bool passes = form.check().has_value();
                ++(passes ? passed : held);
                RC_LOG() << dumpJson(form.draft()) << '\n';
                RC_ASSERT(!passes || validate(schema.root(), form.draft()).empty());
            }
            const Json anything = anyJson(random);
            form.setDraft(anything);
            RC_ASSERT(sameJson(form.draft(), anything));
        }));
        QVERIFY(passed > 100 && held > 100);
    }

    void aSchemaThatRequiresItselfEnds()
    {
        SchemaForm form([](const std::string &) { return false; });
        form.setSchema(
            SchemaDocument::compile(
                json(
                    R"({"type":"object","properties":{"a":{"$ref":"\u0023"},"b":{"$ref":"\u0023"}},"required":["a","b"]})"))
                .value(),
            {});
        QVERIFY(form.findChildren<FieldEditor *>().size() < 1000);
        QVERIFY(!form.check());
    }

    void scalarsShowWhatTheyMeanAndStayOutIfLeftAlone()
    {
        Desktop &desktop = open("scalars");
        QVERIFY(showsLabel("How fast to go") && showsLabel("number, 0 to 1") && !desktop.find("metadata"));
        QCOMPARE(desktop.read("mode"), "walk by default");
        QCOMPARE(desktop.get<QLineEdit>("throttle")->placeholderText(), "0.5 by default");
        desktop.step();
        QCOMPARE(desktop.shown("/observation/sent"), R"({"gear":"low","limit":null})");

        desktop.choose("spare_gear", "high");
        desktop.choose("brakes", "false");
        desktop.fill("throttle", "1");
        desktop.fill("label", "12");
        desktop.step();
        QCOMPARE(
            desktop.shown("/observation/sent"),
            R"({"gear":"low","spare_gear":"high","throttle":1.0,"limit":null,"brakes":false,"label":"12"})");
    }

    void aWrongFieldIsMarkedAndCanBeSentAnyway()
    {
        Desktop &desktop = open("scalars");
        desktop.fill("throttle", "2");
        QCOMPARE(desktop.read("Problem with throttle"), "Input should be less than or equal to 1");
        desktop.step();
        QCOMPARE(desktop.read("Action problem"), "throttle: Input should be less than or equal to 1");
        desktop.click("Send anyway");
        WAIT_UNTIL(desktop.read("Action problem").startsWith("The environment refused it: throttle"));
        QVERIFY(!desktop.find("Send anyway"));
        desktop.fill("throttle", "");
        QCOMPARE(desktop.read("Problem with throttle"), "(hidden)");
        QCOMPARE(desktop.read("Step"), "0");
    }

    void theFormAndTheJsonStayInStep()
    {
        Desktop &desktop = open("scalars");
        desktop.unfoldJson();
        desktop.fill("Action as JSON", R"({"gear":"high","limit":3,"label":null,"odd":1})");
        QCOMPARE(desktop.read("gear") + desktop.read("limit"), "high3");
        desktop.fill("limit", "4");
        QCOMPARE(desktop.read("Action as JSON"), R"({"odd":1,"gear":"high","limit":4,"label":null})");
        desktop.step();
        VERIFY_CONTAINS(desktop.read("Action problem"), "odd: Extra inputs are not permitted");
        desktop.step("{\"gear\":");
        VERIFY_CONTAINS(desktop.read("Action problem"), "Invalid JSON");
        QVERIFY(!desktop.find("Send anyway"));
    }

    void listsMapsAndNestedObjectsAreBuiltUp()
    {
        Desktop &desktop = open("collections");
        desktop.fill("values", "1, 2.5");
        desktop.fill("name", "home");
        desktop.fill("amount", "lots");
        for (const char *tag : {"gone", "kept"}) {
            desktop.click("Add to tags");
            Desktop::type(tag);
        }
        desktop.click("Remove tags 1");
        desktop.click("Add to weights");
        Desktop::type("w\t5");
        desktop.click("Include then");
        desktop.get("Include then")->setFocus();
        Desktop::type("\tpark");
        desktop.step();
        QCOMPARE(
            desktop.shown("/observation/sent"),
            R"({"values":[1.0,2.5],"tags":["kept"],"weights":{"w":5},"start":{"name":"home","then":{"name":"park"}},"amount":"lots"})");

        desktop.unfoldJson();
        desktop.fill(
            "Action as JSON",
            R"({"values":[],"start":{"name":""},"stops":[{"name":"a","minutes":0}],"options":{"k":[1]}})");
        QCOMPARE(desktop.read("options 1"), "[1]");
        QCOMPARE(desktop.read("Problem with minutes"), "Input should be greater than 0");
    }

    void aUnionIsPickedByItsTag()
    {
        Desktop &desktop = open("union");
        desktop.choose("Kind of action", "say");
        desktop.fill("words", "hi");
        desktop.step();
        QCOMPARE(desktop.shown("/observation/sent"), R"({"type":"say","words":"hi"})");
        desktop.unfoldJson();
        desktop.fill("Action as JSON", R"({"type":"walk","steps":0})");
        QCOMPARE(desktop.read("Kind of action"), "walk");
        QCOMPARE(desktop.read("Problem with steps"), "Input should be greater than or equal to 1");
    }

    void codeGetsLinesAndEarlierActionsComeBack()
    {
        Desktop &desktop = open("code");
        Desktop::type("if x:\r\ty\rz");
        desktop.step();
        QCOMPARE(desktop.shown("/observation/sent/code"), "\"if x:\\n    y\\n    z\"");
        desktop.step(R"({"code":"second"})");
        desktop.fill("code", "");
        Desktop::press(Qt::Key_Up, Qt::AltModifier);
        QCOMPARE(desktop.read("code"), "second");
        desktop.pick("Earlier", {"if x:\\n    y\\n    z"});
        QCOMPARE(desktop.read("code"), "if x:\n    y\n    z");
    }

    void toolsHaveFormsAndResults()
    {
        Desktop &desktop = open("tools");
        QVERIFY(showsLabel("Adds numbers up."));
        desktop.fill("numbers", "1,2");
        desktop.step();
        QCOMPARE(desktop.read("Transcript"), "Start Step 1 add(numbers=[1,2]) sum 3.0");
        desktop.step(R"({"type":"call_tool","tool_name":"fail","arguments":{"reason":"why"}})");
        QCOMPARE(desktop.read("Tool") + ' ' + desktop.read("reason"), "fail why");
        VERIFY_CONTAINS(desktop.read("Transcript"), "error Error calling tool 'fail': why");
    }

    void aSecretIsSentButNeverShownOrStored()
    {
        const QString secret = "hunter2-hunter2";
        Desktop &desktop = open("secret");
        desktop.fill("temp_api_key", secret);
        desktop.fill("pin", "9z9z");
        desktop.unfoldJson();
        QCOMPARE(desktop.read("Action as JSON"), R"({"query":"","temp_api_key":"••••••","pin":"••••••"})");
        auto *box = desktop.get<QPlainTextEdit>("Action as JSON");
        box->setPlainText(box->toPlainText().replace(R"("")", R"("q")"));
        desktop.step();
        QCOMPARE(desktop.shown("/observation/digest").mid(1, 64),
                 QCryptographicHash::hash(secret.toUtf8(), QCryptographicHash::Sha256).toHex());
        QCOMPARE(desktop.shown("/observation/log"), R"("used <secret:temp_api_key>")");
        desktop.click("Bind key");
        Desktop::press(Qt::Key_S);
        desktop.openTab("Wire", "History");
        const QString onScreen = desktop.read("temp_api_key") + desktop.column("Wire", 4).join(' ');
        QVERIFY(onScreen.contains(R"("pin":"<secret:pin>")"));
        const QString episode = desktop.studio.play.episode()->path();
        m_desktop.reset();
        for (const QString &text :
             {onScreen, readText(episode).value(), readText(m_folder->filePath("settings.ini")).value()})
            QVERIFY2(text.contains("<secret:") && !text.contains(secret) && !text.contains("9z9z"),
                     qPrintable(text));

        Desktop later(m_folder->path(), episode);
        Desktop::press(Qt::Key_End);
        later.click("Branch here");
        for (const QString &value : {secret, QString("9z9z")}) {
            Desktop::activate(later.get("Secret")->window());
            Desktop::type(value + '\r');
        }
        WAIT_UNTIL(later.isReady());
        QCOMPARE(later.read("Step") + later.read("On show"), "1(hidden)");
    }

    void resetTakesAnyArguments()
    {
        Desktop &desktop = open("code");
        desktop.click("Reset arguments");
        desktop.fill("Reset arguments as JSON", R"({"level":[1]})");
        Desktop::press(Qt::Key_Return);
        WAIT_FOR_EQUAL(desktop.shown("/observation/arguments"), R"({"level":[1]})");
    }

    void legalActionsAreButtonsAndColumnsCanBeClicked()
    {
        Desktop &desktop = open("nested_board");
        for (int step = 1; step <= 3; ++step) {
            desktop.click("Legal: 2");
            WAIT_FOR_EQUAL(desktop.read("Step"), toQString(step));
        }
        QVERIFY(!desktop.find("Legal: 2") && desktop.find("Legal: 3"));
        auto *board = desktop.get<BoardView>("Board");
        QTest::mouseClick(board, Qt::LeftButton, {}, board->cellRect(0, 1).center().toPoint());
        QCOMPARE(desktop.read("column") + desktop.read("Step"), "13");
        QTest::mouseDClick(board, Qt::LeftButton, {}, board->cellRect(0, 3).center().toPoint());
        WAIT_FOR_EQUAL(desktop.shown("/observation/board/2"), "[0,0,1,-1]");
    }

    void cellsAndSquaresFillTheAction()
    {
        open("flat_board").fill("litres", "9");
        auto *board = m_desktop->get<BoardView>("Board");
        QTest::mouseClick(board, Qt::LeftButton, {}, board->cellRect(1, 4).center().toPoint());
        m_desktop->unfoldJson();
        QVERIFY(sameJson(json(m_desktop->read("Action as JSON")), {{"x", 4}, {"y", 1}, {"litres", 9}}));

        auto *chess = open("chess").get<ChessView>("Chess board");
        for (const char *square : {"d2", "e2", "e4"})
            QTest::mouseClick(chess, Qt::LeftButton, {}, chess->squareRect(square).center().toPoint());
        QCOMPARE(m_desktop->read("move"), "e2e4");
        Desktop::press(Qt::Key_Return);
        WAIT_UNTIL(m_desktop->read("Chess board").contains("/4P3/"));
    }

    void keysAreRememberedForEachEnvironment()
    {
        open("nested_board").fill("column", "1");
        m_desktop->runCommand("bind a key");
        Desktop::press(Qt::Key_R, Qt::ControlModifier);
        VERIFY_CONTAINS(m_desktop->read("Key binding"), "Ctrl+R is taken: Reset the episode");
        Desktop::press(Qt::Key_Left);
        Desktop::press(Qt::Key_Left);
        WAIT_FOR_EQUAL(m_desktop->shown("/observation/board/2"), "[0,1,0,0]");

        QVERIFY(!open("chess").find("Unbind Left"));
        open("nested_board").get("Unbind Left");
        Desktop::press(Qt::Key_Left);
        WAIT_FOR_EQUAL(m_desktop->read("Step"), "1");
        m_desktop->click("Unbind Left");
        WAIT_UNTIL(!m_desktop->find("Unbind Left"));
        Desktop::press(Qt::Key_Left);
        QVERIFY(m_desktop->isReady() && m_desktop->studio.play.episode()->stepCount() == 1);
    }
};

REGISTER_TEST(FormTest);

} // namespace es::testing

#include "formtest.moc"
