#include "profile.h"

namespace es {
namespace {

class BrowserProfile : public EnvProfile
{
public:
    /// Pixels and boxes differ with the machine's fonts and browser, and asking for them changes nothing
    /// else.
    QStringList machineDependentPaths() const override
    {
        return {"observation.screenshot", "metadata.elements", "reset.screenshot", "metadata.screenshot"};
    }

    QString failureIn(const Json &result) const override
    {
        const Json &crash = member(member(result, "metadata"), "error");
        return crash.is_string() ? textOf(crash) : QString();
    }

    /// Leaves only what a person at the browser would see. The apps' state would give answers away.
    void trimForAgent(Json &observation) const override
    {
        for (const char *name : {"screenshot", "app_state"})
            observation.erase(name);
        if (textOf(observation["axtree_txt"]).isEmpty())
            return;
        for (const char *name : {"html", "pruned_html"})
            observation.erase(name);
        if (member(observation, "text") == member(observation, "axtree_txt"))
            observation.erase("text");
    }
};

} // namespace

const EnvProfile &profileOf(const Json &observation)
{
    static const EnvProfile generic;
    static const BrowserProfile browser;
    return looksLikeWebPage(observation) ? browser : generic;
}

bool looksLikeWebPage(const Json &observation)
{
    return member(observation, "axtree_txt").is_string() && member(observation, "url").is_string();
}

} // namespace es
