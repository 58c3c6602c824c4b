#include "gymsource.h"

#include <QRegularExpression>

namespace es {

Result<GymSource> GymSource::parse(const QString &text)
{
    static const QRegularExpression form(R"(\A([A-Za-z_][\w.]{0,99}:)?(\w[\w.-]{0,49}/)?\w[\w.-]{0,99}\z)");
    if (!text.trimmed().contains(form))
        return fail(ErrorCode::Usage, "This is not the id of a Gymnasium environment.",
                    "Write an id such as CartPole-v1, or module:Class.");
    return GymSource{text.trimmed()};
}

QString GymSource::family() const
{
    static const std::array families{
        std::pair("minigrid", QRegularExpression(R"(\A(MiniGrid|BabyAI)-)")),
        std::pair("atari", QRegularExpression(R"(\AALE/)")),
        std::pair("box2d", QRegularExpression(R"(\A(LunarLander|BipedalWalker|CarRacing))")),
        std::pair(
            "mujoco",
            QRegularExpression(
                R"(\A(Ant|HalfCheetah|Hopper|Humanoid\w*|Inverted\w+|Pusher|Reacher|Swimmer|Walker2d)-v)"))};
    for (const auto &[name, ids] : families) {
        if (text.contains(ids))
            return name;
    }
    return "plain";
}

QStringList GymSource::requirements() const
{
    const QString kind = family();
    const bool isExtra = kind != "plain" && kind != "minigrid";
    QStringList packages{
        "openenv>=0.10.0,<0.11",
        "gymnasium[classic-control,toy-text" + (isExtra ? ',' + kind : QString()) + "]>=1.4,<2", "pillow"};
    if (kind == "minigrid")
        packages << "minigrid>=3.2,<4";
    return packages;
}

} // namespace es
