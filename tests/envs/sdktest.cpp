#include "tests/support/sessions.h"

namespace es::testing {

using envstudio::NoFields;
using envstudio::Random;

struct ClashingState
{
    int steps = 0;
    void declare(auto &field) { field("step_count", steps); }
};

template<typename State, bool ReservedName>
struct Door
{
    static constexpr envstudio::Info info{.name = "door", .maxSessions = 1};
    static void tools(auto &tool)
    {
        tool("knock", "Fails.", &Door::knock);
        tool(ReservedName ? "close" : "open", "Wins.", &Door::open);
    }
    envstudio::Step<NoFields> reset(const NoFields &, Random &) { return {}; }
    int knock(const NoFields &, Random &) { throw std::runtime_error("nobody home"); }
    envstudio::Step<bool> open(const NoFields &, Random &) { return {true, 2.0, true}; }
    State state() const { return {}; }
};

struct Word
{
    std::string text;
    void declare(auto &field) { field("text", text); }
};

struct ClashingArguments
{
    int index = 0;
    void declare(auto &field) { field("index", index); }
};

template<typename Arguments, bool HasEmptySplit = false>
struct Dictation
{
    static constexpr envstudio::Info info{.name = "dictation"};
    static std::vector<envstudio::Split<Word>> tasks()
    {
        return {{"train", {{"ant"}, {"bee"}}}, {"test", std::vector<Word>(HasEmptySplit ? 0 : 1, {"cat"})}};
    }
    envstudio::Step<Word> reset(const Arguments &, const Word &task, Random &) { return {task}; }
    envstudio::Step<Word> step(const Word &, Random &) { return {}; }
    NoFields state() const { return {}; }
};

class SdkTest : public QObject
{
    Q_OBJECT

    template<typename Type>
    static Result<SharedEnvironment> load()
    {
        return Environment::load(envstudio::environmentTable<Type>());
    }

private slots:
    void oneDeclarationGivesTheSchema()
    {
        const Json fields = probeEnvironment()->schemas["action"]["properties"];
        QCOMPARE(jsonText(fields["count"]),
                 R"({"type":"integer","minimum":0,"maximum":5,"default":1,"description":"How many"})");
        QCOMPARE(jsonText(fields["weights"]),
                 R"({"type":"object","additionalProperties":{"type":"number"},"default":{}})");
        QCOMPARE(
            jsonText(fields["point"]["anyOf"][0]),
            R"({"type":"object","properties":{"x":{"type":"integer","minimum":-128,"maximum":127},)"
            R"("y":{"type":"integer","minimum":-128,"maximum":127,"default":9}},"required":["x"],"additionalProperties":false})");
        QCOMPARE(jsonText(probeEnvironment()->schemas["reset"]["properties"]["refuse"]),
                 R"({"type":"boolean","default":false})");
    }

    void everyKindOfFieldCrossesTheAbiBothWays()
    {
        const QString action =
            R"({"command":"inspect","count":3,"ratio":0.1,"flag":true,"word":"é😀\n","maybe":-9223372036854775808,)"
            R"("numbers":[1,2],"point":{"x":-128,"y":127},"weights":{"a":1.0,"b":1e-07},"text":"a\u0000b"})";
        QCOMPARE(jsonText(Player(probeEnvironment()).step(json(action))["observation"]["seen"]), action);
    }

    void integersAreNeverWrappedAround()
    {
        Player player(probeEnvironment());
        QCOMPARE(textOf(player.step(json(R"({"point":{"x":128}})"))["code"]), "VALIDATION_ERROR");
        QCOMPARE(textOf(player.step(json(R"({"maybe":9223372036854775808})"))["message"]),
                 "maybe does not fit in 64 bits");
    }

    void failuresBecomeErrorsAndTheSessionLives()
    {
        Player player(probeEnvironment());
        QCOMPARE(jsonText(player.step({{"command", "throw"}})),
                 R"({"message":"broken on purpose","code":"EXECUTION_ERROR"})");
        QCOMPARE(textOf(player.step({{"command", "throw_oddly"}})["code"]), "EXECUTION_ERROR");
        VERIFY_CONTAINS(textOf(player.step({{"command", "nan"}})["message"]), "reward of NaN");
        QCOMPARE(jsonText(player.step(Json::object())["reward"]), "1.0");
    }

    void aRefusedResetKeepsTheGenerator()
    {
        Player disturbed(probeEnvironment());
        Player undisturbed(probeEnvironment());
        disturbed.reset({{"seed", 1}});
        undisturbed.reset({{"seed", 1}});
        QCOMPARE(textOf(disturbed.reset({{"seed", 2}, {"refuse", true}})["message"]), "reset refused");
        QCOMPARE(jsonText(disturbed.step({{"command", "draw"}})),
                 jsonText(undisturbed.step({{"command", "draw"}})));
    }

    void aToolCanFailRewardAndEnd()
    {
        Player player(load<Door<NoFields, false>>().value());
        QCOMPARE(jsonText(player.step({{"tool_name", "knock"}})["observation"]["error"]),
                 R"({"error_type":"execution_error","message":"nobody home"})");
        for (const char *expected : {"[true,2.0,true]", "[true,0.0,true]"}) {
            const Json result = player.step({{"tool_name", "open"}});
            QCOMPARE(jsonText({result["observation"]["result"]["data"], result["reward"], result["done"]}),
                     expected);
        }
    }

    void anEnvironmentCanAllowFewerSessions()
    {
        SessionPool pool(load<Door<NoFields, false>>().value(), 100);
        QVERIFY(pool.open("first"));
        QCOMPARE(jsonText(pool.open("second").error().details), R"({"active_sessions":1,"max_sessions":1})");
    }

    void reservedNamesAndNewerPluginsAreRefused()
    {
        VERIFY_CONTAINS(outcome(load<Door<NoFields, true>>()), "No tool can be named \"close\"");
        VERIFY_CONTAINS(outcome(load<Door<ClashingState, false>>()), "\"step_count\"");
        es_environment newer = envstudio::environmentTable<probe::Probe>();
        ++newer.abi_version;
        QCOMPARE(Environment::load(newer).error().code, ErrorCode::NewerFormat);
    }

    void theResetGetsTheChosenTask()
    {
        Player player(load<Dictation<NoFields>>().value());
        const auto wordFor = [&](const char *arguments) {
            const Json reply = player.reset(json(arguments));
            return textOf(hasMember(reply, "code") ? reply["message"] : reply["observation"]["text"]);
        };
        QCOMPARE(wordFor(R"({"index": 1, "seed": 0})"), "bee");
        QCOMPARE(wordFor(R"({"split": "test"})"), "cat");
        QCOMPARE(wordFor(R"({"seed": 4, "split": null})") + wordFor(R"({"seed": 5})"), "antbee");
        QCOMPARE(wordFor(R"({"index": 2})"),
                 "The split train has 2 tasks, so there is none with the index 2.");
        VERIFY_CONTAINS(wordFor(R"({"index": 99999999999999999999999})"), "there is none");
        VERIFY_CONTAINS(wordFor(R"({"split": "dev"})"), "Invalid reset arguments");
        VERIFY_CONTAINS(outcome(load<Dictation<ClashingArguments>>()),
                        "\"index\", which the server provides");
        VERIFY_CONTAINS(outcome(load<Dictation<NoFields, true>>()), "The split test has no task.");
    }

    void randomIsSplitMix64()
    {
        Random random(0);
        QCOMPARE(random.next(), 0xe220a8397b1dcdafU);
        QCOMPARE(random.next(), 0x6e789e6aa1b965f4U);
        QSet<std::int64_t> seen;
        for (int draw = 0; draw < 100; ++draw)
            seen.insert(random.between(-1, 1));
        QCOMPARE(seen, QSet<std::int64_t>({-1, 0, 1}));
        QVERIFY(random.between(INT64_MIN, INT64_MAX) != random.between(INT64_MIN, INT64_MAX));
    }
};

REGISTER_TEST(SdkTest);

} // namespace es::testing

#include "sdktest.moc"
