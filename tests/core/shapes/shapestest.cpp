#include "tests/support/generators.h"
#include "tests/support/testing.h"

#include "core/schema/sampler.h"
#include "core/schema/validator.h"
#include "core/shapes/chess.h"
#include "core/shapes/gridscene.h"
#include "core/shapes/mapscene.h"
#include "core/shapes/moves.h"
#include "core/shapes/overview.h"
#include "core/shapes/picture.h"
#include "core/shapes/records.h"
#include "core/shapes/trail.h"
#include "core/shapes/transcript.h"
#include "core/shapes/vectors.h"
#include "core/shapes/winning.h"

#include <rapidcheck.h>

namespace es::testing {

class ShapesTest : public QObject
{
    Q_OBJECT

    static Turn turnWith(const Json &observation, qint64 step = 1, const Json &action = Json::object())
    {
        return {step, action, Json::object(), 0, share({{"observation", observation}})};
    }

    static QString drawn(const QString &value, const BoardStyle &style = {})
    {
        const Turn turn = turnWith({{"cells", json(value)}});
        const Board board = boardOf(ObservedField::of(turn, "/observation/cells"), style);
        QString text;
        for (int index = 0; index < board.rows * board.columns; ++index)
            text += (index == 0                   ? ""
                     : index % board.columns == 0 ? "/"
                                                  : ",")
                    + board.text(index / board.columns, index % board.columns);
        return text;
    }

    static SchemaDocument actionWith(const QString &properties, const QString &required = {})
    {
        return SchemaDocument::compile(
                   json(compose(R"({"properties":{%1},"required":[%2]})", properties, required)))
            .value();
    }

private slots:
    void aTranscriptThatWasJoinedLateBeginsWithItsAction()
    {
        Episode episode;
        Turn turn{3, {{"answer", "twelve"}}};
        turn.result = share({{"observation", {{"message", "Wrong"}}}});
        episode.append(turn);
        const QString text = mapped(transcriptDocument(episode, 0), [](const Passage &each) {
                                 return each.label + each.text;
                             }).join(' ');
        QVERIFY2(text.contains("joined after its reset"), qPrintable(text));
        QVERIFY2(text.contains("Step 3") && text.contains("twelve") && !text.contains("Start"),
                 qPrintable(text));
    }

    void boxesThatStartOnTheirTargetsWinNothing()
    {
        const auto wins = [](const char *tile, int column, bool isSolved) {
            Turn turn{1};
            turn.state = share({{"agent_x", 0},
                                {"agent_y", column},
                                {"grid", Json::array({{"floor", "box_on_target", tile}})}});
            turn.result = share({{"metadata", {{"solved", isSolved}}}});
            return isWon(turn).value();
        };
        QVERIFY(!wins("goal", 0, false));
        QVERIFY(wins("goal", 0, true) && wins("goal", 2, false) && wins("floor", 0, false));
    }

    void boardsFollowTheirStyle()
    {
        QCOMPARE(drawn("[[1,2,3],[4,5]]"), "1,2,3/4,5,");
        QCOMPARE(drawn("[[1,2,3],[4,5,6]]", {.firstIsRow = false}), "1,4/2,5/3,6");
        QCOMPARE(drawn("[1,2,3,4,5,6]", {.columns = 2, .countsUpward = true}), "5,6/3,4/1,2");
        QCOMPARE(drawn(R"("a😀cd")", {.rows = 2}), "a,😀/c,d");
        QCOMPARE(drawn(R"("| X | O |\n|---|---|\n|   | X |")"), "X,O/,X");
        QCOMPARE(drawn("[[0.25,2048]]"), "0.25,2048");
    }

    void theRowsOfAQueryAreNoBoard()
    {
        const auto isBoard = [](const char *columns) {
            const Turn turn =
                turnWith(json(compose(R"({"columns":%1,"rows":[[1,2,3],[4,5,6],[7,8,9]]})", columns)));
            return looksLikeBoard(ObservedField::of(turn, "/observation/rows"));
        };
        QVERIFY(isBoard("3"));
        QVERIFY(!isBoard(R"(["a","b","c"])"));
    }

    void pixelsComeInAnyOrderOfChannels()
    {
        const auto hex = [](const char *observation) {
            const Turn turn = turnWith(json(observation));
            return pixelsOf(ObservedField::of(turn, "/observation/frame"), {}).rgb.toHex();
        };
        QCOMPARE(hex(R"({"frame":[[[1,2,3,9],[4,5,300,9]]]})"), "0102030405ff");
        QCOMPARE(hex(R"({"frame":[2,4,3,5,6,7],"frame_shape":[3,1,2]})"), "020306040507");
        QCOMPARE(hex(R"({"frame":[[0.0,1.0]]})"), "000000ffffff");
    }

    void learnsWhichWayAPositionRuns()
    {
        const auto axes = [](const char *action, const char *observation) {
            const auto episode = std::make_shared<Episode>();
            episode->append(turnWith({{"x", 0}, {"y", 0}}, 0));
            episode->append(turnWith(json(observation), 1, {{"go", action}}));
            const MapScene found = MapReader(episode, {}, {}).sceneAt(1, episode->turn(1), {});
            return QString(found.firstIsRow ? "x" : "y") + (found.countsUpward ? " up" : " down");
        };
        QCOMPARE(axes("DOWN", R"({"x":1,"y":0})"), "x down");
        QCOMPARE(axes("move_north", R"({"x":0,"y":1})"), "y up");
        QCOMPARE(axes("right", R"({"x":0,"y":1})"), "x down");
        QCOMPARE(axes("setup", R"({"x":1,"y":0})"), "y down");
        QCOMPARE(axes("3", R"({"x":1,"y":0,"maze":[[0,1,0],[0,1,0],[0,0,0]]})"), "x down");
    }

    void aTrailHoldsEachEdgeOnce()
    {
        Trail trail;
        for (int turn = 0; turn < 1000; ++turn)
            trail.add(0, turn < 998 ? turn % 2 : turn - 996, turn != 999);
        QCOMPARE(trail.edgesUntil(0).size(), 0U);
        QCOMPARE(trail.edgesUntil(997).size(), 1U);
        QCOMPARE(trail.edgesUntil(999).size(), 2U);
    }

    void thinningKeepsEverySpike()
    {
        std::vector<double> values(100'000, 1.0);
        values[54'321] = 9;
        values[7] = noNumber;
        const Curve curve = thinned(values, 200);
        QVERIFY(curve.y.size() <= 400);
        QCOMPARE(curve.x[curve.y.indexOf(9)], 54'321.0);
    }

    void legalMovesFindTheirField()
    {
        const auto moves = [](const char *observation, const SchemaDocument &action) {
            QString text;
            for (const LegalMove &move : legalMovesOf(json(observation), action.root(), 9))
                text += jsonText(move.fields);
            return text;
        };
        const SchemaDocument two =
            actionWith(R"("a":{"type":"integer"},"b":{"type":"integer"},"c":{"type":"string"})", R"("b")");
        QCOMPARE(moves(R"({"legal_actions":[0,3]})", two), R"({"b":0}{"b":3})");
        QCOMPARE(moves(R"({"legal_moves":["e4",{"b":1}]})", two), R"({"c":"e4"}{"b":1})");
        QCOMPARE(moves(R"({"action_mask":[0,1]})", two), R"({"b":0}{"b":1})");
        QCOMPARE(moves(R"({"action_mask":[1,0,1]})", two), R"({"b":0}{"b":2})");
        QCOMPARE(moves(R"({"legal_actions":[1]})", actionWith(R"("a":{},"b":{})")), "");
    }

    void aCellFillsOnlyAPlainPlace()
    {
        const auto filled = [](const char *properties) {
            return jsonText(fieldsForCell(actionWith(properties).root(), {1, 2, 5}).value_or(nullptr));
        };
        QCOMPARE(filled(R"("row":{},"col":{})"), R"({"row":1,"col":2})");
        QCOMPARE(filled(R"("x":{},"y":{})"), R"({"x":2,"y":1})");
        QCOMPARE(filled(R"("position":{"type":"integer"})"), R"({"position":7})");
        QCOMPARE(filled(R"("position":{"type":"array"})"), R"({"position":[1,2]})");
        QCOMPARE(filled(R"("action":{"type":"integer"},"x":{})"), "null");
    }

    void anyValueCanBeShownInAnyView()
    {
        QVERIFY(rc::check([](std::uint64_t seed) {
            envstudio::Random random(seed);
            for (int round = 0; round < 30; ++round) {
                Turn turn = turnWith(
                    {{"grid", anyJson(random)}, {"shape", anyJson(random, 1)}, {"any", anyJson(random)}}, 1,
                    anyJson(random));
                turn.state = share(anyJson(random));
                const ObservedField field = ObservedField::of(turn, "/observation/grid");
                const BoardStyle style{static_cast<int>(random.between(0, 2)),
                                       static_cast<int>(random.between(0, 2)), random.chance(0.5)};
                const Board board = boardOf(field, style);
                RC_ASSERT(std::ssize(board.cells) + std::ssize(board.numbers)
                          == qsizetype{board.rows} * board.columns);
                const Pixels pixels = pixelsOf(field, style);
                RC_ASSERT(pixels.rgb.size() == 3LL * pixels.width * pixels.height);
                const Records records(field.value);
                for (int cell = 0; cell < records.rowCount() * records.headings().size(); ++cell)
                    RC_ASSERT(records.text(cell % records.rowCount(), cell / records.rowCount(), 9).size()
                              <= 9);
                RC_ASSERT(!curvesOf(field, 2).empty() && !toolDocument(field.value, turn).empty()
                          && !terminalDocument(field.value, turn).empty());
                RC_ASSERT(!overviewDocument(turn, Schema()).empty()
                          && chatDocument(field.value).size() <= field.value.size());
                RC_ASSERT(legalMovesOf(*turn.state, Schema(), 2).size() <= 2);
                const auto episode = std::make_shared<Episode>();
                episode->append(turn);
                const MapScene scene = MapReader(episode, "/observation/grid", {}).sceneAt(0, turn, style);
                RC_ASSERT(scene.world->isEmpty()
                          || (scene.bounds.isValid() && !scene.description().isEmpty()));
            }
        }));
    }

    void aPawnOnTheLastRankBecomesAQueen()
    {
        const ChessPosition position = chessPositionOf("7k/P7/8/8/8/8/8/K7 w - - 0 1").value();
        QVERIFY(position.hasPieceToMove(8) && !position.hasPieceToMove(7) && !position.hasPieceToMove(0));
        QCOMPARE(position.move(8, 0), "a7a8q");
        QCOMPARE(position.move(56, 57), "a1b1");
    }

    void aHugeValueIsCutShort()
    {
        const Turn turn =
            turnWith({{"text", std::string(1'000'000, 'x')}, {"list", Json::array_t(100'000, "some words")}});
        qsizetype length = 0;
        for (const Passage &passage : overviewDocument(turn, Schema()))
            length += passage.text.size();
        QVERIFY(length > 1000 && length < 30'000);
        QCOMPARE(excerpt(turn.field("/observation/list"), 16), "[\"some words\",\"…");
    }

    void whatTheSamplerMakesFitsAnySchema()
    {
        QVERIFY(rc::check([](std::uint64_t seed) {
            envstudio::Random random(seed);
            const SchemaDocument schema = SchemaDocument::compile(anyActionSchema(random)).value();
            const std::optional<Json> value = sample(schema.root(), random);
            RC_ASSERT(value && validate(schema.root(), *value).empty());
        }));
    }

    void drawsOnlyGridsThatMakeSense()
    {
        QVERIFY(gridScene(json(R"({"agent_x":0,"agent_y":1,"grid":[["floor","goal"]]})")));
        for (const char *grid :
             {R"([["floor"]])", R"([["floor","goal"],["wall"]])", "[[0,1]]", R"(["ab"])", "[]", "[[]]"})
            QVERIFY2(!gridScene(json(compose(R"({"agent_x":0,"agent_y":1,"grid":%1})", grid))), grid);
    }

    void findsDirectionsByShape()
    {
        const auto directions = [](const char *schema) {
            return directionsOf(SchemaDocument::compile(json(schema))->root());
        };
        const auto referenced = directions(
            R"({"properties":{"go":{"$ref":"\u0023/$defs/d"}},"$defs":{"d":{"enum":["left","stay","right","up","down"]}}})");
        QCOMPARE(jsonText(referenced->moves[2]->fields), R"({"go":"left"})");
        QCOMPARE(mapped(referenced->others, &LegalMove::caption), QStringList("stay"));
        QVERIFY(referenced->isWholeAction);
        QVERIFY(!directions(R"({"properties":{"go":{"enum":["left","right","up","down"]},"speed":{}}})")
                     ->isWholeAction);
        const auto named = directions(
            R"({"properties":{"a":{"type":"integer","description":"0=north, 1=south, 2=east, 3=west"}}})");
        QCOMPARE(jsonText(named->moves[3]->fields), R"({"a":2})");
        QVERIFY(!directions(R"({"properties":{"go":{"enum":["buy","sell","hold"]}}})"));
    }
};

REGISTER_TEST(ShapesTest);

} // namespace es::testing

#include "shapestest.moc"
