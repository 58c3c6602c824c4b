#include "catalogue.h"

#include "core/base/text.h"

namespace es {

template<CheckStage Stage>
using InputOfStage = std::conditional_t<
    Stage == CheckStage::Files, const StaticInput,
    std::conditional_t<Stage == CheckStage::Replays || Stage == CheckStage::Isolation
                           || Stage == CheckStage::SecondProcess,
                       Repeater,
                       std::conditional_t<Stage == CheckStage::Client, ClientCheck,
                                          std::conditional_t<Stage == CheckStage::Audit, Audit, Evidence>>>>;

// NOLINTNEXTLINE(bugprone-macro-parentheses): `function` is a name that is being declared.
#define ES_CHECK(name, id, level, title, stage, function, needs, area)                                       \
    void function(InputOfStage<CheckStage::stage> &);
#include "checks.def"
#undef ES_CHECK

QStringList levelNames()
{
    return {"static", "runtime", "semantic"};
}

QString levelName(CheckLevel level)
{
    return levelNames().at(static_cast<int>(level));
}

QString areaTitle(CheckArea area)
{
    return QStringList{"Project files", "Protocol", "Determinism and isolation", "Rewards", "Tasks"}.at(
        static_cast<int>(area));
}

std::span<const CheckInfo> allChecks()
{
    using enum CheckNeed;
    static constexpr auto checks = std::to_array<CheckInfo>({
#define ES_CHECK(name, id, level, title, stage, function, needs, area)                                       \
    {Check::name, id, CheckLevel::level, title, CheckStage::stage, function, needs, CheckArea::area},
#include "checks.def"
#undef ES_CHECK
    });
    return checks;
}

const CheckInfo &infoOf(Check check)
{
    return *std::ranges::find(allChecks(), check, &CheckInfo::check);
}

std::optional<Check> checkNamed(const QString &id)
{
    for (const CheckInfo &info : allChecks()) {
        if (id.trimmed().toLower() == info.id)
            return info.check;
    }
    return std::nullopt;
}

QString hintForCheckId(const QString &id)
{
    const QStringList ids = mapped(allChecks(), &CheckInfo::id);
    const QString meant =
        id.size() > 3 ? ids.filter(id, Qt::CaseInsensitive).value(0, closestWord(id, ids)) : QString();
    return meant.isEmpty() ? QString("\"envctl validate -v\" prints the id of every check.")
                           : compose("Did you mean %1?", meant);
}

} // namespace es
