#include "rewardparts.h"

#include "core/base/text.h"

#include <QRegularExpression>

namespace es {
namespace {

constexpr std::size_t mostRewardParts = 64;

using RewardParts = std::vector<RewardPart>;

QString addPart(RewardParts &parts, RewardPart part, const QString &parent)
{
    const QString path = parent.isEmpty() ? part.name : parent + '.' + part.name;
    part.path = path;
    for (int number = 2; std::ranges::count(parts, part.path, &RewardPart::path) > 0; ++number)
        part.path = compose("%1_%2", path, number);
    return parts.emplace_back(std::move(part)).path;
}

void addRubrics(RewardParts &parts, const Json &nodes, int depth, const QString &parent)
{
    for (const Json &node : itemsOf(nodes)) {
        if (parts.size() == mostRewardParts)
            return;
        const QString path = addPart(parts,
                                     {shortened(textOf(member(node, "name")), 60), depth,
                                      numberOf(member(node, "score")), numberOf(member(node, "weight")),
                                      textOf(member(node, "rule")), textOf(member(node, "place"))},
                                     parent);
        addRubrics(parts, member(node, "parts"), depth + 1,
                   depth == 0 && nodes.size() == 1 ? QString() : path);
    }
}

bool hasNumbers(const Json &value)
{
    return value.is_object() && std::ranges::any_of(value, [](const Json &each) {
               return each.is_number() || hasNumbers(each);
           });
}

void addBreakdown(RewardParts &parts, const Json &breakdown, int depth, const QString &parent)
{
    for (const auto &[key, value] : membersOf(breakdown)) {
        const QString name = shortened(toQString(key), 60);
        if (parts.size() == mostRewardParts)
            return;
        if (value.is_number())
            addPart(parts, {name, depth, numberOf(value)}, parent);
        else if (member(value, "score").is_number())
            addPart(parts, {name, depth, numberOf(value["score"]), numberOf(member(value, "weight"))},
                    parent);
        else if (hasNumbers(value))
            addBreakdown(parts, value, depth + 1, addPart(parts, {name, depth}, parent));
    }
}

const Json *breakdownIn(const Json &holder)
{
    constexpr std::size_t mostSearched = 100;
    static const QRegularExpression names(
        R"(\A((reward|score|grader?|grading|rubric)s?_(breakdown|components|details|scores)|breakdown|components)"
        R"(|(partial|sub|component)_?(scores|rewards|credits)|rubric|rewards|scores)\z)");
    for (auto entry = holder.begin();
         holder.is_object() && holder.size() <= mostSearched && entry != holder.end(); ++entry) {
        if (entry->is_object() && toQString(entry.key()).contains(names) && hasNumbers(*entry))
            return &*entry;
    }
    return nullptr;
}

} // namespace

std::vector<RewardPart> rewardPartsOf(const Json &rubric, const Json &result)
{
    RewardParts parts;
    addRubrics(parts, rubric, 0, {});
    for (const char *holder : {"/reward_parts", "", "/info", "/metadata", "/observation",
                               "/observation/metadata", "/observation/info", "/observation/result/data"}) {
        if (const Json *breakdown = parts.empty() ? breakdownIn(valueAt(result, holder)) : nullptr)
            addBreakdown(parts, *breakdown, 0, {});
    }
    if (parts.empty())
        addBreakdown(parts, member(result, "reward_parts"), 0, {});
    return parts;
}

} // namespace es
