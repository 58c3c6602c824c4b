#include "planfiles.h"

#include "hostedimage.h"

#include "core/base/files.h"
#include "core/base/installation.h"
#include "core/base/text.h"
#include "core/contents/ignorefile.h"
#include "core/contents/missingfiles.h"
#include "core/contents/servedapp.h"
#include "core/contents/spacecard.h"
#include "core/hub/download.h"

#include <QDir>

namespace es {
namespace {

constexpr const char *interfaceVariable = "ENABLE_WEB_INTERFACE";

/// The page that a Space opens with. `written` is the README's choice, which stays unless it is one that we
/// make.
QString basePathFor(const QString &written, const ServedApp &app, bool servesInterface)
{
    if (!written.isEmpty() && written != "/web" && written != "/docs")
        return written;
    if (servesInterface && app.hasInterface)
        return "/web";
    return app.hasFrontPage && written != "/docs" ? QString() : QString("/docs");
}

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
        for (const auto part :
             {&Planner::readManifest, &Planner::readRewritten, &Planner::select, &Planner::scan,
              &Planner::rewrite, &Planner::finishContext, &Planner::takeNotes})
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
        if (m_plan.isForSpace() && skimText(m_project.manifestPath).contains("variables"))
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
        if (!m_project.hasCode()) {
            sources.insert(
                {{m_project.kind == Project::Kind::Grid ? "level.yaml" : "openapp.yaml", m_project.rulesPath},
                 {"openenv.yaml", m_project.manifestPath}});
        }
        if (const QString rules = dockerIgnoreFileOf(m_root, sources["Dockerfile"]); !rules.isEmpty())
            sources.insert(".dockerignore", rules);
        if (!m_project.hasCode() || m_plan.isForSpace())
            sources.insert("README.md", m_project.readmePath);
        for (auto entry = sources.begin(); entry != sources.end(); ++entry) {
            ES_ASSIGN_OR_RETURN(const QString text, entry->isEmpty() ? QString() : readText(*entry));
            m_rewritten.insert(entry.key(), {*entry, text});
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
        rules.dockerfile = m_rewritten["Dockerfile"].source;
        // The Dockerfile is staged in the root, where this file would override the staged .dockerignore.
        rules.skipped.append("Dockerfile.dockerignore");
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
        ES_ASSIGN_OR_RETURN(const QStringList allowed, resolve(m_request.allowedTokens));
        Variables named = m_request.localSecrets;
        named.insert(m_plan.secrets());
        const KnownSecrets known = knownSecretsFor(m_project.folder, m_request.hub.token, named);
        std::vector<OutgoingFile> files = m_plan.files;
        for (const Rewritten &file : std::as_const(m_rewritten)) {
            if (!file.source.isEmpty())
                files.push_back(OutgoingFile::copied(relativePath(file.source), file.source));
        }
        return findLeaks(files, known, allowed, m_stop).map([this](std::vector<Leak> leaks) {
            m_plan.leaks = std::move(leaks);
        });
    }

    bool addsEnvhost() const { return m_request.usesEnvhost && m_project.kind == Project::Kind::Python; }

    Result<> rewrite()
    {
        QString &dockerfile = m_rewritten["Dockerfile"].text;
        const ImageFacts image = ImageFacts::read(dockerfile);
        if (!image.hasStage)
            return fail(ErrorCode::InvalidInput, "The Dockerfile has no FROM line.", {},
                        m_rewritten["Dockerfile"].source);
        const Result<QString> readme =
            m_project.readmePath.isEmpty() ? QString() : readText(m_project.readmePath);
        if (!readme && m_plan.isForSpace())
            return Failure(readme.error());
        const Result<SpaceCard> card = SpaceCard::parse(readme.value_or(QString()), m_project.readmePath);
        Variables variables = m_project.variables;
        variables.insert(m_request.space.settings.variables);
        const ServedApp app = ServedApp::inspect(m_project, m_plan.files, image, variables,
                                                 card ? card->value("app_port").toUShort() : 0);
        m_plan.port = m_request.space.port > 0 ? m_request.space.port : app.port;

        const QString chosenByAuthor =
            variables.value(interfaceVariable, image.variables.value(interfaceVariable, "true"));
        const bool servesInterface = m_request.hasInterface.value_or(
            m_plan.isForSpace()
            && QStringList{"true", "1", "yes"}.contains(chosenByAuthor, Qt::CaseInsensitive));
        dockerfile = withBaseImages(dockerfile, m_request.baseImage,
                                    addsEnvhost() ? QString() : m_request.builderImage);
        if (addsEnvhost()) {
            const HostedImage hosted{m_request.builderImage.isEmpty() ? m_request.baseImage
                                                                      : m_request.builderImage,
                                     m_plan.port, m_project.workers};
            ES_ASSIGN_OR_RETURN(dockerfile, hosted.applyTo(dockerfile));
        }
        if (m_request.hasInterface || (app.hasInterface && m_request.destination != Destination::LocalImage))
            dockerfile = withVariable(dockerfile, interfaceVariable, servesInterface ? "true" : "false");

        if (!m_plan.isForSpace())
            return {};

        m_plan.completeCard = [title = m_project.name, port = m_plan.port, app,
                               servesInterface](const SpaceCard &written) {
            return written.completed(title, port,
                                     basePathFor(written.value("base_path"), app, servesInterface));
        };
        return card.and_then(m_plan.completeCard).map([this](const QString &text) {
            m_rewritten["README.md"].text = text;
        });
    }

    Result<> takeNotes()
    {
        const QString &dockerfile = m_rewritten["Dockerfile"].text;
        const ImageFacts image = ImageFacts::read(dockerfile);
        const auto isWithin = [](const QString &path, const QString &folder) {
            return QString(path + '/').startsWith(QDir::cleanPath(folder) + '/');
        };
        for (const QString &named : image.copied) {
            if (named == "." || std::ranges::any_of(m_plan.files, [&](const OutgoingFile &file) {
                    return isWithin(file.path, named);
                }))
                continue;
            const bool isLeftOut = std::ranges::any_of(m_plan.leftOut, [&](const LeftOut &file) {
                return isWithin(named, file.path) || isWithin(file.path, named);
            });
            m_plan.notes.append(compose("The Dockerfile copies %1, which is %2, so the build will fail.",
                                        named, isLeftOut ? "left out" : "not in the project"));
        }

        m_plan.notes += missingFileWarnings(m_project, m_root, m_plan.leftOut);
        const QString program = '/' + image.command.section(' ', 0, 0);
        for (const OutgoingFile &file : m_plan.files) {
            if (m_plan.isForSpace() && program.endsWith('/' + file.path) && !dockerfile.contains("chmod"))
                m_plan.notes.append(compose(
                    "The Hub does not keep %1 executable. Add \"RUN chmod +x\" for it to the Dockerfile.",
                    file.path));
        }
        if (m_plan.isForSpace()
            && std::ranges::find(m_plan.leftOut, "client.py", &LeftOut::path) != m_plan.leftOut.end())
            m_plan.notes.append("Without client.py, nobody can install the project's client from the Space.");
        return {};
    }

    void addEnvhostFiles()
    {
        const QDir source(":/runtime");
        for (const QString &path : filesBelow(source.path()))
            m_plan.files.push_back(OutgoingFile::written(compose("%1/%2", runtimeFolder, path),
                                                         readFile(source.filePath(path)).value()));
        // The runtime's scripts look for the prebuilt envhost and for needs-compiler in their own folder.
        const QString scripts = compose("%1/packaging/runtime/", runtimeFolder);
        for (const QFileInfo &portable : QDir(ownData("runtime")).entryInfoList({"envhost-*.tar.gz"}))
            m_plan.files.push_back(OutgoingFile::copied(scripts + portable.fileName(), portable.filePath()));
        if (m_project.kind == Project::Kind::Cpp)
            m_plan.files.push_back(
                OutgoingFile::written(scripts + "needs-compiler", "For the project's plugin.\n"));
    }

    Result<> finishContext()
    {
        std::vector<OutgoingFile> &files = m_plan.files;
        if (m_project.kind != Project::Kind::Python || addsEnvhost())
            addEnvhostFiles();
        letDockerSeeAll();
        for (const auto &[path, file] : m_rewritten.asKeyValueRange())
            files.push_back(OutgoingFile::written(path, file.text.toUtf8()));
        std::ranges::sort(files, {}, &OutgoingFile::path);
        for (const OutgoingFile &file : files)
            ES_RETURN_IF_FAILED(m_plan.isForSpace() ? checkRepositoryPath(file.path) : Result<>());
        return {};
    }

    /// Docker applies .dockerignore once more, also to what was added or included in spite of it.
    void letDockerSeeAll()
    {
        static const QRegularExpression special(R"([*?\[\\])");
        if (!m_rewritten.contains(".dockerignore"))
            return;
        QString &text = m_rewritten[".dockerignore"].text;
        const IgnoreFile rules(text, IgnoreFile::Syntax::Docker);
        QStringList exceptions;
        for (const OutgoingFile &file : m_plan.files) {
            if (rules.ignores(file.path, false) == true)
                exceptions.append('!'
                                  + (file.path.section('/', 0, 0) == runtimeFolder
                                         ? runtimeFolder
                                         : QString(file.path).replace(special, "?"))
                                  + '\n');
        }
        exceptions.removeDuplicates();
        const QString gap = text.endsWith('\n') || exceptions.isEmpty() ? "" : "\n";
        text += gap + exceptions.join("");
    }

    ShipPlan &m_plan;
    const ShipRequest &m_request;
    const Project &m_project;
    const QString m_root;
    const std::stop_token m_stop;
    QMap<QString, Rewritten> m_rewritten;
};

} // namespace

Result<> planFiles(ShipPlan &plan, const std::stop_token &stop)
{
    return Planner(plan, stop).run();
}

} // namespace es
