#include "codeassist.h"

#include "core/base/waiting.h"
#include "core/devtools/pythontool.h"
#include "core/edit/projectfiles.h"

#include <QFileInfo>
#include <QPointer>

namespace es {
namespace {

template<typename T>
Task<T> converted(Task<Json> request, std::function<Result<T>(const Json &)> convert)
{
    const Result<Json> answer = co_await request;
    co_return answer.and_then(convert);
}

Task<Json> refusal(Failure failure)
{
    co_return failure;
}

QStringList labelsIn(const Json &answer)
{
    constexpr qsizetype most = 200;
    std::multimap<std::string, QString> ranked;
    for (const Json &item : itemsOf(answer.is_array() ? answer : member(answer, "items")))
        ranked.emplace(stringOf(member(item, "sortText")),
                       textOf(member(item, hasMember(item, "insertText") ? "insertText" : "label")));
    QStringList labels = mapped(ranked, [](const auto &item) { return item.second; });
    labels.removeDuplicates();
    return labels.mid(0, most);
}

CodeAssist::Signature signatureIn(const Json &answer)
{
    const auto itemAt = [](const Json &list, const Json &index) -> const Json & {
        const std::size_t at = index.is_number_unsigned() ? index.get<std::size_t>() : 0;
        return at < itemsOf(list).size() ? list[at] : member(nullptr, {});
    };
    const Json &signature = itemAt(member(answer, "signatures"), member(answer, "activeSignature"));
    // What ty says of a function that it does not know.
    if (member(signature, "label") == "(...) -> Unknown")
        return {};
    const Json &active =
        member(hasMember(signature, "activeParameter") ? signature : answer, "activeParameter");
    const Json::array_t &span = itemsOf(member(itemAt(member(signature, "parameters"), active), "label"));
    const bool hasSpan = span.size() == 2 && span[0].is_number_integer() && span[1].is_number_integer();
    return {textOf(member(signature, "label")), hasSpan ? span[0].get<int>() : 0,
            hasSpan ? span[1].get<int>() : 0};
}

QString wordAt(const QString &text, TextPlace place)
{
    static const QRegularExpression word(R"(\w+)", QRegularExpression::UseUnicodePropertiesOption);
    const QString line = withPlainLineEnds(text).section('\n', place.line - 1, place.line - 1);
    for (const QRegularExpressionMatch &match : word.globalMatch(line)) {
        if (match.capturedEnd() >= place.column - 1)
            return match.captured();
    }
    return {};
}

Task<QString> renameIn(Documents *documents, Task<Json> request, QString oldName, QString newName)
{
    const QMap<QString, QString> before = documents->unsavedTexts();
    const Result<Json> answer = co_await request;
    if (!answer)
        co_return Failure(answer.error());
    if (documents->unsavedTexts() != before)
        co_return fail(ErrorCode::Cancelled, "Nothing was renamed, since a file was edited meanwhile.");
    for (auto file = before.begin(); file != before.end(); ++file) {
        // The language server has read such a file from the disk, so its places are those of another text.
        if (isPythonFile(file.key()) && file->size() > LanguageServer::longestText)
            co_return fail(ErrorCode::Refused,
                           compose("Nothing was renamed, since %1 is too large to be read unsaved.",
                                   QFileInfo(file.key()).fileName()),
                           "Save it first.");
    }
    QMap<QString, Json> edits;
    for (const auto &[uri, ofFile] : membersOf(member(*answer, "changes")))
        edits[documents->ownPath(LanguageClient::pathOf(uri))] = ofFile;
    const QString root = documents->owner();
    if (edits.isEmpty() || !std::ranges::all_of(edits.keys(), [&](const QString &path) {
            return path.startsWith(root + '/');
        }))
        co_return fail(ErrorCode::Refused, "Only a name that the project defines can be renamed.");
    const QString shown = documents->current()->path();
    // Two things of one name are fine in separate scopes, so this is told and not refused.
    qsizetype taken = 0;
    for (auto file = edits.begin(); file != edits.end(); ++file) {
        Document &changed = documents->open(file.key());
        taken += TextQuery{newName, true, true}.matchesIn(changed.text()).size();
        changed.setText(withTextEdits(changed.text(), *file));
    }
    documents->open(shown);

    // Python can use a name where no language server sees it, as in getattr() or code without types.
    constexpr std::size_t mostCounted = 1000;
    const auto countRest = [root, oldName, unsaved = documents->unsavedTexts()]() -> Result<qint64> {
        return std::ranges::count_if(findInFiles(root, {oldName, true, true}, unsaved, mostCounted),
                                     isPythonFile, &FoundLine::path);
    };
    ES_TRY_VALUE(const qint64 rest, inBackground(countRest));
    QString news =
        compose("Renamed %1 in %2, which %3", oldName, counted(edits.size(), "file"),
                edits.size() == 1 ? "is not saved yet." : "are not saved yet. Ctrl+Alt+S saves all.");
    if (taken > 0)
        news += compose(" Check for a clash: %1 was already in %2.", newName, counted(taken, "place"));
    if (rest > 0)
        news += compose(" The old name is still on %1.", counted(rest, "line"));
    co_return news;
}

Task<QString> formatWithRuff(OpenTarget *openTarget, QPointer<Document> document)
{
    ES_TRY_VALUE(const ProjectPython python, ProjectPython::of(*openTarget));
    const QString path = document->path();
    ES_TRY_VALUE(const QString environment, environmentWith(ruffTool, [openTarget](const QString &activity) {
                     openTarget->log().append(activity + "…");
                 }));
    LanguageClient ruff(environment + "/bin/ruff", python.plan.root, nullptr);
    ES_TRY(ruff.initialize(Json::object()));
    const QString text = document ? document->text() : QString();
    ruff.setText(path, text);
    const Json arguments{{"textDocument", {{"uri", LanguageClient::uriOf(path)}}},
                         {"options", {{"tabSize", 4}, {"insertSpaces", true}}}};
    ES_TRY_VALUE(const Json edits, ruff.ask("textDocument/formatting", arguments));
    if (!document || document->text() != text)
        co_return fail(ErrorCode::Cancelled, "The file was not formatted, since it was edited meanwhile.");
    if (itemsOf(edits).empty())
        co_return "Nothing has changed. The file is formatted already, or has a syntax error.";
    document->setText(withTextEdits(text, edits));
    co_return "The file is formatted, and not saved yet.";
}

} // namespace

Task<Json> CodeAssist::askAt(const char *method, const Document &document, TextPlace place, Json more)
{
    LanguageClient *client = m_server.clientFor(document);
    if (!client)
        return refusal(fail(ErrorCode::Unavailable, "The language server is not running for this file."));
    more["textDocument"]["uri"] = LanguageClient::uriOf(QFileInfo(document.path()).canonicalFilePath());
    more["position"] = place.toJson();
    return client->askWithRetries(std::string("textDocument/") + method, more);
}

Task<QStringList> CodeAssist::completions(const Document &document, TextPlace place)
{
    return converted<QStringList>(askAt("completion", document, place), labelsIn);
}

Task<QString> CodeAssist::description(const Document &document, TextPlace place)
{
    return converted<QString>(askAt("hover", document, place), [](const Json &answer) {
        return textOf(member(member(answer, "contents"), "value")).trimmed();
    });
}

Task<CodeAssist::Signature> CodeAssist::signature(const Document &document, TextPlace place)
{
    return converted<Signature>(askAt("signatureHelp", document, place), signatureIn);
}

Task<CodeAssist::Location> CodeAssist::definition(const Document &document, TextPlace place)
{
    return converted<Location>(
        askAt("definition", document, place), [](const Json &answer) -> Result<Location> {
            const Json &first = answer.is_array() && !answer.empty() ? answer.front() : answer;
            const QString path = LanguageClient::pathOf(member(first, "uri"));
            if (path.isEmpty())
                return fail(ErrorCode::NotFound, "No definition was found.");
            return Location{path, TextRange::fromJson(member(first, "range")).start};
        });
}

Task<QString> CodeAssist::rename(Document &document, TextPlace place, const QString &name)
{
    static const QRegularExpression identifier(R"(\A[^\W\d]\w*\z)",
                                               QRegularExpression::UseUnicodePropertiesOption);
    return renameIn(&m_documents,
                    name.contains(identifier)
                        ? askAt("rename", document, place, {{"newName", name.toStdString()}})
                        : refusal(fail(ErrorCode::Usage, "A name has only letters, digits and underscores.")),
                    wordAt(document.text(), place), name);
}

Task<QString> CodeAssist::format(Document &document)
{
    return formatWithRuff(&m_documents.openTarget(), &document);
}

} // namespace es
