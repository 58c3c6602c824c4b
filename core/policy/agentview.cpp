#include "agentview.h"

#include "core/base/text.h"
#include "core/episode/profile.h"

#include <QRegularExpression>

namespace es {
namespace {

using PathTest = std::function<bool(const QString &)>;

/// Takes out the members whose dotted path is hidden, also from JSON inside a text. True if there were any.
bool removeMembers(Json &value, const QString &path, const PathTest &isHidden)
{
    if (const auto *text = value.get_ptr<const std::string *>()) {
        const std::size_t first = text->find_first_not_of(" \r\n");
        Json inner = first != std::string::npos && ((*text)[first] == '{' || (*text)[first] == '[')
                         ? parseJson(std::string_view(*text)).value_or(nullptr)
                         : Json();
        if (!removeMembers(inner, path, isHidden))
            return false;
        value = dumpJson(inner);
        return true;
    }
    bool hasRemoved = false;
    for (auto item = value.begin(); value.is_structured() && item != value.end();) {
        const QString inner = value.is_array() ? path + "[]" : path + '.' + toQString(item.key());
        if (value.is_object() && isHidden(inner)) {
            item = value.erase(item);
            hasRemoved = true;
        } else {
            hasRemoved = removeMembers(*item++, inner, isHidden) || hasRemoved;
        }
    }
    return hasRemoved;
}

QString snakeCaseName(const QString &path)
{
    static const QRegularExpression hump("(?<=[a-z])(?=[A-Z])|[- ]");
    return path.section('.', -1).replace(hump, "_").toLower();
}

bool isAnswerLike(const QString &path)
{
    static const QRegularExpression answer(
        R"((\A|_)(answers?|solutions?|gold|golden|truth|expected|targets?|labels?|references?|correct|oracle)"
        R"(|secret|hidden|tests?|rubric)(_|\z))");
    static const QRegularExpression aboutOne(R"(_(format|type|language|schema|instructions?)\z)");
    const QString name = snakeCaseName(path);
    return name.contains(answer) && !name.contains(aboutOne);
}

/// Only top-level fields count. A deeper "reward" may be part of the task, as in a list of quests.
bool isOwnReward(const QString &path)
{
    static const QRegularExpression place(R"(\A\.observation(\.(result|metadata))?\.[^.]*\z)");
    static const QRegularExpression reward(R"((\A|_)rewards?(_|\z))");
    return path.contains(place) && snakeCaseName(path).contains(reward);
}

/// A few words can state a task, and so can a collection such as a board. A number or a status word cannot.
bool statesTask(const Json &value)
{
    constexpr qsizetype longestWord = 20;
    if (value.is_object())
        return std::ranges::any_of(value, statesTask);
    const QString text = textOf(value).trimmed();
    return (value.is_array() && !value.empty()) || text.size() > longestWord || text.contains(' ');
}

/// Where the value that begins at `start` ends, in JSON or in Python's way of writing it.
qsizetype endOfValue(const QString &text, qsizetype start)
{
    static const QRegularExpression token(
        R"re((?s)"(?:[^"\\]++|\\.)*+"|'(?:[^'\\]++|\\.)*+'|[\[\]{}(),\n])re");
    int depth = 0;
    for (const QRegularExpressionMatch &match : token.globalMatch(text, start)) {
        const QChar first = match.capturedView().front();
        if (depth == 0 && QStringView(u"]}),\n").contains(first))
            return match.capturedStart();
        depth += QStringView(u"[{(").contains(first) ? 1 : QStringView(u"]})").contains(first) ? -1 : 0;
    }
    return text.size();
}

void maskTexts(Json &value, const QStringList &secretFields)
{
    if (value.is_structured()) {
        for (Json &part : value)
            maskTexts(part, secretFields);
    } else if (QString text = textOf(value); !maskSecretFields(text, secretFields).isEmpty()) {
        value = text.toStdString();
    }
}

/// FastMCP gives a tool's result three times over.
void unwrapToolResult(Json &observation)
{
    if (const Json &result = member(observation, "result");
        hasMember(result, "content") && !member(result, "data").is_null())
        observation["result"] = Json(result["data"]);
}

} // namespace

QString maskSecretFields(QString &text, const QStringList &secretFields)
{
    QString found;
    for (const QString &path : secretFields) {
        const QString name = path.section('.', -1);
        if (!text.contains(name, Qt::CaseInsensitive))
            continue;
        // Not an empty value, nor one such as <number> in a task that says how to answer.
        const QRegularExpression key(
            compose(R"((?i)(\\*["'])%1\1\s*:\s*+(?!["']?(<|\.\.\.)|""|''|null|none))",
                    QRegularExpression::escape(name)));
        for (auto match = key.match(text); match.hasMatch(); match = key.match(text, match.capturedEnd())) {
            text.replace(match.capturedEnd(), endOfValue(text, match.capturedEnd()) - match.capturedEnd(),
                         "...");
            found = name;
        }
    }
    return found;
}

Json AgentView::of(const Json &result, bool isReset) const
{
    Json observation = member(result, "observation");
    const Json &own = member(observation, "metadata");
    Json metadata = own.empty() ? member(result, "metadata") : own;
    if (observation.is_object())
        observation.erase("metadata");
    if (areTools)
        unwrapToolResult(observation);
    const bool isPage = looksLikeWebPage(observation);
    profileOf(observation).trimForAgent(observation);

    const auto isHidden = [this](const QString &path) {
        return (!showsRewards && isOwnReward(path))
               || std::ranges::any_of(secretFields, [&](const QString &name) {
                      return path.endsWith('.' + name, Qt::CaseInsensitive);
                  });
    };
    removeMembers(observation, ".observation", isHidden);
    if (isReset && !isPage && (observation.is_object() || observation.is_null())
        && !statesTask(observation)) {
        removeMembers(metadata, ".observation.metadata",
                      [&](const QString &path) { return isHidden(path) || isAnswerLike(path); });
        if (!metadata.empty() && (observation.empty() || statesTask(metadata)))
            observation["metadata"] = std::move(metadata);
    }
    if (!secretFields.isEmpty())
        maskTexts(observation, secretFields);
    Json shown{{"observation", std::move(observation)}};
    if (showsRewards)
        shown["reward"] = member(result, "reward");
    shown["done"] = member(result, "done");
    return shown;
}

} // namespace es
