#include "trustterms.h"

#include "core/base/text.h"
#include "core/runner/installplan.h"

#include <QFileInfo>

namespace es {
namespace {

QString installTerms(const Project &project, const QString &python)
{
    constexpr qsizetype mostListed = 40;
    if (project.kind == Project::Kind::Cpp)
        return "Running it builds it with its own CMakeLists.txt.";
    if (!python.isEmpty())
        return compose("It runs with %1, and nothing is installed.", python);
    const Result<InstallPlan> plan = Pyproject::read(project.folder).and_then([&](const Pyproject &read) {
        return InstallPlan::make(project.folder, read, InstallPlan::findUv());
    });
    if (!plan)
        return "Its packages cannot be listed. " + plan.error().summary();
    const QStringList &wanted = plan->requirements;
    return compose(
        "Running it installs these packages, and those that they need: %1%2.%3",
        wanted.mid(0, mostListed).join(", "),
        wanted.size() > mostListed ? compose(", and %1 more", wanted.size() - mostListed) : QString(),
        plan->lock.isEmpty() ? QString()
                             : compose(" Their versions come from %1.", QFileInfo(plan->lock).fileName()));
}

} // namespace

QString trustTerms(OpenTarget &openTarget)
{
    const Project &project = *openTarget.project();
    if (!project.hasCode())
        return "It would visit the addresses in openapps_url and allowed_origins, from this machine. Read "
               "them first if you do not know its author.";
    QStringList terms{"Its code can do whatever you can, so read it first if you do not know its author."};
    if (const QStringList secrets = openTarget.user().choices.secretNames(project.folder); !secrets.isEmpty())
        terms << compose("It gets the secrets of this folder's run settings: %1.", secrets.join(", "));
    terms << installTerms(project, openTarget.host().pythonFor(project.folder));
    return terms.join(' ');
}

} // namespace es
