#include "servedapp.h"

#include "core/base/files.h"

#include <QRegularExpression>

namespace es {
namespace {

int portInScript(const QString &text, const Variables &variables)
{
    static const QRegularExpression runs(R"(\.run\([^)]*\bport\s*=\s*(\d+))");
    static const QRegularExpression fromVariable(R"(["'](\w*PORT)["']\s*,\s*["']?(\d+))");
    static const QRegularExpression byDefault(
        R"((?:\bport\s*(?::\s*int\s*)?|--port["'][^)]*default\s*)=\s*(\d{4,5}))",
        QRegularExpression::CaseInsensitiveOption);
    if (const int fixed = runs.match(text).captured(1).toUShort(); fixed > 0)
        return fixed;
    if (const QRegularExpressionMatch match = fromVariable.match(text); match.hasMatch())
        return variables.value(match.captured(1), match.captured(2)).toUShort();
    return byDefault.match(text).captured(1).toUShort();
}

/// The text of the project's file that the command runs, if it runs one.
QString scriptOf(const QString &command, const std::vector<OutgoingFile> &files)
{
    static const QRegularExpression named(R"(-m\s+([\w.]+)|([\w./-]+\.(?:py|sh))\b)");
    const QRegularExpressionMatch match = named.match(command);
    const QString path =
        '/' + (match.hasCaptured(1) ? match.captured(1).replace('.', '/') + ".py" : match.captured(2));
    const OutgoingFile *best = nullptr;
    for (const OutgoingFile &file : files) {
        if (path.endsWith('/' + file.path) && (!best || file.path.size() > best->path.size()))
            best = &file;
    }
    return best ? skimText(best->source) : QString();
}

int toldPort(const std::vector<OutgoingFile> &files, const ImageFacts &image, const Variables &variables)
{
    if (const int port = portInCommand(withValues(image.command, variables)); port > 0)
        return port;
    const QString script = scriptOf(image.command, files);
    return script.startsWith("#!/") && !script.section('\n', 0, 0).contains("python")
               ? portInCommand(withValues(script, variables))
               : portInScript(script, variables);
}

/// The port that EXPOSE, the README or the manifest claims. A claim is often left over from a template.
int claimedPort(const Project &project, const QList<int> &exposed, int cardPort)
{
    for (const int port :
         {exposed.contains(cardPort) ? cardPort : 0, exposed.contains(project.port) ? project.port : 0,
          exposed.value(0), cardPort, project.port}) {
        if (port > 0)
            return port;
    }
    return ServedApp().port;
}

} // namespace

ServedApp ServedApp::inspect(const Project &project, const std::vector<OutgoingFile> &files,
                             const ImageFacts &image, const Variables &variables, int cardPort)
{
    static const QRegularExpression interface(
        R"((?s)\bfrom\s+[\w.]*(?:openenv|env_server)[\w.]*\s+import\s+(?:\([^)]*|[^\n]*)\bcreate_(?:web_interface_)?app\b)"
        R"(|["']/web/?["'])");
    static const QRegularExpression frontPage(
        R"((?:\.(?:get|mount|route|api_route)\(\s*|\bpath\s*=\s*)["']/?["'])");
    Variables all = image.variables;
    all.insert(variables);
    const int told = toldPort(files, image, all);
    ServedApp app{told > 0 ? told : claimedPort(project, image.exposedPorts, cardPort),
                  project.kind != Project::Kind::Python, false, told > 0};
    for (const OutgoingFile &file : files) {
        if (project.kind != Project::Kind::Python || !file.path.endsWith(".py")
            || file.path.startsWith("tests/"))
            continue;
        const QString text = skimText(file.source);
        app.hasInterface = app.hasInterface || text.contains(interface);
        app.hasFrontPage = app.hasFrontPage || text.contains(frontPage);
    }
    return app;
}

} // namespace es
