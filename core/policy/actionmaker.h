#pragma once

#include "core/client/request.h"
#include "core/schema/sampler.h"
#include "core/shapes/suggestions.h"

namespace es {

/// Makes up actions that fit the schema. Free text comes from a few words that do no harm as a command, as
/// code or as a path, from the choices that descriptions name, and from the ids that are visible.
class ActionMaker
{
public:
    enum class Style {
        /// Picks from `legal_actions` or a similar field, if the observation has one.
        Legal,
        Plain,
        /// Often picks an edge case: a bound, zero, null or an empty value.
        Edgy,
        /// Like Legal, without the bias towards small numbers.
        Even,
        /// Like Even, but always picks the first legal action.
        FirstLegal,
    };

    struct Tool
    {
        std::string name;
        SchemaDocument arguments;
    };

    ActionMaker(const Description &description, std::vector<Tool> tools, std::uint64_t seed);

    /// Reads the tool list that the environment returned.
    static std::vector<Tool> toolsOf(const Json &listed);

    /// The seed is inverted, or the actions would repeat the environment's own random draws.
    void reseed(std::uint64_t seed);

    /// A plain HTTP server may publish no action schema.
    bool hasSchema() const { return m_hasSchema; }
    const std::vector<Tool> &tools() const { return m_tools; }
    const Schema &actionSchema() const { return m_action.root(); }
    /// The values that a field's schema lists, or else those that its description names.
    std::vector<Json> choicesFor(const std::string &field, const Schema &node) const;

    std::optional<Json> next(const Json &observation, Style style);
    /// From then on, most actions are ones that were taken before, so that episodes get past a known fault.
    void noteFault() { m_knowsFault = true; }
    void noteTaken(const Json &action);
    std::optional<Json> callOf(const Tool &tool, const Json &observation, Style style);
    std::optional<Json> valueFor(const Schema &schema, const Json &observation, Style style = Style::Plain);
    /// Returns an action that the schema forbids, even under Pydantic's lenient validation.
    std::optional<Json> forbidden() const;
    /// Returns actions that should do nothing: their texts are empty, or their choice is to wait.
    std::vector<Json> idle();
    /// Returns `action` with its free texts emptied, if the schema allows that.
    Json blanked(const Json &action) const;

private:
    std::optional<Json> suggest(const ActionField &field, const Json &observation, Style style);
    /// A choice that the description names, a cell of the world, or an id that has been seen.
    std::optional<Json> knownValue(const ActionField &field, const Json &observation);
    std::string text(const Schema &shape, Style style);

    SchemaDocument m_action;
    std::vector<Tool> m_tools;
    envstudio::Random m_random;
    bool m_hasSchema;
    bool m_usesTools;
    std::vector<Json> m_taken;
    /// By field. A tool may list ids once, and answer with something else afterwards.
    std::map<std::string, Suggestions> m_seenIds;
    bool m_knowsFault = false;
};

} // namespace es
