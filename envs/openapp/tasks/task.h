#pragma once

#include "core/base/json.h"

#include <QDate>
#include <QMap>
#include <QStringList>

#include <memory>
#include <vector>

namespace es::openapp {

namespace tasks {

/// The kinds of item that the apps store.
enum class Sort { Todo, Event, Contact, Message, Place };

using Fields = QMap<QString, QString>;

/// A value that the seed chooses. Its texts may hold the placeholders of earlier picks.
struct Pick
{
    enum class Source { Options, Days, Items, UnsavedPlaces };

    bool isItem() const { return source == Source::Items || source == Source::UnsavedPlaces; }

    QString name = {};
    Source source = Source::Options;
    QStringList options = {};
    /// The range of days, counted from today. Both ends are included.
    int firstDay = 0;
    int lastDay = 0;
    Sort sort = Sort::Todo;
    Fields where = {};
};

/// One change that a task wants. Its texts may hold placeholders.
struct Want
{
    enum class Kind { Add, Change, Remove, Open };

    Kind kind = Kind::Add;
    /// The sort of item to add. Sending a message counts as adding one.
    Sort sort = Sort::Todo;
    /// The pick that is changed or removed, or the path that is opened.
    QString subject = {};
    Fields fields = {};
};

struct WantedState;

} // namespace tasks

/// A task as it is written, before a seed fills it in.
struct Task
{
    QString name = {};
    QString goal = {};
    std::vector<tasks::Pick> picks = {};
    std::vector<tasks::Want> wants = {};
    /// `file:line`, or empty for a built-in.
    QString place = {};
};

/// The built-in tasks, as an openapp.yaml.
QString builtInTasksText();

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
    /// Fails if the scene lacks what the task needs. A posed goal can be reached, and is not reached yet.
    static Result<Goal> pose(const Task &task, const Scene &scene, std::uint64_t seed);

    /// What the agent is told.
    const QString &text() const { return m_text; }
    /// `path` is the active page's path. `state` may be any JSON.
    Verdict judge(const Json &state, const QString &path) const;

private:
    QString m_text;
    std::shared_ptr<const tasks::WantedState> m_wanted;
};

} // namespace es::openapp
