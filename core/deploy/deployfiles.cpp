#include "deployfiles.h"

#include "core/base/files.h"
#include "core/base/json.h"
#include "core/base/text.h"
#include "core/base/userfolders.h"

#include <QFileInfo>
#include <QHostAddress>

#include <kainjow/mustache.hpp>
#include <yaml-cpp/yaml.h>

namespace es {
namespace {

using Blanks = kainjow::mustache::data;

constexpr const char *nameLabel = "app.kubernetes.io/name";
constexpr const char *managerLabel = "app.kubernetes.io/managed-by";
constexpr const char *markOpening = "# Written by envctl deploy, which keeps a file that is changed. Mark: ";
/// The time for a server to exit after its last session, and for a Service to notice that a pod is going.
constexpr int marginSeconds = 5;

std::string yamlQuoted(const QString &text)
{
    YAML::Emitter out;
    out << YAML::EscapeNonAscii << YAML::DoubleQuoted << text.toStdString();
    return out.c_str();
}

QString withMark(const QString &text)
{
    return markOpening + shortHash(text.toUtf8()) + '\n' + text;
}

DeployFile filledIn(const QString &name, const Blanks &blanks)
{
    kainjow::mustache::mustache form(readText(":/deploy/" + name).value().toStdString());
    form.set_custom_escape([](const std::string &text) { return text; });
    return {name, withMark(toQString(form.render(blanks)))};
}

int drainSecondsOf(const DeployRequest &request)
{
    return static_cast<int>(std::chrono::ceil<std::chrono::seconds>(request.drainTime).count());
}

int servedPortOf(const DeployRequest &request, const DeployedImage &image)
{
    return request.servedPort > 0 ? request.servedPort : image.port;
}

void setNumbers(Blanks &blanks, std::initializer_list<std::pair<const char *, int>> numbers)
{
    for (const auto &[name, number] : numbers)
        blanks.set(name, std::to_string(number));
}

Blanks sharedBlanks(const DeployRequest &request, const DeployedImage &image)
{
    Variables variables{{"ENVSTUDIO_DRAIN_TIMEOUT", toQString(drainSecondsOf(request))},
                        {"ENVSTUDIO_LOG_FORMAT", "json"}};
    if (request.sessions > 0)
        variables.insert("MAX_CONCURRENT_ENVS", toQString(request.sessions));
    variables.insert(request.variables);
    Blanks listed(Blanks::type::list);
    for (auto [key, value] : variables.asKeyValueRange()) {
        // Both engines would fill in a variable for a single $.
        if (!request.secrets.contains(key))
            listed.push_back(kainjow::mustache::object{{"key", yamlQuoted(key)},
                                                       {"value", yamlQuoted(value.replace('$', "$$"))}});
    }
    Blanks secrets(Blanks::type::list);
    for (const QString &key : request.allSecrets().keys()) {
        secrets.push_back(kainjow::mustache::object{{"key", yamlQuoted(key)},
                                                    {"reference", yamlQuoted("${" + key + ":?is not set}")}});
    }

    Blanks blanks;
    blanks.set("name", request.chosenName().toStdString());
    blanks.set("image", yamlQuoted(request.image));
    blanks.set("variables", listed);
    blanks.set("secrets", secrets);
    blanks.set("cpus", QString::number(std::round(request.cpus * 1000) / 1000).toStdString());
    setNumbers(blanks, {{"replicas", request.replicas},
                        {"mebibytes", request.mebibytes},
                        {"servedPort", servedPortOf(request, image)}});
    return blanks;
}

/// Leaves room for two generations and rounds up, so that adding replicas seldom needs a new proxy.
int proxySlotsFor(const DeployRequest &request)
{
    constexpr int slotsAtATime = 32;
    return (2 * request.replicas / slotsAtATime + 1) * slotsAtATime;
}

std::vector<DeployFile> composeFiles(const DeployRequest &request, const DeployedImage &image, Blanks blanks)
{
    const bool isIpv6 = QHostAddress(request.host).protocol() == QAbstractSocket::IPv6Protocol;
    setNumbers(blanks,
               {{"stopSeconds", drainSecondsOf(request) + marginSeconds}, {"slots", proxySlotsFor(request)}});
    blanks.set("service", replicaService(image).toStdString());
    blanks.set("replicaMark", replicaMark(request, image).toStdString());
    blanks.set("backendMark", backendMark(request, image).toStdString());
    blanks.set("hasToken", Blanks(!request.token.trimmed().isEmpty()));
    blanks.set("proxyImage", yamlQuoted(request.proxyImage));
    blanks.set("published",
               yamlQuoted(compose(isIpv6 ? "[%1]:%2:8000" : "%1:%2:8000", request.host, request.port)));
    const DeployFile proxy = filledIn("haproxy.cfg", blanks);
    blanks.set("fileMark", shortHash(proxy.text.toUtf8()).toStdString());
    return {filledIn("compose.yaml", blanks), proxy};
}

} // namespace

std::vector<DeployFile> deployFiles(const DeployRequest &request, const DeployedImage &image,
                                    const QString &secretVersion)
{
    Blanks blanks = sharedBlanks(request, image);
    if (request.platform == DeployRequest::Platform::Compose)
        return composeFiles(request, image, blanks);

    // Any other server ends its sessions on SIGTERM, so they get their time before that.
    const bool isNative = image.isNative.value_or(false);
    setNumbers(blanks,
               {{"port", request.port},
                {"mostReplicas", request.mostReplicas > 0 ? request.mostReplicas : 4 * request.replicas},
                {"sleepSeconds", marginSeconds + (isNative ? 0 : drainSecondsOf(request))},
                {"podSeconds", drainSecondsOf(request) + 2 * marginSeconds}});
    blanks.set("readyPath", isNative ? "/ready" : "/health");
    blanks.set(
        "labels",
        compose("{%1: \"%2\", %3: envstudio}", nameLabel, request.chosenName(), managerLabel).toStdString());
    blanks.set("secretVersion", yamlQuoted(secretVersion));
    blanks.set("imageId", yamlQuoted(image.id));
    blanks.set("pullPolicy", request.namesMovableTag() ? "Always" : "IfNotPresent");
    return {filledIn("kubernetes.yaml", blanks)};
}

QString replicaService(const DeployedImage &image)
{
    return compose("replica-%1", image.generation);
}

QString replicaMark(const DeployRequest &request, const DeployedImage &image)
{
    const Json settings{jsonList({request.image, image.id}),
                        jsonList(request.variables.keys() + request.variables.values()),
                        jsonList(request.allSecrets().keys()),
                        request.cpus,
                        request.mebibytes,
                        request.sessions,
                        drainSecondsOf(request)};
    return shortHash(jsonText(settings).toUtf8());
}

QString backendMark(const DeployRequest &request, const DeployedImage &image)
{
    return compose("%1 at port %2", proxySlotsFor(request), servedPortOf(request, image));
}

QByteArray kubernetesSecret(const DeployRequest &request)
{
    const std::string name = request.chosenName().toStdString();
    Json secret{{"apiVersion", "v1"}, {"kind", "Secret"}, {"metadata", {{"name", name}}}};
    secret["metadata"]["labels"] = {{nameLabel, name}, {managerLabel, "envstudio"}};
    const Variables secrets = request.allSecrets();
    for (const auto &[key, value] : secrets.asKeyValueRange())
        secret["data"][key.toStdString()] = value.toUtf8().toBase64().toStdString();
    return QByteArray::fromStdString(dumpJson(secret));
}

QString kubernetesSelector(const DeployRequest &request)
{
    return compose("%1=%2,%3=envstudio", nameLabel, request.chosenName(), managerLabel);
}

Result<FileContents> writeDeployFiles(const std::vector<DeployFile> &files, const QString &folder,
                                      bool overwrites)
{
    FileContents replaced;
    for (const DeployFile &file : files) {
        const QString path = folder + '/' + file.name;
        if (const Result<QByteArray> old = readFile(path))
            replaced.insert(path, *old);
        const QString found = decodeLossily(replaced.value(path));
        if (!overwrites && QFileInfo::exists(path) && found != withMark(found.section('\n', 1))) {
            return fail(ErrorCode::Usage,
                        found.startsWith(markOpening) ? "The file has been changed by hand."
                                                      : "Another file of this name is there.",
                        "Use it as it is, choose another folder, or replace it with --force.", path);
        }
    }
    QStringList writtenPaths;
    for (const DeployFile &file : files) {
        const QString path = folder + '/' + file.name;
        if (const Result<> written = writeFile(path, file.text.toUtf8()); !written) {
            // The files fit only each other.
            for (const QString &earlier : writtenPaths) {
                if (replaced.contains(earlier))
                    std::ignore = writeFile(earlier, replaced.value(earlier));
                else
                    QFile::remove(earlier);
            }
            return Failure(written.error());
        }
        writtenPaths.append(path);
        // The proxy runs as another user, whatever the umask is.
        QFile::setPermissions(path, QFile::permissions(path) | QFile::ReadGroup | QFile::ReadOther);
    }
    return replaced;
}

} // namespace es
