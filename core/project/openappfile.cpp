#include "openappfile.h"

#include "openapptasks.h"

#include "core/base/files.h"
#include "core/base/limits.h"
#include "core/base/text.h"

#include <QRegularExpression>

namespace es {
namespace {

using openapp::Settings;

Result<QUrl> originIn(const QString &text, const YamlValue &source)
{
    const QUrl url(text.trimmed(), QUrl::StrictMode);
    // The address is not repeated, since it may hold a password.
    if (text.contains('@'))
        return source.complaint("An origin cannot hold a user name or a password.");
    if (!url.isValid() || url.host().isEmpty() || (url.scheme() != "http" && url.scheme() != "https")) {
        return source.complaint(compose("\"%1\" is not an http or https origin.", shortened(text, 80)),
                                "Write it like http://localhost:5001.");
    }
    QUrl origin = url.adjusted(QUrl::RemovePath | QUrl::RemoveQuery | QUrl::RemoveFragment);
    if (url.path().size() > 1 || url.hasQuery() || url.hasFragment()) {
        return source.complaint(compose("\"%1\" is more than an origin.", shortened(text, 80)),
                                compose("Write only %1.", origin.toString()));
    }
    return origin;
}

Result<> readServer(const YamlValue &value, Settings &settings)
{
    if (value.isMap() || value.isList())
        return value.notA("one address");
    if (value.text().trimmed().isEmpty())
        return {};
    return originIn(value.text(), value).map([&](const QUrl &origin) { settings.openappsUrl = origin; });
}

Result<> readAllowedOrigins(const YamlValue &value, Settings &settings)
{
    static const QRegularExpression separator(R"([,\s]+)");
    settings.allowedOrigins.clear();
    for (const YamlValue &entry : value.oneOrMany()) {
        if (entry.isMap() || entry.isList())
            return entry.notA("an address");
        for (const QString &text : entry.text().split(separator, Qt::SkipEmptyParts)) {
            ES_ASSIGN_OR_RETURN(const QUrl origin, originIn(text, entry));
            settings.allowedOrigins.append(origin);
        }
    }
    return {};
}

Result<> readSwitch(const YamlValue &value, bool &isOn)
{
    const QString text = value.text();
    ES_ASSIGN_OR_RETURN(isOn, text == "0" || text == "1" ? Result<bool>(text == "1") : value.boolean(isOn));
    return {};
}

template<typename Number>
Result<> readCount(const YamlValue &value, qint64 most, Number &count)
{
    const qint64 read = value.wholeNumber(0).value_or(0);
    if (read < 1 || read > most)
        return value.notA(compose("a whole number from 1 to %1", most));
    count = static_cast<Number>(read);
    return {};
}

template<typename Choice>
Result<> readChoice(const YamlValue &value, Choice &choice)
{
    constexpr auto names = choices(Choice());
    if (!value.exists())
        return {};
    return value.oneOf({names.begin(), names.end()}).map([&](qsizetype index) {
        choice = static_cast<Choice>(index);
    });
}

Result<> readAppsConfig(const YamlValue &value, Settings &settings)
{
    openapp::AppsConfig &config = settings.episode.appsConfig;
    return value.allowOnly({"theme", "language", "layout"})
        .and_then([&] { return readChoice(value["theme"], config.theme); })
        .and_then([&] { return readChoice(value["language"], config.language); })
        .and_then([&] { return readChoice(value["layout"], config.layout); });
}

Result<> readTaskName(const YamlValue &value, Settings &settings)
{
    if (!value.isMap() && !value.isList() && value.text().trimmed().isEmpty())
        return {};
    const QStringList names = mapped(settings.tasks, &openapp::Task::name);
    return value.oneOf(names).map([&](qsizetype index) { settings.episode.taskName = names[index]; });
}

struct SettingReader
{
    const char *key;
    /// Null if no variable overrides it.
    const char *variable;
    Result<> (*read)(const YamlValue &, Settings &);
};

constexpr qint64 mostEpisodeSteps = 1'000'000;

// The tasks come first, since task_name must be one of them.
constexpr std::array<SettingReader, 9> settingReaders{{
    {"tasks", nullptr,
     [](const YamlValue &value, Settings &to) { return readOpenAppTasks(value, to.tasks); }},
    {"task_name", "OPENAPP_TASK_NAME", readTaskName},
    {"apps_config", nullptr, readAppsConfig},
    {"max_steps", "OPENAPP_MAX_STEPS",
     [](const YamlValue &value, Settings &to) {
         return readCount(value, mostEpisodeSteps, to.episode.maxSteps);
     }},
    {"screenshot", "OPENAPP_SCREENSHOT",
     [](const YamlValue &value, Settings &to) { return readSwitch(value, to.episode.screenshot); }},
    {"headless", "OPENAPP_HEADLESS",
     [](const YamlValue &value, Settings &to) { return readSwitch(value, to.headless); }},
    {"max_sessions", "OPENAPP_MAX_SESSIONS",
     [](const YamlValue &value, Settings &to) { return readCount(value, limits::sessions, to.maxSessions); }},
    {"openapps_url", "OPENAPPS_URL", readServer},
    {"allowed_origins", "OPENAPP_ALLOWED_ORIGINS", readAllowedOrigins},
}};

Result<Settings> withSettingsOf(const YamlValue &root, Settings settings)
{
    // The version comes first: a newer file may well have keys that are unknown here.
    ES_RETURN_IF_FAILED(root["version"].requireVersionUpTo(openAppFormatVersion));
    ES_RETURN_IF_FAILED(root.allowOnly(QStringList("version") + mapped(settingReaders, &SettingReader::key)));
    for (const SettingReader &reader : settingReaders) {
        if (const YamlValue value = root[reader.key]; value.exists())
            ES_RETURN_IF_FAILED(reader.read(value, settings));
    }
    return settings;
}

Result<Settings> withVariables(Settings settings, const Variables &variables)
{
    for (const SettingReader &reader : settingReaders) {
        const QString text = variables.value(reader.variable);
        if (text.isEmpty())
            continue;
        ES_RETURN_IF_FAILED(reader.read(YamlValue::ofVariable(reader.variable, text), settings));
    }
    return settings;
}

const Result<Settings> &withBuiltInTasks()
{
    static const Result<Settings> settings =
        YamlValue::parse(openapp::builtInTasksText(), "builtin.yaml")
            .and_then([](const YamlValue &root) { return withSettingsOf(root, {}); })
            .map([](Settings read) {
                for (openapp::Task &task : read.tasks)
                    task.place.clear();
                return read;
            });
    return settings;
}

} // namespace

Result<Settings> parseOpenAppSettings(const QString &text, const QString &path)
{
    ES_ASSIGN_OR_RETURN(const YamlValue root, YamlValue::parse(text, path));
    return withBuiltInTasks().and_then([&](const Settings &base) { return withSettingsOf(root, base); });
}

Variables openAppVariables(const Variables &manifest)
{
    Variables set;
    for (const SettingReader &reader : settingReaders) {
        if (!reader.variable)
            continue;
        for (const QString &text : {manifest.value(reader.variable), qEnvironmentVariable(reader.variable)}) {
            if (!text.trimmed().isEmpty())
                set[reader.variable] = text.trimmed();
        }
    }
    return set;
}

bool isOpenAppVariable(const QString &name)
{
    return name.startsWith("OPENAPP_") || name == "OPENAPPS_URL";
}

Result<Settings> readOpenAppSettings(const QString &path, const Variables &manifest)
{
    return readText(path)
        .and_then([&](const QString &text) { return parseOpenAppSettings(text, path); })
        .and_then([&](const Settings &read) { return withVariables(read, openAppVariables(manifest)); });
}

Result<Settings> builtInOpenAppSettings()
{
    return withBuiltInTasks().and_then(
        [](const Settings &base) { return withVariables(base, openAppVariables()); });
}

bool namesOpenAppAddresses(const QString &path, const Variables &manifest)
{
    const Result<YamlValue> root = YamlValue::read(path);
    return std::ranges::any_of(settingReaders, [&](const SettingReader &reader) {
        if (reader.read != readServer && reader.read != readAllowedOrigins)
            return false;
        const bool isInFile =
            root && (!(*root)[reader.key].text().isEmpty() || !(*root)[reader.key].children().empty());
        return isInFile || !manifest.value(reader.variable).trimmed().isEmpty();
    });
}

} // namespace es
