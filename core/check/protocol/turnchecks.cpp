#include "core/check/playchecks.h"

#include "core/base/text.h"
#include "core/policy/agentview.h"
#include "core/schema/validator.h"

namespace es {
namespace {

struct TurnFault
{
    /// Faults with the same key are reported once.
    QString key;
    Finding finding;
};
using TurnRule = std::function<std::optional<TurnFault>(const Turn &)>;

QString nameOfTurn(const Turn &turn)
{
    return turn.step == 0 ? QString("the reset") : compose("step %1", turn.step);
}

/// Reports the first few faults that `rule` finds in any run, each with the shortest episode that has it.
void applyRule(Evidence &evidence, const std::vector<const Run *> &runs, Check check, const TurnRule &rule,
               const QString &detail = {})
{
    constexpr qsizetype mostFindings = 3;
    if (!evidence.builder.wants(check))
        return;
    QMap<QString, std::pair<const Run *, qint64>> earliest;
    for (const Run *run : runs) {
        for (const Turn &turn : run->turns) {
            const std::optional<TurnFault> fault = rule(turn);
            if (fault
                && (earliest.contains(fault->key) ? turn.step < earliest[fault->key].second
                                                  : earliest.size() < mostFindings))
                earliest[fault->key] = {run, turn.step};
        }
    }
    for (auto entry = earliest.begin(); entry != earliest.end(); ++entry) {
        Run shown = *entry->first;
        Turn faulty = shown.turns[entry->second];
        evidence.shrunk(shown.upTo(faulty.step), [&](Script &script) {
            Run again = evidence.player.play(script);
            const auto found = std::ranges::find_if(again.turns, [&](const Turn &turn) {
                const std::optional<TurnFault> fault = rule(turn);
                return fault && fault->key == entry.key();
            });
            if (found == again.turns.end())
                return false;
            faulty = *found;
            script = again.upTo(faulty.step);
            shown = std::move(again);
            return true;
        });
        Finding found = rule(faulty)->finding;
        found.episode = evidence.episodeUpTo(shown, faulty, found.error.message);
        evidence.builder.fail(check, found);
    }
    evidence.builder.pass(check, detail);
}

/// Sampling cannot guess the keys of a map, so what depends on them has not been played.
void noteEmptyFields(Evidence &evidence)
{
    std::map<std::string, bool> isAlwaysEmpty;
    for (const Run *run : evidence.allRuns()) {
        for (const Json &action : run->script.actions) {
            for (const auto &[name, value] : membersOf(action))
                isAlwaysEmpty.try_emplace(name, true).first->second &= value == Json::object();
        }
    }
    QStringList names;
    for (const auto &[name, isEmpty] : isAlwaysEmpty) {
        if (isEmpty && name != "metadata" && name != "arguments")
            names << toQString(name);
    }
    if (!names.isEmpty())
        evidence.builder.report().notes << compose("The action's %1 had only the value {}, so much of the "
                                                   "environment may not have run. Save an episode as a test.",
                                                   names.join(" and "));
}

std::optional<SchemaDocument> schemaNamed(const Evidence &evidence, const char *name)
{
    const Json &source = member(evidence.player.description().schemas, name);
    const Result<SchemaDocument> document = SchemaDocument::compile(source);
    return source.is_object() && document ? std::optional(*document) : std::nullopt;
}

/// The line that sets a field, or else the landmark's.
QString placeOfField(const Evidence &evidence, const QString &name, Survey::Landmark landmark,
                     const QString &path)
{
    const QString line = evidence.survey.find(
        compose(R"(\b%1=|["']%1["']\s*[:\]]|\.%1 = )", QRegularExpression::escape(name)));
    return line.isEmpty() ? evidence.placeOf(landmark, path) : line;
}

TurnRule schemaRule(const Evidence &evidence)
{
    const bool usesTools = evidence.player.description().usesTools();
    const std::optional<SchemaDocument> stepped = schemaNamed(evidence, "observation");
    const std::optional<SchemaDocument> declared = schemaNamed(evidence, "reset_observation");
    // The observation's schema describes a tool's result, so a tool environment's reset needs its own schema.
    const bool describesReset = !usesTools || (declared && !declared->root().property("tool_name"));
    return [&evidence, stepped, describesReset, begun = declared ? declared : stepped,
            state = schemaNamed(evidence, "state")](const Turn &turn) -> std::optional<TurnFault> {
        Json seen = turn.observation();
        if (seen.is_object() && stepped) {
            seen["done"] = member(*turn.result, "done");
            // Whether there is a reward is another check's concern.
            seen["reward"] = turn.reward() ? member(*turn.result, "reward") : Json(0.0);
        }
        const std::optional<SchemaDocument> &schema = turn.step > 0    ? stepped
                                                      : describesReset ? begun
                                                                       : std::nullopt;
        Violations wrong = schema ? validate(schema->root(), seen) : Violations();
        std::erase_if(wrong, [](const Json &each) { return valueAt(each, "/loc/0") == "reward"; });
        const char *part = wrong.empty() ? "state" : "observation";
        if (wrong.empty() && state && !turn.state->is_null())
            wrong = validate(state->root(), *turn.state);
        if (wrong.empty())
            return std::nullopt;
        const QString field = plainText(valueAt(wrong.front(), "/loc/0"));
        const bool isNull = member(wrong.front(), "input").is_null();
        return TurnFault{
            part + field,
            finding(compose("The %1 of %2 does not fit its schema. %3, and is %4.", part, nameOfTurn(turn),
                            describeViolations(Json::array({wrong.front()})),
                            shortened(jsonText(member(wrong.front(), "input")), 80)),
                    isNull ? "Give it a value, or declare it optional. The Python server sends NaN and "
                             "infinity as null."
                           : "Return the class that the app is created with, and only values of the types "
                             "that it declares.",
                    placeOfField(evidence, field, Survey::Landmark::Step, compose("%1.%2", part, field)))};
    };
}

/// The server answers such a call itself, with no reward.
bool isFailedToolCall(const Turn &turn)
{
    return hasMember(turn.observation(), "tool_name") && member(turn.observation(), "error").is_object();
}

TurnRule rewardRule(const Evidence &evidence, bool hasAnyReward)
{
    return [&evidence, hasAnyReward](const Turn &turn) -> std::optional<TurnFault> {
        const Json &reward = member(*turn.result, "reward");
        const auto fault = [&](const char *key, const QString &cause, const QString &fix) {
            return TurnFault{key, finding(cause, fix, evidence.placeOf(Survey::Landmark::Reward, "reward"))};
        };
        if (reward.is_null() && (turn.step == 0 || isFailedToolCall(turn)))
            return std::nullopt;
        if (reward.is_null()) {
            return fault(
                "missing",
                hasAnyReward ? compose("Step %1 has no reward, while others have.", turn.step)
                             : QString("No step has a reward."),
                "Give each step a number, 0.0 if nothing happened. The Python server sends NaN and infinity "
                "as null, so look for those too.");
        }
        if (!turn.reward()) {
            return fault(
                "unfit",
                compose("The reward of %1 is %2.", nameOfTurn(turn), shortened(plainText(reward), 60)),
                "Give a finite number. Look for a division by zero, or the mean of nothing.");
        }
        const auto &range = evidence.declared.rewards.range;
        const double value = *turn.reward();
        if (evidence.declared.rewards.allows(value) || (turn.step == 0 && value == 0))
            return std::nullopt;
        return fault(value < range->first ? "low" : "high",
                     compose("The reward of %1 is %2, outside the declared range of %3 to %4.",
                             nameOfTurn(turn), value, range->first, range->second),
                     compose("Keep the reward in range, or widen the range in %1.",
                             evidence.declared.rewards.rangePlace.section('/', -1)));
    };
}

/// The path of a member of that name which holds something.
QString pathOfMember(const Json &value, const QStringList &names, const QString &path)
{
    for (auto item = value.begin(); value.is_structured() && item != value.end(); ++item) {
        QString inner =
            value.is_array() ? path + "[]" : (path.isEmpty() ? path : path + '.') + toQString(item.key());
        const bool isNamed = std::ranges::any_of(names, [&](const QString &name) {
            return ('.' + inner).endsWith('.' + name, Qt::CaseInsensitive);
        });
        if (isNamed && !item->empty() && !isEmptyText(*item))
            return inner;
        if (QString found = pathOfMember(*item, names, inner); !found.isEmpty())
            return found;
    }
    QString text = textOf(value);
    const QString quoted = maskSecretFields(text, names);
    return quoted.isEmpty() ? QString() : path + '.' + quoted;
}

TurnRule leakRule(const Evidence &evidence)
{
    return [&evidence](const Turn &turn) -> std::optional<TurnFault> {
        QString path = pathOfMember(*turn.result, evidence.declared.rewards.secretFields, {});
        if (path.isEmpty())
            path = pathOfMember(*turn.state, evidence.declared.rewards.secretFields, "state");
        if (path.isEmpty() || turn.done())
            return std::nullopt;
        TurnFault fault{
            path,
            finding(compose("%1 shows at %2, before the episode's end, though the manifest calls it secret.",
                            path, nameOfTurn(turn)),
                    "Leave the field empty until the episode is done. A client can read the state too.",
                    placeOfField(evidence, path.section('.', -1), Survey::Landmark::Reset, path))};
        fault.finding.isWarning = true;
        return fault;
    };
}

/// A misspelt name would never show.
void checkSecretNames(Evidence &evidence)
{
    const QString schemas = jsonText(evidence.player.description().schemas);
    for (const QString &path : evidence.declared.rewards.secretFields) {
        const QString name = path.section('.', -1);
        if (!schemas.contains(name, Qt::CaseInsensitive)
            && evidence.survey.find("(?i)" + QRegularExpression::escape(name)).isEmpty()) {
            evidence.builder.warn(
                Check::Leakage,
                finding(compose("The secret \"%1\" is in no schema and no source file.", path),
                        "Spell it as the field is.", placeOfMatch(evidence.project->manifestPath, "secret")));
        }
    }
}

void checkStateFields(Evidence &evidence)
{
    const std::optional<SchemaDocument> schema = schemaNamed(evidence, "state");
    QStringList missing;
    bool hasState = false;
    for (const Run &run : evidence.runs) {
        for (const Turn &turn : run.turns) {
            hasState = hasState || turn.state->is_object();
            for (const auto &[name, value] : membersOf(*turn.state)) {
                if (schema && !schema->root().shape().property(name) && !missing.contains(toQString(name)))
                    missing.append(toQString(name));
            }
        }
    }
    if (!schema || !hasState)
        return evidence.builder.skip({Check::StateSchema}, "No state could be read.");
    if (missing.isEmpty())
        return evidence.builder.pass(Check::StateSchema);
    evidence.builder.warn(
        Check::StateSchema,
        finding(
            compose("The state has fields that /schema does not: %1.", shortened(missing.join(", "), 200)),
            "Declare them in a State class, and give that to create_app() as state_cls, "
            "which OpenEnv 0.10 takes.",
            evidence.placeOf(Survey::Landmark::App, "/schema")));
}

} // namespace

void checkTurns(Evidence &evidence)
{
    const auto givesReward = [](const Run *run) {
        return std::ranges::any_of(run->turns, [](const Turn &turn) {
            return turn.step > 0 && !member(*turn.result, "reward").is_null();
        });
    };
    const std::vector<const Run *> runs = evidence.allRuns(Evidence::Order::TestsFirst);
    const bool hasAnyReward = std::ranges::any_of(runs, givesReward);
    if (!hasAnyReward && evidence.player.description().usesTools())
        evidence.builder.skip({Check::Reward}, "The environment's tools give no rewards.");
    if (evidence.declared.rewards.secretFields.isEmpty())
        evidence.builder.skip({Check::Leakage}, "No field is named under envstudio.secret in a manifest.");
    if (!schemaNamed(evidence, "observation"))
        evidence.builder.skip({Check::ReplySchema},
                              "The server publishes no schema for its observation that can be used.");
    applyRule(evidence, runs, Check::ReplySchema, schemaRule(evidence));
    applyRule(evidence, runs, Check::Reward, rewardRule(evidence, hasAnyReward),
              evidence.declared.rewards.range ? "" : "No range is declared, so any finite reward passes.");
    noteEmptyFields(evidence);
    checkSecretNames(evidence);
    applyRule(evidence, runs, Check::Leakage, leakRule(evidence));
    if (evidence.builder.wants(Check::StateSchema))
        checkStateFields(evidence);
}

void checkRewardsOfReferences(Evidence &evidence)
{
    std::vector<const Run *> runs;
    runs.reserve(evidence.references.size());
    for (const Run &reference : evidence.references)
        runs.push_back(&reference);
    if (!evidence.builder.hasFailed(Check::Reward))
        applyRule(evidence, runs, Check::Reward, rewardRule(evidence, true));
}

} // namespace es
