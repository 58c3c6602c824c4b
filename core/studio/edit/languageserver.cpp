#include "languageserver.h"

#include "core/devtools/pythontool.h"
#include "core/edit/projectfiles.h"

#include <QFileInfo>

namespace es {
namespace {

constexpr const char *enabledKey = "languageServer";

QString realPathOf(const Document &document)
{
    return QFileInfo(document.path()).canonicalFilePath();
}

bool isServed(const Document &document)
{
    return isPythonFile(document.path()) && !document.unreadable() && !realPathOf(document).isEmpty();
}

QStringList searchPathsOf(const LaunchPlan &plan)
{
    QStringList paths = plan.paths;
    // Through the plan's link, ty would take each file for two, and a rename would miss its uses.
    if (const QFileInfo root(QFileInfo(plan.root).canonicalFilePath()); root.fileName() == plan.package) {
        paths.removeLast();
        paths.prepend(root.path());
    }
    paths.removeIf([](const QString &path) { return !QFileInfo(path).isDir(); });
    return paths;
}

std::vector<ProblemList::Entry> problemsIn(const Json &report, const QString &path, const QString &firstText,
                                           const QString &text)
{
    constexpr std::size_t mostOfAFile = 100;
    constexpr int warning = 2;
    // The diagnostics with these codes are certain to raise when the code runs.
    static const QRegularExpression certain("syntax|undefined|unresolved-reference");
    static const QStringList wrongCalls{"missing-argument", "too-many-positional-arguments",
                                        "unknown-argument"};
    const QStringList firstLines = withPlainLineEnds(firstText).split('\n');
    const QStringList lines = withPlainLineEnds(text).split('\n');
    std::vector<ProblemList::Entry> found;
    for (const Json &diagnostic : itemsOf(member(report, "items"))) {
        if (member(diagnostic, "severity") > warning || found.size() == mostOfAFile)
            continue;
        const TextRange range = TextRange::fromJson(member(diagnostic, "range"));
        const QString message = textOf(member(diagnostic, "message"));
        const Error error{ErrorCode::InvalidInput,
                          message.section('\n', 0, 0),
                          {},
                          compose("%1:%2", path, range.start.line)};
        const QString code = textOf(member(diagnostic, "code"));
        const bool isCertain = code.contains(certain);
        // Other type errors are often wrong about untyped code, so they are shown only for edited lines.
        if (!isCertain && !wrongCalls.contains(code)
            && firstLines.contains(lines.value(range.start.line - 1)))
            continue;
        found.push_back({{error, message.section('\n', 1).trimmed(), !isCertain}, {}, false, range});
    }
    return found;
}

} // namespace

LanguageServer::LanguageServer(Documents &documents) : m_documents(documents)
{
    const auto followSoon = [this] { m_following.start(); };
    connect(&documents, &Documents::opened, this, followSoon);
    connect(&documents, &Documents::closed, this, &LanguageServer::sendTexts);
    connect(&documents, &Documents::edited, this, [this] { m_sending.start(); });
    connect(&documents, &Documents::ownerChanged, this, &LanguageServer::stop);
    connect(&m_openTarget, &OpenTarget::statusChanged, this, followSoon);
    connect(&m_openTarget, &OpenTarget::saved, this, followSoon);
}

bool LanguageServer::isEnabled() const
{
    return m_openTarget.user().settings.value(enabledKey, true).toBool();
}

void LanguageServer::setEnabled(bool isEnabled)
{
    m_openTarget.user().settings.setValue(enabledKey, isEnabled);
    followProject();
}

LanguageClient *LanguageServer::clientFor(const Document &document)
{
    if (!m_client || m_starting.isRunning() || !isServed(document) || document.text().size() > longestText)
        return nullptr;
    sendTexts();
    return m_client.get();
}

void LanguageServer::followProject()
{
    const auto isWanted = [](const Document *document) { return isServed(*document); };
    if (m_surroundings.isEmpty() && std::ranges::none_of(m_documents.all(), isWanted))
        return;
    const Result<ProjectPython> python = ProjectPython::of(m_openTarget);
    if (!python || !isEnabled())
        return stop();
    const QStringList surroundings =
        QStringList{python->interpreter, python->installed} + searchPathsOf(python->plan);
    if (surroundings == m_surroundings) {
        sendTexts();
        return sendChangesOnDisk();
    }
    stop();
    m_surroundings = surroundings;
    m_starting.start(start(*python), [this](const Result<> &started) {
        if (!started)
            return noteEnd(started.error());
        connect(m_client.get(), &MessageStream::ended, this, &LanguageServer::noteEnd);
        setStatus({});
        sendTexts();
    });
}

Task<> LanguageServer::start(ProjectPython python)
{
    ES_TRY_VALUE(const QString environment,
                 environmentWith(tyTool, [this](const QString &activity) { setStatus(activity + "…"); }));
    m_client.reset(
        new LanguageClient(environment + "/bin/ty", QFileInfo(python.plan.root).canonicalFilePath(), this));
    Json options;
    // An item that needs an import would be inserted without it.
    options["completions"]["autoImport"] = false;
    options["configuration"]["environment"] = {{"python", python.interpreter.toStdString()},
                                               {"extra-paths", jsonList(searchPathsOf(python.plan))}};
    ES_RETURN(m_client->initialize(options));
}

void LanguageServer::stop()
{
    m_starting.drop();
    m_diagnosing.drop();
    m_client.reset();
    m_surroundings.clear();
    setStatus({});
    setProblems({});
}

void LanguageServer::noteEnd(const Error &reason)
{
    constexpr int mostRestarts = 3;
    const QStringList surroundings = m_surroundings;
    stop();
    if (reason.code == ErrorCode::Disconnected && ++m_restarts <= mostRestarts)
        return m_following.start();
    // The server is started again once its surroundings or the preference change.
    m_surroundings = surroundings;
    m_restarts = 0;
    m_openTarget.log().append(
        compose("Python files have no language server. %1 %2", reason.message, reason.hint));
    setStatus("No language server: see the Log");
}

void LanguageServer::sendTexts()
{
    m_sending.stop();
    if (!m_client || m_starting.isRunning())
        return;
    const int version = m_client->version();
    QStringList paths;
    for (const Document *document : m_documents.all()) {
        if (!isServed(*document))
            continue;
        const QString text = document->text();
        if (text.size() > longestText)
            continue;
        const QString &path = paths.emplace_back(realPathOf(*document));
        m_client->setText(path, text);
        m_texts.insert(path, {m_texts.value(path, {text}).first, text});
    }
    m_texts.removeIf([&](const decltype(m_texts)::iterator &file) { return !paths.contains(file.key()); });
    m_client->keepOnly(paths);
    if (m_client->version() != version)
        m_diagnosing.start(diagnose());
}

void LanguageServer::sendChangesOnDisk()
{
    if (!m_client)
        return;
    const auto list = [root = QFileInfo(m_documents.owner()).canonicalFilePath()] {
        QStringList names = projectFiles(root);
        names.removeIf(std::not_fn(isPythonFile));
        return mapped(names, [&](const QString &name) { return root + '/' + name; });
    };
    m_listing.run(true, list, [this](const QStringList &paths) {
        if (!m_client || m_starting.isRunning())
            return;
        m_client->noteChangesOnDisk(paths);
        m_diagnosing.start(diagnose());
    });
}

Task<> LanguageServer::diagnose()
{
    std::vector<ProblemList::Entry> found;
    const QStringList paths = m_texts.keys();
    for (const QString &path : paths) {
        const Json arguments{{"textDocument", {{"uri", LanguageClient::uriOf(path)}}}};
        ES_AWAIT(const Result<Json> report, m_client->askWithRetries("textDocument/diagnostic", arguments));
        if (report)
            std::ranges::move(problemsIn(*report, path, m_texts[path].first, m_texts[path].latest),
                              std::back_inserter(found));
    }
    setProblems(std::move(found));
    co_return {};
}

void LanguageServer::setProblems(std::vector<ProblemList::Entry> problems)
{
    if (problems.empty() && m_problems.empty())
        return;
    m_problems = std::move(problems);
    emit problemsChanged();
}

void LanguageServer::setStatus(const QString &status)
{
    if (std::exchange(m_status, status) != status)
        emit statusChanged();
}

} // namespace es
