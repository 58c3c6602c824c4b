#include "staticchecks.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/contents/leaks.h"
#include "core/contents/servedapp.h"
#include "core/contents/spacecard.h"
#include "core/edit/yamledit.h"
#include "core/hub/download.h"
#include "core/project/levelset.h"
#include "core/project/openappfile.h"

#include <QDir>

namespace es {
namespace {

class DeployChecks
{
public:
    DeployChecks(ReportBuilder &builder, const Project &project, const Survey &survey)
        : m_builder(builder),
          m_project(project),
          m_survey(survey),
          m_dockerfile(Project::findDockerfile(project.folder)),
          m_readme(project.readmePath.isEmpty() ? project.folder + "/README.md" : project.readmePath),
          m_image(ImageFacts::read(skimText(m_dockerfile))),
          m_card(SpaceCard::parse(skimText(m_readme), m_readme)),
          m_cardPort(m_card ? m_card->value("app_port").toUShort() : 0),
          m_app(ServedApp::inspect(project, survey.selection.value_or(Selection()).files, m_image,
                                   project.variables, m_cardPort))
    {
    }

    void checkDockerfile()
    {
        if (m_dockerfile.isEmpty())
            return m_builder.skip({Check::Dockerfile}, "The project has no Dockerfile.");
        if (m_image.strayLine > 0) {
            return m_builder.fail(Check::Dockerfile,
                                  finding("This line begins with no instruction that Docker knows.",
                                          "Correct it, or end the line before it with a backslash.",
                                          compose("%1:%2", m_dockerfile, m_image.strayLine)));
        }
        if (!m_image.hasStage) {
            return m_builder.fail(Check::Dockerfile, finding("The Dockerfile has no FROM line.",
                                                             "Begin it with a base image.", m_dockerfile));
        }
        checkCopied();
        checkAddress();
        m_builder.pass(Check::Dockerfile);
    }

    void checkPorts()
    {
        constexpr int hubDefault = 7860;
        const int port = m_app.port;
        const QString truth =
            compose(m_app.isPortCertain ? "the server listens on %1" : "another file says %1", port);
        const auto report = [&](const QString &claim, const QString &path, const char *line, bool isWarning,
                                const std::function<Result<QString>(const QString &)> &change) {
            Finding found = finding(compose("%1, but %2.", claim, truth), compose("Use %1 there too.", port),
                                    placeOfMatch(path, line));
            found.isWarning = isWarning || !m_app.isPortCertain;
            found.fix =
                Fix{compose("Set the port in %1 to %2", QFileInfo(path).fileName(), port), {{path, change}}};
            m_builder.fail(Check::Ports, found);
        };
        const auto replacing = [port](const QString &pattern) {
            return [=](QString text) { return text.replace(QRegularExpression(pattern), toQString(port)); };
        };
        if (m_card && m_card->value("sdk") == "docker"
            && (m_cardPort > 0 ? m_cardPort : hubDefault) != port) {
            report(m_cardPort > 0 ? compose("A Space would be reached on app_port %1", m_cardPort)
                                  : compose("Without app_port a Space is reached on %1", hubDefault),
                   m_readme, m_cardPort > 0 ? "(?i)^app_port" : "(?i)^sdk", false,
                   m_cardPort > 0 ? replacing(R"((?im)\A[\s\S]*?^\W?app_port\W*\K\d+)") : completeCard());
        }
        if (m_project.port > 0 && m_project.port != port) {
            report(compose("The manifest's port is %1", m_project.port), m_project.manifestPath, "(?i)^port",
                   true, [port](const QString &text) { return withYamlValue(text, {"port"}, port); });
        }
        if (!m_image.exposedPorts.isEmpty() && !m_image.exposedPorts.contains(port)) {
            const int exposed = m_image.exposedPorts.first();
            report(compose("The Dockerfile exposes %1", exposed), m_dockerfile, R"((?i)^\s*?EXPOSE)", true,
                   replacing(compose(R"((?im)^[ \t]*EXPOSE[ \t]+\K%1\b)", exposed)));
        }
        const QString probed =
            R"((?im)^[ \t]*HEALTHCHECK(?:\\\n|.)*?(?:localhost|127\.0\.0\.1|0\.0\.0\.0):\K\d+)";
        if (const int asked = QRegularExpression(probed).match(skimText(m_dockerfile)).captured().toInt();
            asked > 0 && asked != port)
            report(compose("The health check asks port %1", asked), m_dockerfile, "(?i)^HEALTHCHECK", true,
                   replacing(probed));
        m_builder.pass(Check::Ports, compose("The port is %1.", port));
    }

    void checkReadme()
    {
        if (!m_card) {
            Finding broken = findingOf(m_card.error());
            broken.error.message += " The Hub rejects such front matter.";
            return m_builder.fail(Check::Readme, broken);
        }
        const auto report = [&](const QString &cause, const QString &fix, const QString &line,
                                bool isWarning = true) {
            Finding found = finding(cause, fix + '.',
                                    m_project.readmePath.isEmpty() ? m_readme : placeOfMatch(m_readme, line));
            found.isWarning = isWarning;
            found.fix = Fix{fix, {{m_readme, completeCard()}}};
            m_builder.fail(Check::Readme, found);
        };
        if (const QString key = m_card->keyWithBadColour(); !key.isEmpty())
            report(compose("The Hub rejects \"%1\" as %2. It takes red, yellow, green, blue, indigo, purple, "
                           "pink and gray.",
                           m_card->value(key), key),
                   "Use colours that the Hub takes", "(?i)^" + key, false);
        else if (m_project.readmePath.isEmpty())
            report("The project has no README.md, which is how a Space is configured.",
                   "Create one with front matter", {});
        else if (!m_card->hasFrontMatter())
            report("The README has no front matter, so a Space made from it would not start, unless Ship "
                   "adds that.",
                   "Add front matter", R"(\A)");
        else if (m_card->value("sdk") != "docker")
            report("The front matter lacks sdk: docker, so a Space would not use the Dockerfile.",
                   "Set sdk to docker", "(?i)^sdk|^---");
        else if (!m_card->hasTag("openenv"))
            report("Without the tag openenv, the Space is not listed among the environments.", "Add the tag",
                   "(?i)^tags|^sdk");
        m_builder.pass(Check::Readme);
    }

    void checkSecrets(const std::stop_token &stop)
    {
        if (!m_survey.selection)
            return m_builder.skip({Check::Secrets}, m_survey.selection.error().summary());
        const KnownSecrets known = knownSecretsFor(m_project.folder);
        int large = 0;
        for (const OutgoingFile &file : m_survey.selection->files) {
            // This runs after each save. Ship reads the large ones too.
            if (file.size > limits::textFileBytes) {
                ++large;
                continue;
            }
            const Result<std::vector<Leak>> leaks = findLeaks(file, known, stop);
            if (stop.stop_requested())
                return;
            if (!leaks) {
                m_builder.warn(Check::Secrets,
                               finding("A file was not searched for secrets. " + leaks.error().message,
                                       "Make the file readable, or leave it out.",
                                       m_survey.pathOf(file.path)));
                continue;
            }
            for (const Leak &leak : *leaks) {
                Finding found = finding(
                    leak.sentence(),
                    leak.isUnsearched
                        ? "Ship asks you to allow it. Leave it out, or pack it in a way that can be searched."
                        : "Take it out, read it from a variable, and revoke it if the file was ever shared.",
                    m_survey.pathOf(leak.place()));
                found.isWarning = leak.isUnsearched;
                m_builder.fail(Check::Secrets, found);
            }
        }
        for (const LeftOut &file : m_survey.selection->leftOut) {
            if (!file.unguardedBy.isEmpty())
                warnOfSecretFile(file);
        }
        m_builder.pass(Check::Secrets, large == 0
                                           ? QString()
                                           : compose("%1 over %2 not searched.", counted(large, "file"),
                                                     byteLimit(limits::textFileBytes)));
    }

    void listWays()
    {
        QMap<QString, QString> &ways = m_builder.report().deployments;
        ways["docker"] = m_dockerfile.isEmpty() ? "there is no Dockerfile"
                         : m_lacksFiles || m_builder.hasFailed(Check::Dockerfile)
                             ? "the Dockerfile has a fault"
                             : "";
        if (m_project.kind == Project::Kind::Python)
            listPythonWays(ways);
        const bool isUnreadable =
            m_project.kind == Project::Kind::Grid ? !readLevels(m_project.rulesPath)
            : m_project.kind == Project::Kind::OpenApp
                ? !readOpenAppSettings(m_project.rulesPath, m_project.variables)
                : m_project.kind == Project::Kind::Python && m_builder.hasFailed(Check::Syntax);
        const bool blamesRules = isUnreadable && m_project.kind != Project::Kind::Python;
        for (QString &obstacle : ways) {
            if (isUnreadable && obstacle.isEmpty())
                obstacle = blamesRules ? QFileInfo(m_project.rulesPath).fileName() + " has a fault"
                                       : "a file that it needs does not parse";
        }
        QStringList blocked;
        for (const auto &[name, obstacle] : ways.asKeyValueRange()) {
            // A server written by hand is not meant for OpenEnv's other ways.
            if (!obstacle.isEmpty() && (name == "docker" || m_survey.usesFramework()))
                blocked.append(compose("%1, since %2", name, obstacle));
        }
        if (!blocked.isEmpty()) {
            m_builder.warn(
                Check::Deployment,
                finding(compose("The project cannot be deployed by %1.", blocked.join("; or by ")),
                        blamesRules
                            ? "Fix the other finding about that file first."
                            : "Add what is missing for the modes that you need. A new project has all of it.",
                        blamesRules ? m_project.rulesPath : m_project.manifestPath));
        }
        m_builder.pass(Check::Deployment, ways.keys(QString()).join(", ") + '.');
    }

private:
    std::function<Result<QString>(const QString &)> completeCard() const
    {
        return [path = m_readme, title = m_project.name, port = m_app.port](const QString &text) {
            return SpaceCard::parse(text, path).and_then([&](const SpaceCard &card) {
                return card.completed(title, port, card.value("base_path"));
            });
        };
    }

    void checkCopied()
    {
        QStringList missing = m_image.copied;
        missing.removeIf([&](const QString &path) {
            return path.startsWith(runtimeFolder) || QDir(m_project.folder).exists(path);
        });
        missing.removeDuplicates();
        if (missing.isEmpty())
            return;
        m_lacksFiles = true;
        Finding found = finding(
            compose("The Dockerfile copies %1, which the project does not have.",
                    shortened(missing.join(", "), 200)),
            "Make each path relative to the project's folder, which is all that a build gets.",
            placeOfMatch(m_dockerfile, compose(R"((?i)^[ \t]*(COPY|ADD)\b(\\\n|.)*?[\s"](\./)?%1/?[\s"])",
                                               QRegularExpression::escape(missing.first()))));
        // A project in a repository of many is often built from that repository's root.
        for (QDir above(m_project.folder); !found.isWarning && !above.exists(".git") && above.cdUp();) {
            found.isWarning = !above.isRoot() && std::ranges::all_of(missing, [&](const QString &path) {
                return above.exists(path);
            });
            if (found.isWarning)
                found.error.hint +=
                    compose(" As it is, it builds only from %1, and so not as a Space.", above.path());
        }
        m_builder.fail(Check::Dockerfile, found);
    }

    void checkAddress()
    {
        static const QRegularExpression direct(
            R"(\A(python[\d.]* -m |uv run |exec |(/bin/)?(ba)?sh -c |cd \S+ && )*(uvicorn|envhost) )");
        static const QRegularExpression open(R"(--host[ =](?!127\.|localhost)|--(uds|fd)\b)");
        const QString &command = m_image.command;
        const QString place = placeOfMatch(m_dockerfile, R"((?i)^[ \t]*(CMD|ENTRYPOINT)(?![\s\S]*\nCMD))");
        if (command.isEmpty()) {
            m_builder.warn(Check::Dockerfile, finding("The image has no command of its own.",
                                                      "Add a CMD that starts the server.", m_dockerfile));
        } else if (command.contains(direct) && !command.contains(open)
                   && !m_image.variables.contains("UVICORN_HOST")) {
            m_builder.fail(
                Check::Dockerfile,
                finding("The server listens on loopback, where nothing outside the container reaches it.",
                        "Start it with --host 0.0.0.0.", place));
        }
    }

    void warnOfSecretFile(const LeftOut &file)
    {
        static const QRegularExpression special(R"(([*?\[\\]))");
        QStringList names = file.unguardedBy;
        if (m_dockerfile.isEmpty())
            names.removeAll(".dockerignore");
        if (names.isEmpty())
            return;
        Finding found =
            finding(compose("%1 looks like a secret, and is not in %2.", file.path, names.join(" or ")),
                    "Add it there. Ship leaves it out, but git, Docker and \"openenv push\" take it.",
                    m_survey.pathOf(file.path));
        found.fix = Fix{compose("Ignore %1", file.path)};
        const QString pattern = '/' + QString(file.path).replace(special, R"(\\1)");
        for (const QString &name : std::as_const(names)) {
            const QString existing = name == ".dockerignore"
                                         ? dockerIgnoreFileOf(m_project.folder, m_dockerfile)
                                         : findFile(m_project.folder, {name});
            found.fix->edits.push_back(
                {existing.isEmpty() ? m_survey.pathOf(name) : existing, [pattern](const QString &text) {
                     return compose("%1%2%3\n", text, text.isEmpty() || text.endsWith('\n') ? "" : "\n",
                                    pattern);
                 }});
        }
        m_builder.warn(Check::Secrets, found);
    }

    void listPythonWays(QMap<QString, QString> &ways) const
    {
        const QString script = m_survey.pyproject ? m_survey.pyproject->serverScript : QString();
        ways["uv_run"] = script.isEmpty() ? QString("pyproject.toml has no script \"server\"")
                                          : whyNotImportable(m_survey, script);
        const QString function = script.section(':', 1).trimmed();
        const Json &facts = m_survey.factsOf(m_survey.fileOfModule(script.section(':', 0, 0).trimmed()));
        if (std::ranges::count(itemsOf(member(facts, "idle_functions")), Json(function.toStdString())) > 0)
            ways["uv_run"] = compose("%1() starts no server", function);
        QStringList needed{"openenv.yaml", "__init__.py", "client.py", "README.md", "pyproject.toml"};
        if (!QFileInfo::exists(m_survey.pathOf("Dockerfile")))
            needed << "server/__init__.py" << "server/app.py";
        needed.removeIf([&](const QString &name) { return QFileInfo::exists(m_survey.pathOf(name)); });
        ways["openenv_push"] = !needed.isEmpty()                   ? "it lacks " + needed.join(", ")
                               : m_builder.hasFailed(Check::Ports) ? QString("the README has another port")
                                                                   : ways["docker"];
        ways["python_module"] = !QFileInfo::exists(m_survey.pathOf("server/app.py"))
                                    ? "there is no server/app.py"
                                : member(m_survey.factsOf("server/app.py"), "runs_as_script") == false
                                    ? "server/app.py starts nothing under __main__"
                                    : "";
    }

    ReportBuilder &m_builder;
    const Project &m_project;
    const Survey &m_survey;
    const QString m_dockerfile;
    const QString m_readme;
    const ImageFacts m_image;
    const Result<SpaceCard> m_card;
    const int m_cardPort;
    const ServedApp m_app;
    bool m_lacksFiles = false;
};

} // namespace

void checkDeployment(const StaticInput &input)
{
    DeployChecks checks(input.builder, input.project, input.survey);
    checks.checkDockerfile();
    checks.checkPorts();
    checks.checkReadme();
    if (input.builder.wants(Check::Secrets))
        checks.checkSecrets(input.stop);
    checks.listWays();
}

} // namespace es
