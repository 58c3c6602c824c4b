#include "tests/support/testing.h"

#include "core/edit/yamledit.h"
#include "core/project/yamlfile.h"

#include <rapidcheck.h>

namespace es::testing {

class YamlEditTest : public QObject
{
    Q_OBJECT

private slots:
    void changesOnlyThatValue_data()
    {
        QTest::addColumn<QString>("before");
        QTest::addColumn<QString>("path");
        QTest::addColumn<QString>("value");
        QTest::addColumn<QString>("after");
        const auto row = [](const char *name, const char *before, const char *path, const char *value,
                            const char *after) { QTest::newRow(name) << before << path << value << after; };
        row("comments", "# top\nName:   'a # b'  # why\n\n# next\nodd: [1]\n", "name", "\"it's\"",
            "# top\nName: it's  # why\n\n# next\nodd: [1]\n");
        row("crlf", "a: 1 # c\r\nb: 2", "a", "3", "a: 3 # c\r\nb: 2\r\n");
        row("added", "a: 1\n\n# end\n", "b", "\"yes\"", "a: 1\nb: \"yes\"\n\n# end\n");
        row("removed", "a:\n- 1\n- 2\n# of b\nb: 2\n", "a", "null", "# of b\nb: 2\n");
        row("folded", "a: >\n  one\n  # two\nb: 2\n", "a", "\"1.10\"", "a: \"1.10\"\nb: 2\n");
        row("map", "map: | # m\n  S.\n  ##\n\n# r\nslip: 0\n", "map", "\"#S\\n##\\n\"",
            "map: | # m\n  #S\n  ##\n\n# r\nslip: 0\n");
        row("rows", "map:\n  - S.\n  - '#G'\n", "map", "\"SG\\n\"", "map: |\n  SG\n");
        row("nested", "r:\n    step: 1 # s\n    goal: 2\nz: 1\n", "r.step", "-0.5",
            "r:\n    step: -0.5 # s\n    goal: 2\nz: 1\n");
        row("nested and new", "r:\n    step: 1\n# z\nz: 1\n", "r.goal", "2",
            "r:\n    step: 1\n    goal: 2\n# z\nz: 1\n");
        row("new parent", "z: 1\n...\n", "r.goal", "2", "z: 1\nr:\n  goal: 2\n...\n");
        row("empty parent", "r: # none\nz: 1\n", "r.goal", "2", "r: # none\n  goal: 2\nz: 1\n");
        row("flow", "t:\n  \"$\": {kind: goal, reward: 1} # c\n", "t.$.reward", "2.5",
            "t:\n  \"$\": {kind: goal, reward: 2.5} # c\n");
        row("flow keeps types", "v: {A: '1.10', B: x, C: 007, D: [~, 'no']}\n", "v.B", "\"y z\"",
            "v: {A: \"1.10\", B: y z, C: 007, D: [null, \"no\"]}\n");
        row("flow grows", "v: {}\n", "v.t.a", "1", "v: {t: {a: 1}}\n");
        row("symbols have a case", "t:\n  a: 1\n", "t.A", "2", "t:\n  a: 1\n  A: 2\n");
        row("anchor", "a: &x 1\nb: *x\n", "a", "2",
            "a is written in a way that cannot be changed from here. Change it in the text.");
    }

    void changesOnlyThatValue()
    {
        QFETCH(QString, before);
        QFETCH(QString, path);
        QFETCH(QString, value);
        const Result<QString> edited = withYamlValue(before, path.split('.'), json(value));
        QTEST(edited ? *edited : outcome(edited), "after");
    }

    void anyTextReadsBackAsItWasTyped()
    {
        QVERIFY(rc::check([] {
            const auto letter = rc::gen::elementOf(std::string("ay1 :#'\"\\-[]{},&*!|>%@`~?"));
            const QString typed = toQString(*rc::gen::container<std::string>(letter));
            const Result<QString> edited = withYamlValue("a: 1 # kept\nb: 2\n", {"a"}, typed.toStdString());
            RC_ASSERT(edited && edited->endsWith(" # kept\nb: 2\n"));
            RC_ASSERT(YamlValue::parse(*edited, {}).value()["a"].text() == typed);
            RC_ASSERT(withYamlValue(*edited, {"a"}, 1) == QString("a: 1 # kept\nb: 2\n"));
        }));
    }
};

REGISTER_TEST(YamlEditTest);

} // namespace es::testing

#include "yamledittest.moc"
