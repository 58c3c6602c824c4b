#include "tests/support/sessions.h"

#include "core/schema/sampler.h"

#include <QDir>

#include <rapidcheck.h>

namespace es::testing {

class SchemaTest : public QObject
{
    Q_OBJECT

    static SchemaDocument compiled(const QString &text)
    {
        return SchemaDocument::compile(json(text)).value();
    }

private slots:
    void passesTheOfficialSuite()
    {
        int passed = 0;
        QStringList failures;
        QStringList notCompiled;
        for (const QFileInfo &file : QDir(SCHEMA_SUITE_DIR).entryInfoList({"*.json"})) {
            for (const Json &group : json(readText(file.filePath()).value())) {
                const Result<SchemaDocument> schema = SchemaDocument::compile(group["schema"]);
                if (!schema)
                    notCompiled.append(file.baseName() + ": " + textOf(group["description"]));
                for (const Json &test : schema ? group["tests"] : Json()) {
                    if (validate(schema->root(), test["data"]).empty() == test["valid"].get<bool>())
                        ++passed;
                    else
                        failures.append(file.baseName() + ": " + textOf(test["description"]));
                }
            }
        }
        QVERIFY(passed > 350);
        // Draft 7 ignores the siblings of $ref. Pydantic writes 2020-12, where they count.
        QCOMPARE(failures, QStringList{"ref: ref valid, maxItems ignored"});
        // References to other documents, or by $id, are refused rather than fetched or skipped.
        notCompiled.removeIf([](const QString &name) { return name.startsWith("refRemote"); });
        QCOMPARE(notCompiled, QStringList({"definitions: valid definition", "definitions: invalid definition",
                                           "ref: remote ref, containing refs itself",
                                           "ref: Recursive references between schemas"}));
    }

    void convertsAsPydanticDoes_data()
    {
        QTest::addColumn<QString>("schema");
        QTest::addColumn<QString>("input");
        QTest::addColumn<QString>("expected");
        const auto row = [](const char *schema, const char *input, const char *expected) {
            QTest::addRow("%s %s", schema, input) << schema << input << expected;
        };
        row(R"({"type":"integer"})", R"(" 1_0 ")", "10");
        row(R"({"type":"integer"})", "2.0", "2");
        row(R"({"type":"integer"})", "2.5", "int_from_float");
        row(R"({"type":"integer"})", "1e30", "int_parsing_size");
        row(R"({"type":"number"})", R"("nan")", "finite_number");
        row(R"({"type":"string"})", "1", "string_type");
        row(R"({"anyOf":[{"type":"integer"},{"type":"string"}]})", R"("1")", R"("1")");
        row(R"({"anyOf":[{"type":"integer"},{"type":"array"}]})", R"("1")", "1");
        row(R"({"$ref":"\u0023/$defs/a","$defs":{"a":{"items":{"type":"boolean"}}}})", R"(["yes",0])",
            "[true,false]");
        row(R"({"type":"integer","maximum":9007199254740992})", "9007199254740993", "less_than_equal");
    }

    void convertsAsPydanticDoes()
    {
        QFETCH(QString, schema);
        QFETCH(QString, input);
        Json value = json(input);
        const Violations wrong = validateLeniently(compiled(schema).root(), value);
        QTEST(wrong.empty() ? jsonText(value) : textOf(wrong[0]["type"]), "expected");
    }

    void namesThePlaceOfEachViolation()
    {
        const SchemaDocument schema = compiled(
            R"({"required":["a"],"properties":{"b":{"items":{"properties":{"c":{"type":"integer"}}}}}})");
        QCOMPARE(describeViolations(validate(schema.root(), json(R"({"b":[{},{"c":"x"}]})"))),
                 "b[1].c: Input should be a valid integer; a: Field required");
    }

    void endsOnSchemasThatLoop()
    {
        for (const char *text : {R"({"$ref":"\u0023"})",
                                 R"({"anyOf":[{"$ref":"\u0023"},{"$ref":"\u0023"},{"$ref":"\u0023"}]})"}) {
            const SchemaDocument schema = compiled(text);
            QVERIFY(!validate(schema.root(), 1).empty());
        }
    }

    void samplesFitAndFollowTheSeed()
    {
        const SharedEnvironment environment = probeEnvironment();
        QVERIFY(rc::check([&](std::uint64_t seed) {
            envstudio::Random first(seed);
            envstudio::Random second(seed);
            const std::optional<Json> action = sample(environment->action.root(), first);
            RC_ASSERT(action && validate(environment->action.root(), *action).empty());
            RC_ASSERT(sameJson(*action, *sample(environment->action.root(), second)));
        }));
    }

    void samplingAdmitsDefeat()
    {
        envstudio::Random random(1);
        QVERIFY(
            !sample(compiled(R"({"type":"string","pattern":"^[0-9]{5}$","maxLength":4})").root(), random));
    }

    void samplingFollowsAPatternAndSpellsNoCommand()
    {
        envstudio::Random random(1);
        for (const auto &[pattern, shape] :
             {std::pair("^[0-9]{5}$", "^[0-9]{5}$"),
              {"^(up|down)-[A-Z]\\d{1,2}(\\.x)?$", "^(up|down)-[QXZ]\\d\\d?(\\.x)?$"},
              {"^\\w+ [^ ]{2}$", "^[qxz]+ [qxz]{2}$"}}) {
            const auto schema = SchemaDocument::compile({{"type", "string"}, {"pattern", pattern}});
            const QString text = textOf(sample(schema->root(), random).value_or(nullptr));
            QVERIFY2(text.contains(QRegularExpression(shape)), qPrintable(text));
        }
    }
};

REGISTER_TEST(SchemaTest);

} // namespace es::testing

#include "schematest.moc"
