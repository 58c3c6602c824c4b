#include "runcaptions.h"

#include "core/base/text.h"

#include <QSet>

namespace es {
namespace {

using RunGroups = std::map<std::pair<QString, QString>, std::vector<qsizetype>>;

/// The indexes of the runs that share a target and a caption, the oldest first.
RunGroups namesakes(const std::vector<RunHeader> &runs, const QStringList &captions)
{
    RunGroups groups;
    for (qsizetype index = 0; index < captions.size(); ++index)
        groups[{runs[index].environment.target, captions[index]}].push_back(index);
    std::erase_if(groups, [](const auto &group) { return group.second.size() == 1; });
    for (auto &group : groups)
        std::ranges::stable_sort(group.second, {},
                                 [&](qsizetype index) { return runs[index].environment.started; });
    return groups;
}

/// "temperature 0.7". A long value, such as a prompt, is numbered among the `values` that the runs have.
QString settingCaption(const QString &name, const Json &value, const Json::array_t &values)
{
    constexpr qsizetype longest = 24;
    const bool isLong =
        std::ranges::any_of(values, [](const Json &each) { return plainText(each).size() > longest; });
    return compose("%1 %2", QString(name).replace('_', ' '),
                   isLong ? toQString(std::ranges::find(values, value) - values.begin() + 1)
                          : plainText(value));
}

} // namespace

QStringList distinctCaptions(const std::vector<RunHeader> &runs)
{
    constexpr int mostSettings = 2;
    QStringList captions = mapped(runs, &RunHeader::caption);
    for (const auto &group : namesakes(runs, captions)) {
        const std::vector<qsizetype> &indexes = group.second;
        const auto parameters = mapped<Json::array_t>(
            indexes, [&](qsizetype index) { return runs[index].settings.toParameters(); });
        int added = 0;
        for (const char *name : {"model", "temperature", "prompt", "reset", "max_steps", "rollouts",
                                 "max_tokens", "seed", "episodes"}) {
            Json::array_t values;
            for (const Json &each : parameters) {
                if (std::ranges::count(values, member(each, name)) == 0)
                    values.push_back(member(each, name));
            }
            const auto named = mapped(indexes, [&](qsizetype index) { return captions[index]; });
            const bool areDistinct = QSet<QString>(named.begin(), named.end()).size() == named.size();
            if (areDistinct || values.size() == 1 || added++ >= mostSettings)
                continue;
            for (std::size_t place = 0; place < indexes.size(); ++place)
                captions[indexes[place]] +=
                    ", " + settingCaption(name, member(parameters[place], name), values);
        }
    }
    for (const auto &group : namesakes(runs, captions)) {
        for (std::size_t place = 0; place < group.second.size(); ++place)
            captions[group.second[place]] += compose(" (%1)", place + 1);
    }
    return captions;
}

} // namespace es
