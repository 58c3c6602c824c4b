#include "datasetshapes.h"

#include "core/base/text.h"

#include <QRegularExpression>

#include <set>

namespace es {
namespace {

constexpr qsizetype letterCount = 26;

void splitChat(Json &fields)
{
    const Json::array_t &chat = itemsOf(member(fields, "messages"));
    if (chat.size() < 2 || member(chat.back(), "role") != "assistant" || hasMember(fields, "question")
        || hasMember(fields, "answer"))
        return;
    const Json parts{{"question", Json::array_t(chat.begin(), chat.end() - 1)},
                     {"answer", member(chat.back(), "content")}};
    fields.erase("messages");
    fields.update(parts);
}

/// A table holds a list as JSON text.
Json choicesIn(const Json &fields, const std::string &name)
{
    const Json &value = member(fields, name);
    Json list = value.is_string() ? parseJson(textOf(value)).value_or(nullptr) : value;
    return list.is_array() && !list.empty() ? list : Json();
}

/// The number of the first choice, 0 or 1, or -1 if the answers are not the numbers of choices.
Result<int> firstChoiceNumber(const std::vector<FileRecord> &records, const std::string &choicesField,
                              const std::string &answerField)
{
    bool hasZero = false;
    bool hasCount = false;
    bool areChoices = true;
    for (const FileRecord &record : records) {
        const Json choices = choicesIn(record.fields, choicesField);
        const QString answer = plainText(member(record.fields, answerField));
        bool isNumber = false;
        const std::size_t number = answer.toUInt(&isNumber);
        if (!isNumber || number > choices.size())
            return -1;
        hasZero = hasZero || number == 0;
        hasCount = hasCount || number == choices.size();
        areChoices = areChoices && mapped(choices, plainText).contains(answer);
    }
    if (hasZero != hasCount && !areChoices)
        return hasZero ? 0 : 1;
    return fail(ErrorCode::InvalidInput, "The file does not show which choice each numbered answer means.",
                "Give each answer as the letter of its choice.", records.front().place);
}

QString letterOf(qsizetype index)
{
    return QString(QChar('A' + static_cast<int>(index)));
}

bool isLetterOfChoice(const QString &answer, qsizetype choiceCount)
{
    const int index = answer.size() == 1 ? answer[0].toUpper().unicode() - 'A' : -1;
    return index >= 0 && index < choiceCount;
}

/// ARC labels the choices of most questions A to D, and those of some 1 to 4.
void replaceLabelsWithLetters(std::vector<FileRecord> &records, const std::string &answerField)
{
    for (FileRecord &record : records) {
        const qsizetype index = mapped(choicesIn(record.fields, "choices.label"), plainText)
                                    .indexOf(plainText(member(record.fields, answerField)));
        if (index >= 0)
            record.fields[answerField] = letterOf(index).toStdString();
    }
}

/// The whole file decides, since one question's choices may themselves be letters, as blood groups are.
bool areAnswersLetters(const std::vector<FileRecord> &records, const std::string &choicesField,
                       const std::string &answerField)
{
    bool areChoices = true;
    for (const FileRecord &record : records) {
        const QStringList choices = mapped(choicesIn(record.fields, choicesField), plainText);
        const QString answer = plainText(member(record.fields, answerField)).trimmed();
        if (choices.isEmpty())
            continue;
        if (!isLetterOfChoice(answer, choices.size()))
            return false;
        areChoices = areChoices && choices.contains(answer);
    }
    return !areChoices;
}

Result<> addChoices(std::vector<FileRecord> &records, const std::string &choicesField,
                    const std::string &questionField, const std::string &answerField)
{
    replaceLabelsWithLetters(records, answerField);
    ES_ASSIGN_OR_RETURN(const int first, firstChoiceNumber(records, choicesField, answerField));
    const bool areLetters = first >= 0 || areAnswersLetters(records, choicesField, answerField);
    for (FileRecord &record : records) {
        Json &fields = record.fields;
        QStringList lines = mapped(choicesIn(fields, choicesField), plainText);
        if (first >= 0)
            fields[answerField] = letterOf(plainText(fields[answerField]).toInt() - first).toStdString();
        const Json &given = member(fields, answerField);
        const QString answer = plainText(given).trimmed();
        const bool takesLetter = areLetters || std::ranges::none_of(lines, [&](const QString &choice) {
                                     return choice.trimmed().compare(answer, Qt::CaseInsensitive) == 0;
                                 });
        if (takesLetter && lines.size() > letterCount)
            return fail(ErrorCode::InvalidInput,
                        compose("This task has %1 choices, and there are only 26 letters.", lines.size()),
                        "Give each answer as the text of its choice.", record.place);
        // The question would ask for a letter, and the grader would accept none.
        if (takesLetter && !lines.isEmpty() && !given.is_null() && !given.is_structured() && !answer.isEmpty()
            && !isLetterOfChoice(answer, lines.size()))
            return fail(ErrorCode::InvalidInput,
                        compose("The answer \"%1\" is neither a choice nor the letter of one.",
                                shortened(answer, 60)),
                        "Numbers count as choices only if every answer in the file is the number of one.",
                        record.place);
        for (qsizetype index = 0; index < lines.size(); ++index)
            lines[index].prepend(takesLetter ? letterOf(index) + ". " : "- ");
        if (const QString text = takeText(fields, choicesField); lines.isEmpty())
            lines << text;
        else if (takesLetter)
            lines << "Answer with the letter.";
        if (const QString question = takeText(fields, questionField); !question.isEmpty())
            fields[questionField] = (question + "\n\n" + lines.join('\n')).trimmed().toStdString();
    }
    return {};
}

} // namespace

QString normalKey(const QString &name)
{
    static const QRegularExpression gaps(R"([\s-]+)");
    return name.trimmed().toLower().replace(gaps, "_");
}

Result<QStringList> normaliseFields(std::vector<FileRecord> &records)
{
    QStringList keys;
    std::set<std::string> seen;
    for (FileRecord &record : records) {
        Json fields = Json::object();
        const auto add = [&](const std::string &name, const Json &value) -> Result<> {
            const QString key = normalKey(toQString(name));
            if (!fields.emplace(key.toStdString(), Json(value)).second)
                return fail(ErrorCode::InvalidInput, compose("Two fields are named %1.", key), {},
                            record.place);
            return {};
        };
        for (const auto &[name, value] : membersOf(record.fields)) {
            ES_RETURN_IF_FAILED(value.is_object() ? Result<>() : add(name, value));
            for (const auto &inner : membersOf(value))
                ES_RETURN_IF_FAILED(add(name + '.' + inner.first, inner.second));
        }
        splitChat(fields);
        for (const auto &field : membersOf(fields)) {
            if (seen.insert(field.first).second)
                keys.append(toQString(field.first));
        }
        record.fields = std::move(fields);
    }
    return keys;
}

QString takeText(Json &fields, const std::string &name)
{
    const Json value = member(fields, name);
    fields.erase(name);
    if (!value.is_structured())
        return value.is_null() ? QString() : plainText(value).trimmed();
    const QStringList contents =
        mapped(itemsOf(value), [](const Json &message) { return textOf(member(message, "content")); });
    return contents.contains(QString()) ? QString() : contents.join("\n\n");
}

Result<QStringList> completeQuestions(std::vector<FileRecord> &records, const std::string &questionField,
                                      const std::string &answerField)
{
    QStringList moved;
    const auto isThere = [&](const std::string &name) {
        return name != questionField && name != answerField
               && std::ranges::any_of(
                   records, [&](const FileRecord &record) { return hasMember(record.fields, name); });
    };
    for (const std::string name : {"context", "passage", "input"}) {
        if (!isThere(name))
            continue;
        moved << toQString(name);
        for (FileRecord &record : records) {
            const QString more =
                plainText(member(record.fields, name).is_null() ? Json("") : record.fields[name]).trimmed();
            record.fields.erase(name);
            if (const QString question = takeText(record.fields, questionField); !question.isEmpty())
                record.fields[questionField] =
                    (name == "input" ? question + "\n\n" + more : more + "\n\n" + question)
                        .trimmed()
                        .toStdString();
        }
    }
    for (const std::string name : {"choices", "choices.text", "options"}) {
        if (isThere(name)) {
            ES_RETURN_IF_FAILED(addChoices(records, name, questionField, answerField));
            return moved << toQString(name);
        }
    }
    return moved;
}

} // namespace es
