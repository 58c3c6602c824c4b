#include "manifestedit.h"

#include "core/base/text.h"
#include "core/edit/yamledit.h"

namespace es {

Result<> stateInManifest(Documents &documents, const Json &members)
{
    const std::optional<Project> &project = documents.openTarget().project();
    if (!project)
        return fail(ErrorCode::NotFound, "No project is open, or its manifest cannot be read.");
    Document &manifest = documents.open(project->manifestPath);
    const bool hadChanges = manifest.isDirty();
    QString text = manifest.text();
    for (const auto &[name, value] : membersOf(members)) {
        ES_ASSIGN_OR_RETURN(text, withYamlValue(text, {"envstudio", toQString(name)}, value));
    }
    manifest.setText(text);
    if (hadChanges || manifest.save())
        return {};
    return Failure(manifest.problem().value_or(
        Error{ErrorCode::Io, "The manifest has changed on disk, so it was not saved."}));
}

} // namespace es
