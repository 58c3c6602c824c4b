#pragma once

#include "core/studio/settings.h"

#include "core/episode/compare.h"
#include "core/shapes/board.h"
#include "core/shapes/views.h"

namespace es {

/// Equal for episodes of one environment. A server is known by its name and its action's fields, since ports
/// change and are reused.
QString environmentKey(const EpisodeHeader &header);

/// How the user likes to see and play one environment, kept in the settings.
class Preferences : public QObject
{
    Q_OBJECT

public:
    explicit Preferences(Settings &settings) : m_settings(settings) {}

    void setEnvironment(const EpisodeHeader &header);

    /// A manifest's `views` and `boards`. They apply to episodes of `target` wherever the user has chosen
    /// nothing else.
    void setProjectLooks(const QString &target, const Json &looks);
    /// The same two members, with the user's choices over the manifest's. An empty one is null.
    Json allLooks() const;
    /// Drops the user's own part of allLooks().
    void forgetLooks();

    /// The views as stored, which may include kinds that only another release knows.
    ChosenViews chosenViews() const;
    /// An empty `kind` goes back to the automatically detected view.
    void chooseView(const FieldPath &path, const std::optional<std::string> &kind);
    enum class Pane { First, Second };
    std::optional<View> openView(Pane pane = Pane::First) const;
    void setOpenView(const View &view, Pane pane = Pane::First);
    /// Whether two views stand side by side.
    bool isSplit() const { return member(member(m_values, "stage"), "split") == true; }
    void setSplit(bool isSplit);

    BoardStyle boardStyle(const FieldPath &path) const;
    void setBoardStyle(const FieldPath &path, const BoardStyle &style);

    /// The numeric fields that are pinned to the plot.
    std::vector<FieldPath> pins() const;
    void setPinned(const FieldPath &path, bool pinned);

    /// Maps keys, in QKeySequence's portable text, to actions. Secrets in the actions are placeholders.
    const Json &keys() const { return member(m_values, "keys"); }
    /// A null `action` unbinds the key.
    void bindKey(const QString &key, const Json &action);

    IgnoreRules ignored() const;
    void setIgnored(const IgnoreRules &rules);

signals:
    /// Also emitted when the environment changes.
    void changed();

private:
    Json looks(const char *group) const;
    void read();
    /// Null removes the entry.
    void write(const char *group, const std::string &name, const Json &value);

    Settings &m_settings;
    QString m_settingsKey;
    Json m_values;
    QString m_target;
    QString m_projectTarget;
    Json m_projectLooks;
};

} // namespace es
