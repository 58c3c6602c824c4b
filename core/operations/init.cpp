#include "init.h"

namespace es {

Result<NewProject> InitRequest::newProject() const
{
    NewProject made = project;
    const bool hasOwnTasks = !tasks.path.isEmpty();
    made.templateName = !made.templateName.isEmpty() ? made.templateName.toLower()
                        : hasOwnTasks                ? "tasks"
                        : !made.source.isEmpty()     ? "gymnasium"
                                                     : "python";
    if (!hasOwnTasks && !(tasks.questionField + tasks.answerField).isEmpty())
        return fail(ErrorCode::Usage, "--question-field and --answer-field need --from FILE.");
    if (hasOwnTasks) {
        ES_ASSIGN_OR_RETURN(ImportedTasks imported, ImportedTasks::read(tasks));
        made.tasks = std::make_shared<const ImportedTasks>(std::move(imported));
    }
    return made;
}

Fields fieldsOf(InitRequest &request)
{
    NewProject &project = request.project;
    const auto readTable = [&project](const QString &path) {
        return FieldTable::read(path).map([&](const FieldTable &table) { project.fields = table; });
    };
    return {
        textField("NAME", project.name, "Letters, digits and underscores").required(),
        textField("--template", project.templateName,
                  "What to start from; python by default, or tasks with --from")
            .ofType('{' + projectTemplateNames().join(',') + '}'),
        textField("--from", request.tasks.path, "Your own tasks, as JSONL or CSV").ofType("FILE"),
        textField("--source", project.source, "For the template gymnasium: an id, or module:Class")
            .ofType("ID"),
        textField("--question-field", request.tasks.questionField, "The column or key that has the question"),
        textField("--answer-field", request.tasks.answerField, "The column or key that has the answer"),
        textField("-o,--output-dir", project.parentFolder, "Where to create the folder NAME")
            .showingDefault(),
        Field{"--fields", "YAML with your own action and observation fields, instead of the sample game",
              Field::Arity::One, readTable}
            .ofType("FILE"),
        switchField("--no-lock", request.skipsLock, "Do not have uv write uv.lock, which needs the network")};
}

} // namespace es
