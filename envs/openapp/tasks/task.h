#pragma once

#include "core/base/json.h"

#include <QDate>

namespace es::openapp {

/// A task as it is written, before a seed fills it in.
struct Task
{
    QString name;
};

/// What the apps hold when an episode begins.
struct Scene
{
    Json state;
    /// The places that can be saved. Empty for another server's apps.
    Json places;
    QDate today;
};

struct Verdict
{
    enum class Kind { Open, Reached, Failed };

    Kind kind = Kind::Open;
    /// For a failure: the change that was not wanted.
    QString reason = {};
};

/// One episode's task.
class Goal
{
public:
    /// Fails if the scene lacks what the task needs.
    static Result<Goal> pose(const Task &task, const Scene &scene, std::uint64_t seed);

    /// What the agent is told.
    const QString &text() const { return m_text; }
    /// `path` is that of the active page.
    Verdict judge(const Json &state, const QString &path) const;

private:
    QString m_text;
};

} // namespace es::openapp
