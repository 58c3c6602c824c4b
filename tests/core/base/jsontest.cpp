#include "tests/support/testing.h"

#include "core/base/jsonwriter.h"

#include <rapidcheck.h>

namespace es::testing {

class JsonTest : public QObject
{
    Q_OBJECT

private slots:
    void keepsOrderAndNumberKinds()
    {
        const QString text = R"({"z":1.0,"a":1,"big":18446744073709551615,"m":{"y":[],"b":null}})";
        QCOMPARE(jsonText(json(text)), text);
    }

    void lastOfEqualKeysWins()
    {
        QCOMPARE(jsonText(json(R"({"a":1,"b":2,"a":3})")), R"({"a":3,"b":2})");
        QString many = "{";
        for (int index = 0; index < 300'000; ++index)
            many += compose("\"k%1\":0,", index);
        const Json parsed = json(many + R"("k0":7})");
        QCOMPARE(parsed.size(), 300'000);
        QCOMPARE(jsonText(member(parsed, "k0")), "7");
    }

    void limitsNesting()
    {
        const auto nested = [](int depth) {
            return outcome(parseJson(QString(depth, '[') + QString(depth, ']')));
        };
        QCOMPARE(nested(128), "ok");
        VERIFY_CONTAINS(nested(129), "limit of 128");
        VERIFY_CONTAINS(nested(1'000'000), "limit of 128");
    }

    void refusesWhatIsNotJson()
    {
        for (const QString &text :
             QStringList{"", "{", "{} x", "NaN", "1e999", R"("\ud800")", QString("{}") + QChar(0) + 'x'})
            VERIFY_CONTAINS(outcome(parseJson(text)), "Invalid JSON");
    }

    void equalityIgnoresOrder()
    {
        QVERIFY(sameJson(json(R"({"a":1,"b":[{"c":2,"d":3}]})"), json(R"({"b":[{"d":3,"c":2.0}],"a":1})")));
        QVERIFY(!sameJson(json(R"({"a":null})"), json(R"({"b":null})")));
        QVERIFY(!sameJson(json("[1,2]"), json("[2,1]")));
        QVERIFY(!sameJson(json("1"), json("true")));
    }

    void anyBytesAreWrittenAsValidJson()
    {
        QVERIFY(rc::check([](const std::string &bytes) {
            JsonWriter out;
            out.string(bytes);
            RC_ASSERT(json(toQString(out.take())).is_string());
        }));
    }

    void writtenValuesReadBackEqual()
    {
        QVERIFY(rc::check([](double number, std::int64_t integer, const std::vector<std::uint16_t> &codes) {
            std::u32string codePoints;
            for (const std::uint16_t code : codes)
                codePoints += static_cast<char32_t>(code < 0xd800 ? code : code + 0x10000);
            const std::string text = "a" + QString::fromStdU32String(codePoints).toStdString();
            JsonWriter out;
            out.beginList();
            out.number(number);
            out.integer(integer);
            out.string(text);
            out.endList();
            const Json read = parseJson(std::string_view(out.take())).value();
            RC_ASSERT(read[0].is_number_float() && read[0].get<double>() == number);
            RC_ASSERT(read[1].get<std::int64_t>() == integer);
            RC_ASSERT(stringOf(read[2]) == text);
        }));
    }

    void composeLeavesPercentSignsOfUsersAlone()
    {
        QCOMPARE(compose("%1 and %2", "100%2", 7), "100%2 and 7");
    }
};

REGISTER_TEST(JsonTest);

} // namespace es::testing

#include "jsontest.moc"
