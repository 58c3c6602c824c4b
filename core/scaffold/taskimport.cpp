#include "taskimport.h"

#include "datasetshapes.h"

#include "core/base/text.h"

#include <QRegularExpression>
#include <QSet>

namespace es {
namespace {

/// The field that the user chose, or the one named `role`, or the only one with another of the usual names.
Result<std::string> fieldFor(const QString &role, const QString &chosen, const QStringList &usual,
                             const QStringList &keys)
{
    QStringList found = !chosen.isEmpty()     ? QStringList{normalKey(chosen)}
                        : keys.contains(role) ? QStringList{role}
                                              : usual;
    found.removeIf([&](const QString &name) { return !keys.contains(name); });
    if (found == QStringList{"instruction", "input"})
        found.removeLast();
    if (found.size() == 1)
        return found.first().toStdString();
    return fail(ErrorCode::InvalidInput,
                !chosen.isEmpty() ? compose("The file has no field %1.", chosen)
                : found.isEmpty() ? compose("No field of the file is named like the %1.", role)
                                  : compose("The %1 could be in %2.", role, found.join(" or ")),
                compose("Name the %1 field, in the dialog or with --%1-field. The fields are %2.", role,
                        shortened(keys.join(", "), 300)));
}

class TaskImporter
{
public:
    std::string questionField;
    std::string answerField;
    /// The other fields that have become part of the question.
    QStringList addedFields;
    bool hasSplits = false;
    /// The answers are worked solutions that end in "#### ANSWER", as in GSM8K.
    bool endsInAnswer = false;
    qsizetype idDigits = 1;

    QSet<QString> hiddenFields;
    QMap<QString, qint64> splitSizes;
    /// An answer whose comma may separate thousands or decimals.
    QString ambiguousNumber;

    Result<Json> taskOf(FileRecord record)
    {
        Json &fields = record.fields;
        const QString question = takeText(fields, questionField);
        // Under any other name, a list may itself be the one answer.
        QStringList accepted = answerField.starts_with("answers")
                                   ? mapped(itemsOf(member(fields, answerField)), plainText)
                                   : QStringList();
        accepted.removeDuplicates();
        const bool isList = member(fields, answerField).is_array();
        QString answer = accepted.value(0, takeText(fields, answerField));
        if (question.isEmpty() || answer.isEmpty())
            return fail(ErrorCode::InvalidInput,
                        compose("This task has no text or number in %1.",
                                question.isEmpty() ? questionField : answerField),
                        isList && answer.isEmpty() ? "For a list of accepted answers, name the field answers."
                                                   : "",
                        record.place);
        QString id = takeText(fields, hasMember(fields, "id") ? "id" : "task_id");
        if (id.isEmpty())
            id = 't' + toQString(m_places.size() + 1).rightJustified(idDigits, '0');
        if (m_places.contains(id))
            return fail(ErrorCode::InvalidInput, compose("The id %1 is used at %2 too.", id, m_places[id]),
                        {}, record.place);
        m_places.insert(id, record.place);
        const QString split = hasSplits ? takeText(fields, "split").toLower() : splitFor(question);
        if (split.isEmpty())
            return fail(ErrorCode::InvalidInput, "This task has no split, though the file has that field.",
                        {}, record.place);
        ++splitSizes[split];
        if (endsInAnswer) {
            fields["worked_solution"] = answer.toStdString();
            answer = answer.section("####", -1).trimmed();
        }
        static const QRegularExpression oneComma(R"(\A-?[0-9]{1,3},[0-9]{3}\z)");
        if (ambiguousNumber.isEmpty() && answer.contains(oneComma))
            ambiguousNumber = answer;
        Json task{{"id", id.toStdString()}, {"split", split.toStdString()}};
        const Json hidden = addCategories(task, fields);
        task["question"] = question.toStdString();
        task["answer"] = accepted.size() > 1 ? jsonList(accepted) : Json(answer.toStdString());
        if (!hidden.empty())
            task["hidden"] = hidden;
        return task;
    }

private:
    /// A repeated question stays in one split.
    QString splitFor(const QString &question)
    {
        constexpr int tasksPerTestTask = 5;
        const QString key = question.simplified().toCaseFolded();
        if (!m_isTest.contains(key))
            m_isTest.insert(key, (m_isTest.size() + 1) % tasksPerTestTask == 0);
        return m_isTest[key] ? "test" : "train";
    }

    /// Returns the other fields. Any of those may give the answer away, so the task API must not list them.
    Json addCategories(Json &task, const Json &fields)
    {
        static const QStringList categories{"difficulty", "level", "category", "topic",   "subject",
                                            "domain",     "type",  "group",    "language"};
        Json hidden = Json::object();
        for (const auto &[name, value] : membersOf(fields)) {
            const bool isCategory = categories.contains(toQString(name));
            if (isEmptyText(value))
                continue;
            (isCategory ? task : hidden)[name] = value;
            if (!isCategory)
                hiddenFields.insert(toQString(name));
        }
        return hidden;
    }

    QHash<QString, QString> m_places;
    QHash<QString, bool> m_isTest;
};

QStringList notesOn(const TaskImporter &importer)
{
    const QStringList sizes = mapped(importer.splitSizes.keys(), [&](const QString &split) {
        return compose("%1 in %2", counted(importer.splitSizes[split], "task"), split);
    });
    QStringList notes{
        compose("The questions come from %1, and the answers from %2%3.",
                (QStringList{toQString(importer.questionField)} + importer.addedFields).join(" and "),
                importer.answerField, importer.endsInAnswer ? ", after \"####\"" : ""),
        compose("The project has %1.%2", shortened(sizes.join(" and "), 300),
                importer.hasSplits || sizes.size() == 1
                    ? ""
                    : " The file has no splits, so every fifth question is a test task.")};
    if (const QString &number = importer.ambiguousNumber; !number.isEmpty())
        notes << compose("The grader reads an answer such as %1 as %2.", number, QString(number).remove(','));
    QStringList hidden = importer.hiddenFields.values();
    hidden.sort();
    if (!hidden.isEmpty())
        notes << compose("These fields are kept under \"hidden\", which the agent never sees: %1.",
                         shortened(hidden.join(", "), 300));
    return notes;
}

} // namespace

Result<ImportedTasks> ImportedTasks::read(const Source &source)
{
    ES_ASSIGN_OR_RETURN(std::vector<FileRecord> records, readRecordFile(source.path));
    if (records.empty() || std::ssize(records) > limits::tasks)
        return fail(ErrorCode::InvalidInput,
                    records.empty() ? "The file has no task."
                                    : compose("The file has more than %1.", counted(limits::tasks, "task")),
                    {}, source.path);
    ES_ASSIGN_OR_RETURN(const QStringList keys, normaliseFields(records));
    TaskImporter importer;
    ES_ASSIGN_OR_RETURN(importer.questionField,
                        fieldFor("question", source.questionField,
                                 {"prompt", "problem", "instruction", "input", "query", "task", "text"},
                                 keys));
    ES_ASSIGN_OR_RETURN(
        importer.answerField,
        fieldFor("answer", source.answerField,
                 {"answers", "answers.text", "answerkey", "reward_model.ground_truth", "final_answer",
                  "correct_answer", "expected_answer", "ground_truth", "solution", "reference", "expected",
                  "expected_output", "target", "output", "label", "completion"},
                 keys));
    if (importer.questionField == importer.answerField)
        return fail(ErrorCode::Usage, "The question and the answer cannot be the same field.");
    ES_ASSIGN_OR_RETURN(importer.addedFields,
                        completeQuestions(records, importer.questionField, importer.answerField));
    importer.hasSplits = keys.contains("split");
    importer.endsInAnswer = std::ranges::all_of(records, [&](const FileRecord &record) {
        static const QRegularExpression ending(R"(\n#### +\S[^\n]*\s*\z)");
        return textOf(member(record.fields, importer.answerField)).contains(ending);
    });
    importer.idDigits = toQString(records.size()).size();
    ImportedTasks imported;
    for (FileRecord &record : records) {
        ES_ASSIGN_OR_RETURN(imported.tasks.emplace_back(), importer.taskOf(std::move(record)));
    }
    imported.notes = notesOn(importer);
    return imported;
}

} // namespace es
