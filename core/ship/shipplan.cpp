#include "shipplan.h"

#include "ignorefile.h"
#include "imagename.h"
#include "servedapp.h"
#include "spacecard.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/base/userfolders.h"
#include "core/hub/download.h"
#include "core/project/nativeloader.h"
#include "core/runner/docker.h"

#include <QDir>

namespace es {
namespace {

constexpr const char *interfaceVariable = "ENABLE_WEB_INTERFACE";

bool namesSecret(const QString &argument)
{
    static const QRegularExpression telltale("TOKEN|SECRET|KEY|PASS|CREDENTIAL|AUTH",
                                             QRegularExpression::CaseInsensitiveOption);
    return argument.section('=', 0, 0).contains(telltale) || !tokenKindIn(argument).isEmpty();
}

Result<Project> openForShipping(const QString &folder)
{
    const QStringList found = Project::findAll(folder);
    const QString root = absolutePath(folder);
    // An image and a Space need no manifest.
    if (!Project::findManifest(root).isEmpty() || Project::findDockerfile(root).isEmpty())
        return Project::open(found.size() == 1 ? found.first() : folder);
    Project project;
    project.kind = Project::Kind::Python;
    project.folder = root;
    project.name = QDir(root).dirName();
    project.readmePath = findFile(root, {"README.md"});
    return project;
}

/// Fills in the files of a plan.
class Planner
{
public:
    Planner(ShipPlan &plan, std::stop_token stop)
        : m_plan(plan),
          m_request(plan.request),
          m_project(plan.project),
          m_root(QDir(m_request.context.isEmpty() ? m_project.folder : absolutePath(m_request.context))
                     .canonicalPath()),
          m_stop(std::move(stop))
    {
    }

    Result<> run()
    {
        Result<> outcome;
        for (const auto part : {&Planner::readManifest, &Planner::readRewritten, &Planner::select,
                                &Planner::scan, &Planner::rewrite, &Planner::finishContext})
            outcome = outcome.and_then(std::bind_front(part, this));
        return outcome;
    }

private:
    /// A file that goes under the name that the Dockerfile or the Hub expects, as plain UTF-8.
    struct Rewritten
    {
        QString source;
        QString text;
    };

    Result<> readManifest()
    {
        if (!m_project.flaw)
            return {};
        if (m_plan.isForSpace() && readText(m_project.manifestPath).value_or(QString()).contains("variables"))
            return Failure(*m_project.flaw);
        m_plan.notes.append(m_project.flaw->summary());
        return {};
    }

    Result<> readRewritten()
    {
        QMap<QString, QString> sources{{"Dockerfile", m_request.dockerfile.isEmpty()
                                                          ? Project::findDockerfile(m_project.folder)
                                                          : absolutePath(m_request.dockerfile)}};
        if (sources["Dockerfile"].isEmpty()) {
            return fail(ErrorCode::NotFound, "The project has no Dockerfile.",
                        "Copy the one from a new project of its kind: envctl init NAME --template KIND",
                        m_project.folder);
        }
        if (m_project.kind == Project::Kind::Grid)
            sources.insert({{"level.yaml", m_project.levelPath}, {"openenv.yaml", m_project.manifestPath}});
        if (m_project.kind == Project::Kind::Grid || m_plan.isForSpace())
            sources.insert("README.md", m_project.readmePath);
        for (auto entry = sources.begin(); entry != sources.end(); ++entry) {
            const Result<QString> text = entry->isEmpty() ? QString() : readText(*entry);
            if (!text)
                return Failure(text.error());
            m_rewritten.insert(entry.key(), {*entry, *text});
        }
        return {};
    }

    /// Relative to the root, with a link kept as the link.
    QString relativePath(const QString &path) const
    {
        const QFileInfo info(path);
        return QDir(m_root).relativeFilePath(QDir(info.dir().canonicalPath()).filePath(info.fileName()));
    }

    /// A path that the user gave may start at the project or at the current folder.
    Result<QStringList> resolve(const QStringList &given) const
    {
        QStringList paths;
        for (const QString &text : given) {
            const QString inRoot = QDir::cleanPath(QDir(m_root).filePath(text));
            const bool isInRoot = QFileInfo::exists(inRoot) && inRoot.startsWith(m_root + '/');
            paths.append(isInRoot ? inRoot.mid(m_root.size() + 1) : relativePath(absolutePath(text)));
            if (!isInRoot
                && (!QFileInfo::exists(absolutePath(text)) || paths.last().startsWith("..")
                    || paths.last() == "."))
                return fail(ErrorCode::Usage, compose("The project has no file %1.", text),
                            "Name it as the plan does.");
        }
        return paths;
    }

    Result<> select()
    {
        Selection::Rules rules{.skipped = m_rewritten.keys() + QStringList{runtimeFolder, recordPath}};
        for (const auto &[path, file] : m_rewritten.asKeyValueRange()) {
            // A Python package may name its README as it is spelt.
            if (!file.source.isEmpty() && !(path == "README.md" && m_project.hasCode()))
                rules.skipped.append(relativePath(file.source));
        }
        if (const QString &named = m_request.excludeFile; !named.isEmpty()) {
            rules.excludeFile =
                QDir(m_root).exists(named) ? QDir(m_root).filePath(named) : absolutePath(named);
            if (!QFileInfo(rules.excludeFile).isFile())
                return fail(ErrorCode::Usage, compose("There is no file %1.", named),
                            "--exclude takes a file with a pattern on each line.");
        }
        return resolve(m_request.included)
            .and_then([&](const QStringList &included) {
                rules.included = included;
                return Selection::make(m_root, rules);
            })
            .map([this](Selection selection) {
                m_plan.files = std::move(selection.files);
                m_plan.leftOut = std::move(selection.leftOut);
            });
    }

    Result<> scan()
    {
        const Result<QStringList> allowed = resolve(m_request.allowedTokens);
        if (!allowed)
            return Failure(allowed.error());
        QMap<QString, QString> known{{"your Hub token", m_request.hub.token}};
        const Variables secrets = m_plan.secrets();
        for (const auto &[name, value] : secrets.asKeyValueRange())
            known.insert("the value of the secret " + name, value);
        std::vector<OutgoingFile> files = m_plan.files;
        for (const Rewritten &file : std::as_const(m_rewritten)) {
            if (!file.source.isEmpty())
                files.push_back(OutgoingFile::copied(relativePath(file.source), file.source));
        }
        for (const OutgoingFile &file : files) {
            const Result<std::vector<Leak>> found =
                allowed->contains(file.path) ? std::vector<Leak>() : findLeaks(file, known, m_stop);
            if (!found)
                return Failure(found.error());
            m_plan.leaks.insert(m_plan.leaks.end(), found->begin(), found->end());
        }
        return {};
    }

    Result<> rewrite()
    {
        QString &dockerfile = m_rewritten["Dockerfile"].text;
        const ImageFacts image = ImageFacts::read(dockerfile);
        const Result<SpaceCard> card =
            SpaceCard::parse(readText(m_project.readmePath).value_or(QString()), m_project.readmePath);
        Variables variables = m_project.variables;
        variables.insert(m_request.space.settings.variables);
        const ServedApp app = ServedApp::inspect(m_project, m_plan.files, image, variables,
                                                 card ? card->value("app_port").toUShort() : 0);
        m_plan.port = m_request.space.port > 0 ? m_request.space.port : app.port;

        const QString chosenByAuthor =
            variables.value(interfaceVariable, image.variables.value(interfaceVariable, "true"));
        const bool isOn = m_request.hasInterface.value_or(
            m_plan.isForSpace()
            && QStringList{"true", "1", "yes"}.contains(chosenByAuthor, Qt::CaseInsensitive));
        dockerfile = withBaseImages(dockerfile, m_request.baseImage, m_request.builderImage);
        if (m_request.hasInterface || (app.hasInterface && m_request.destination != Destination::LocalImage))
            dockerfile = withVariable(dockerfile, interfaceVariable, isOn ? "true" : "false");
        if (!m_plan.isForSpace())
            return {};

        noteLostModes(image.command, dockerfile);
        return card
            .and_then([&](const SpaceCard &written) {
                const QString own = written.value("base_path");
                return written.completed(m_project.name, m_plan.port,
                                         !own.isEmpty() && own != "/web" && own != "/docs" ? own
                                         : isOn && app.hasInterface                        ? QString("/web")
                                         : app.hasFrontPage && own != "/docs"              ? QString()
                                                                              : QString("/docs"));
            })
            .map([this](const QString &text) { m_rewritten["README.md"].text = text; });
    }

    void noteLostModes(const QString &command, const QString &dockerfile)
    {
        const QString program = '/' + command.section(' ', 0, 0);
        for (const OutgoingFile &file : m_plan.files) {
            if (program.endsWith('/' + file.path) && !dockerfile.contains("chmod"))
                m_plan.notes.append(compose(
                    "The Hub does not keep %1 executable. Add \"RUN chmod +x\" for it to the Dockerfile.",
                    file.path));
        }
    }

    Result<> finishContext()
    {
        std::vector<OutgoingFile> &files = m_plan.files;
        const QDir runtime(":/runtime");
        for (const QString &path :
             m_project.kind == Project::Kind::Python ? QStringList() : filesBelow(runtime.path()))
            files.push_back(OutgoingFile::written(compose("%1/%2", runtimeFolder, path),
                                                  readFile(runtime.filePath(path)).value()));
        letDockerSeeAll();
        for (const auto &[path, file] : m_rewritten.asKeyValueRange())
            files.push_back(OutgoingFile::written(path, file.text.toUtf8()));
        std::ranges::sort(files, {}, &OutgoingFile::path);
        for (const OutgoingFile &file : files) {
            if (Result<> fit = m_plan.isForSpace() ? checkRepositoryPath(file.path) : Result<>(); !fit)
                return fit;
        }
        return {};
    }

    /// Docker applies .dockerignore once more, also to what was added or included in spite of it.
    void letDockerSeeAll()
    {
        static const QRegularExpression special(R"([*?\[\\])");
        const auto ignoreFile =
            std::ranges::find(m_plan.files, findFile(m_root, {".dockerignore"}), &OutgoingFile::source);
        if (ignoreFile == m_plan.files.end() || ignoreFile->source.isEmpty())
            return;
        const QString text = readText(ignoreFile->source).value_or(QString());
        const IgnoreFile rules(text, IgnoreFile::Syntax::Docker);
        QStringList exceptions;
        for (const OutgoingFile &file : m_plan.files) {
            if (&file != &*ignoreFile && rules.ignores(file.path, false) == true)
                exceptions.append(
                    '!' + (file.source.isEmpty() ? runtimeFolder : QString(file.path).replace(special, "?"))
                    + '\n');
        }
        exceptions.removeDuplicates();
        const QString gap = text.endsWith('\n') || exceptions.isEmpty() ? "" : "\n";
        *ignoreFile =
            OutgoingFile::written(".dockerignore", QString(text + gap + exceptions.join("")).toUtf8());
    }

    ShipPlan &m_plan;
    const ShipRequest &m_request;
    const Project &m_project;
    const QString m_root;
    const std::stop_token m_stop;
    QMap<QString, Rewritten> m_rewritten;
};

} // namespace

Result<ShipPlan> ShipPlan::make(ShipRequest request, const std::stop_token &stop)
{
    ShipPlan plan;
    plan.request = std::move(request);
    const ShipRequest &chosen = plan.request;
    return chosen.check()
        .and_then([&] { return openForShipping(chosen.folder); })
        .and_then([&](Project project) {
            plan.project = std::move(project);
            return plan.project.hasCode() ? SharedEnvironment() : loadProject(plan.project);
        })
        .and_then([&](SharedEnvironment environment) -> Result<QString> {
            plan.environment = std::move(environment);
            return chosen.registry.isEmpty()
                       ? QString()
                       : remoteImageName(chosen.registry, plan.project.name, chosen.tag);
        })
        .and_then([&](const QString &remoteImage) {
            plan.remoteImage = remoteImage;
            plan.image = chosen.image.isEmpty() ? defaultImageName(plan.project.folder) : chosen.image;
            if (plan.isForSpace() && !chosen.tag.isEmpty())
                plan.image += ':' + chosen.tag;
            return checkImageName(plan.image, "image");
        })
        .and_then([&] { return Planner(plan, stop).run(); })
        .map([&] { return std::move(plan); });
}

Result<> ShipPlan::checkLeaks() const
{
    if (leaks.empty())
        return {};
    const Leak &first = leaks.front();
    return fail(
        ErrorCode::InvalidInput,
        compose("This line holds %1%2.", first.kind,
                leaks.size() > 1 ? compose(", and the plan lists %1 more", leaks.size() - 1) : QString()),
        compose("Nothing was built or sent. Take it out and pass it as a secret. If it is harmless, allow it "
                "for this file: --allow-token %1",
                shellQuoted(first.path)),
        compose("%1:%2", first.path, first.line));
}

Result<std::vector<OutgoingFile>> ShipPlan::stage(const QString &folder,
                                                  const std::optional<QSet<QString>> &only,
                                                  const std::stop_token &stop) const
{
    if (Result<> ready = checkLeaks().and_then([&] { return requireEmptyFolder(folder); }); !ready)
        return Failure(ready.error());
    std::vector<OutgoingFile> staged;
    for (const OutgoingFile &file : files) {
        if (stop.stop_requested())
            return fail(ErrorCode::Cancelled, "Cancelled.");
        if (only && !only->contains(file.path))
            continue;
        const QString copy = QDir(folder).filePath(file.path);
        if (Result<> written =
                file.source.isEmpty() ? writeFile(copy, file.content) : copyFile(file.source, copy);
            !written)
            return Failure(written.error());
        if (file.isStale())
            return fail(ErrorCode::Failed, "The file changed after the plan was made.", "Ship again.",
                        file.source);
        // The Hub keeps no modes, so a build here must not lean on them.
        if (isForSpace())
            QFile::setPermissions(copy,
                                  QFile::ReadOwner | QFile::WriteOwner | QFile::ReadGroup | QFile::ReadOther);
        staged.push_back(OutgoingFile::copied(file.path, copy));
    }
    return staged;
}

Command ShipPlan::buildCommand(const QString &stagedFolder, const SpaceSettings &settings) const
{
    // Without --force-rm, the classic builder leaves the container of a failed step behind.
    Command command = docker::command({"build", "--force-rm", "--tag", image});
    if (request.noCache)
        command.arguments << "--no-cache";
    const QString dockerfile = QString::fromUtf8(contentOf("Dockerfile"));
    // OpenEnv's Dockerfiles get these two from "openenv build", and from the Hub only the Space's variables.
    const Variables offered = isForSpace()
                                  ? settings.variables
                                  : Variables{{"BUILD_MODE", "standalone"}, {"ENV_NAME", project.name}};
    const QStringList declared = ImageFacts::read(dockerfile).arguments;
    for (const auto &[name, value] : offered.asKeyValueRange()) {
        if (declared.contains(name))
            command.arguments << "--build-arg" << name + '=' + value;
    }
    for (const QString &argument : request.buildArguments) {
        // Docker takes the value of a bare name from its environment, where other users cannot read it.
        const QString name = argument.section('=', 0, 0);
        command.arguments << "--build-arg" << (namesSecret(argument) ? name : argument);
        if (namesSecret(argument))
            command.variables.insert(name, argument.section('=', 1));
    }
    for (const auto &[name, value] : settings.secrets.asKeyValueRange()) {
        if (!dockerfile.contains("type=secret") || !dockerfile.contains(name))
            continue;
        command.arguments << "--secret" << compose("id=%1,env=ENVSTUDIO_SECRET_%1", name);
        command.variables.insert("ENVSTUDIO_SECRET_" + name, value);
    }
    command.arguments << stagedFolder;
    command.variables.insert("BUILDKIT_PROGRESS", "plain");
    return command;
}

Variables ShipPlan::secrets() const
{
    Variables values = request.space.settings.secrets;
    for (const QString &argument : request.buildArguments) {
        if (namesSecret(argument))
            values.insert(argument.section('=', 0, 0), argument.section('=', 1));
    }
    return values;
}

QByteArray ShipPlan::contentOf(const QString &path) const
{
    const auto found = std::ranges::find(files, path, &OutgoingFile::path);
    return found == files.end() ? QByteArray() : found->content;
}

QByteArray ShipPlan::fingerprint() const
{
    QByteArray marks;
    for (const OutgoingFile &file : files)
        marks += file.path.toUtf8() + file.content + QByteArray::number(file.size)
                 + QByteArray::number(file.modified);
    return shortHash(marks).toUtf8();
}

} // namespace es
