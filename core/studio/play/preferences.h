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

    /// As stored, so perhaps with kinds that only another release has.
    ChosenViews chosenViews() const;
    /// Nothing goes back to what is recognised.
    void chooseView(const FieldPath &path, const std::optional<std::string> &kind);
    std::optional<View> openView() const;
    void setOpenView(const View &view);

    BoardStyle boardStyle(const FieldPath &path) const;
    void setBoardStyle(const FieldPath &path, const BoardStyle &style);

    /// The numbers on the plot.
    std::vector<FieldPath> pins() const;
    void setPinned(const FieldPath &path, bool pinned);

    /// Actions by key, as QKeySequence spells it portably. They hold no secret, only placeholders.
    const Json &keys() const { return member(m_values, "keys"); }
    /// Null unbinds.
    void bindKey(const QString &key, const Json &action);

    IgnoreRules ignored() const;
    void setIgnored(const IgnoreRules &rules);

signals:
    /// Also when the environment is another one.
    void changed();

private:
    void read();
    /// Null removes the entry.
    void write(const char *group, const std::string &name, const Json &value);

    Settings &m_settings;
    QString m_settingsKey;
    Json m_values;
};

} // namespace es
