#include "agentguard.h"

#include "core/base/files.h"
#include "core/eval/runheader.h"
#include "core/project/openappfile.h"
#include "core/runner/secretanswers.h"
#include "core/runner/secretneeds.h"

#include <QDir>

namespace es {

QStringList allowanceNames()
{
    return {"publishing", "models", "programs", "secrets", "interpreters", "remote"};
}

Result<FieldValues> AgentGuard::admit(const Fields &fields, FieldValues given) const
{
    for (const Field &field : fields) {
        for (qsizetype index = 0; index < given.value(field.name()).size(); ++index) {
            QString &value = given[field.name()][index];
            ES_ASSIGN_OR_RETURN(value, admitValue(field, value));
        }
    }
    return given;
}

Result<QString> AgentGuard::admitValue(const Field &field, const QString &value) const
{
    const QString name = field.name();
    if (name == "TARGET" || name == "DIR")
        return admitTarget(value);
    if (name == "RUN")
        return admitRun(value);
    if (name == "--policy")
        return admitPolicy(value);
    if (field.typeName == "FILE" || name == "--output-dir")
        return admitPath(value);
    // These name a browser's program and the addresses that it may reach.
    if (name == "--env" && isOpenAppVariable(value.section('=', 0, 0).trimmed()))
        return fail(ErrorCode::PermissionDenied,
                    "The browser's variables cannot be set through these tools.");
    return value;
}

Result<> AgentGuard::require(Allowance allowance, const QString &what) const
{
    if (allows(allowance))
        return {};
    return fail(ErrorCode::PermissionDenied, what + " is not allowed.",
                "The user can allow it by starting envctl mcp with --allow "
                    + allowanceNames().at(static_cast<int>(allowance)) + '.');
}

Result<QString> AgentGuard::admitPath(const QString &path) const
{
    std::error_code error;
    QString real = QString::fromStdString(
        std::filesystem::weakly_canonical(QDir(absolutePath(path)).filesystemPath(), error).string());
    if (error || !(real + '/').startsWith(root.endsWith('/') ? root : root + '/'))
        return fail(ErrorCode::PermissionDenied,
                    compose("%1 is outside %2, the folder that envctl mcp was started in.", path, root));
    return real;
}

Result<QString> AgentGuard::admitTarget(const QString &text) const
{
    const Result<Target> target = Target::parse(text, {});
    if (target && target->isRemote())
        return require(Allowance::Remote, "A URL, image or Space").map([&] { return target->text(); });
    // First, so that no error tells what is outside the folder.
    ES_RETURN_IF_FAILED(admitPath(text));
    ES_RETURN_IF_FAILED(target);
    if (!target->isEditable())
        return fail(ErrorCode::PermissionDenied, compose("%1 is not a project or a level.", text));
    if (const std::optional<Project> project = target->readProject())
        ES_RETURN_IF_FAILED(admitKeysOf(*project));
    return admitPath(target->location);
}

Result<> AgentGuard::admitKeysOf(const Project &project) const
{
    if (project.namesAddresses)
        ES_RETURN_IF_FAILED(require(Allowance::Remote, "A browser project that names other servers"));
    if (!project.hasCode())
        return {};
    ES_ASSIGN_OR_RETURN(const SecretAnswers answers, readSecretAnswers(project.folder));
    QStringList keys = answers.keys(true);
    for (const SecretNeed &need : secretNeedsOf(project)) {
        if (!answers.contains(need.name))
            keys << need.name;
    }
    // The project is not run without its keys, since a grader that lacks one may silently score 0.
    return keys.isEmpty()
               ? Result<>()
               : require(Allowance::Secrets,
                         compose("The project may need the user's %1. Passing a key", keys.join(", ")));
}

Result<QString> AgentGuard::admitRun(const QString &named) const
{
    const auto isOwn = [this](const QString &folder) {
        const QString target = RunHeader::read(folder).value_or(RunHeader()).environment.target;
        return target.startsWith('/') && admitPath(target);
    };
    const QString library = RunHeader::defaultLibrary();
    const QStringList folders = named == "latest"
                                    ? RunHeader::foldersIn(library)
                                    : QStringList(RunHeader::find(named, library).value_or(QString()));
    if (const auto found = std::ranges::find_if(folders, isOwn); found != folders.end())
        return *found;
    return fail(ErrorCode::NotFound, compose("There is no run \"%1\" of a project in %2.", named, root));
}

Result<QString> AgentGuard::admitPolicy(const QString &text) const
{
    // A run trims its policy, so " program:…" is a program too.
    const PolicySettings policy{.text = text.trimmed()};
    if (policy.isModel())
        ES_RETURN_IF_FAILED(require(Allowance::Models, "Calling a model"));
    if (policy.kind() == PolicySettings::Kind::Program)
        ES_RETURN_IF_FAILED(require(Allowance::Programs, "A program as the policy"));
    if (policy.kind() == PolicySettings::Kind::Recorded)
        return admitPath(policy.argument()).map([](const QString &path) {
            return QString("recorded:" + path);
        });
    return policy.text;
}

} // namespace es
