#include "inspectlog.h"

#include "core/base/text.h"
#include "core/client/replyshape.h"

#include <QFileInfo>
#include <QMap>
#include <QRegularExpression>
#include <QSet>

namespace es {
namespace {

/// A log may have been edited, or written by another version.
qint64 countIn(const Json &value, qint64 otherwise)
{
    return value.is_number_unsigned() ? value.get<std::uint32_t>() : otherwise;
}

/// Inspect keeps a long text once, among the sample's attachments.
QString attachedText(const Json &value, const Json &sample)
{
    constexpr std::string_view scheme = "attachment://";
    const std::string text = stringOf(value);
    const Json &attached =
        text.starts_with(scheme) ? member(member(sample, "attachments"), text.substr(scheme.size())) : value;
    return value.is_null() ? QString() : plainText(attached.is_null() ? value : attached);
}

QString contentText(const Json &content, const Json &sample)
{
    if (!content.is_array())
        return attachedText(content, sample);
    QStringList parts;
    for (const Json &part : content) {
        const QString type = textOf(member(part, "type"));
        parts.append(part.is_string()      ? textOf(part)
                     : type == "text"      ? attachedText(member(part, "text"), sample)
                     : type == "reasoning" ? "[reasoning] " + attachedText(member(part, "reasoning"), sample)
                                           : compose("[%1]", type));
    }
    return parts.join('\n');
}

InspectLog::Message readLoggedMessage(const Json &message, const Json &sample)
{
    QStringList parts{contentText(member(message, "content"), sample)};
    for (const Json &call : itemsOf(member(message, "tool_calls")))
        parts.append(
            compose("%1(%2)", textOf(member(call, "function")), jsonText(member(call, "arguments"))));
    parts.append(textOf(member(member(message, "error"), "message")));
    parts.removeAll(QString());
    return {textOf(member(message, "role")), parts.join('\n')};
}

QString scoreText(const Json &value)
{
    static const QMap<QString, QString> grades{{"C", "correct"},
                                               {"I", "incorrect"},
                                               {"P", "partly correct"},
                                               {"N", "no answer"},
                                               {"NaN", "unscored"}};
    if (value.is_null())
        return grades["NaN"];
    return value.is_number() ? metricText(value.get<double>())
                             : grades.value(textOf(value), plainText(value));
}

/// Inspect gives the exception as Python would write it, with the whole request before a provider's answer.
QString errorText(const Json &error)
{
    static const QRegularExpression wrapped(
        R"(\A(?:RuntimeError|ValueError|ModelGenerateError)\((['"])(.*)\1\)\z)");
    static const QRegularExpression retried(R"(\ARetryError\(<Future .* raised (\w+)>\)\z)");
    QString message = textOf(member(error, "message"));
    if (message.startsWith("CancelledError("))
        return "It was stopped when the run ended.";
    if (const QRegularExpressionMatch match = retried.match(message); match.hasMatch()) {
        const QRegularExpression cause(compose(R"(\b%1: (.+))", match.captured(1)));
        return compose("The model gave no answer, and the retries ran out. %1 %2", match.captured(1) + ':',
                       cause.match(textOf(member(error, "traceback"))).captured(1))
            .trimmed();
    }
    if (const QRegularExpressionMatch match = wrapped.match(message); match.hasMatch())
        message = match.captured(2).replace("\\n", "\n").replace("\\'", "'").trimmed();
    return message.startsWith("Request:") ? message.section("\n\n", -1) : message;
}

InspectLog::Sample readLoggedSample(const Json &logged)
{
    InspectLog::Sample sample;
    sample.id = plainText(member(logged, "id"));
    sample.epoch = static_cast<int>(countIn(member(logged, "epoch"), 1));
    const Json &input = member(logged, "input");
    sample.input = contentText(itemsOf(input).empty() ? input : member(input.back(), "content"), logged);
    sample.target = contentText(member(logged, "target"), logged);
    sample.error = errorText(member(logged, "error"));
    sample.limit = textOf(member(member(logged, "limit"), "type"));
    sample.gaveUp = member(member(logged, "store"), "gave_up") == true;
    for (const auto &[scorer, score] : membersOf(member(logged, "scores"))) {
        sample.scores.push_back({toQString(scorer), scoreText(member(score, "value")),
                                 attachedText(member(score, "answer"), logged),
                                 attachedText(member(score, "explanation"), logged)});
    }
    for (const Json &message : itemsOf(member(logged, "messages")))
        sample.messages.push_back(readLoggedMessage(message, logged));
    return sample;
}

/// Picks from each list the first name that no other list has, or else its last name with a number.
QStringList distinctNames(const QList<QStringList> &things)
{
    QMap<QString, int> uses;
    for (const QStringList &names : things) {
        for (const QString &name : QSet<QString>(names.begin(), names.end()))
            ++uses[name];
    }
    QMap<QString, int> numbers;
    QStringList chosen;
    for (const QStringList &names : things) {
        const auto own = std::ranges::find_if(names, [&](const QString &name) { return uses[name] == 1; });
        chosen.append(own != names.end() ? *own : compose("%1/%2", names.last(), ++numbers[names.last()]));
    }
    return chosen;
}

std::vector<InspectLog::Metric> readMetrics(const Json &scores)
{
    std::vector<InspectLog::Metric> metrics;
    QList<QStringList> names;
    for (const Json &score : itemsOf(scores)) {
        const QString scorer = textOf(member(score, "name"));
        const QString reducer = textOf(member(score, "reducer"));
        for (const auto &[key, metric] : membersOf(member(score, "metrics"))) {
            bool isNumber = false;
            const double value = plainText(member(metric, "value")).toDouble(&isNumber);
            metrics.push_back({{}, isNumber && std::isfinite(value) ? std::optional(value) : std::nullopt});
            names.append({toQString(key), compose("%1/%2", scorer, key)});
            if (!reducer.isEmpty())
                names.last().append(compose("%1/%2/%3", scorer, reducer, key));
        }
    }
    auto metric = metrics.begin();
    for (const QString &key : distinctNames(names))
        (metric++)->key = key;
    return metrics;
}

} // namespace

bool InspectLog::isArchive(const QString &path)
{
    QFile file(path);
    return QFileInfo(path).isFile() && file.open(QIODevice::ReadOnly) && file.read(2) == "PK";
}

Result<InspectLog> InspectLog::read(const QString &path)
{
    QFile file(path);
    if (!QFileInfo(path).isFile())
        return fail(ErrorCode::NotFound, "There is no such file.", {}, path);
    if (!file.open(QIODevice::ReadOnly))
        return fail(ErrorCode::Io, compose("It cannot be read: %1.", file.errorString()), {}, path);
    if (file.size() > mostBytes)
        return fail(ErrorCode::InvalidInput, compose("A log may have at most %1.", byteLimit(mostBytes)),
                    "Open it with \"inspect view\".", path);
    ES_ASSIGN_OR_RETURN(const QString text, decodeText(file.readAll(), path));
    Result<InspectLog> log = parse(text.toStdString());
    (log ? log->path : log.error().place) = path;
    return log;
}

Result<InspectLog> InspectLog::parse(std::string_view text)
{
    constexpr int newestFormat = 2;
    ES_ASSIGN_OR_RETURN(const Json json, parseReply(text));
    const Json &spec = member(json, "eval");
    if (!spec.is_object() || !member(json, "status").is_string())
        return fail(ErrorCode::InvalidInput, "This is not an Inspect log: it lacks \"eval\" or \"status\".");
    if (const qint64 format = countIn(member(json, "version"), 0); format > newestFormat)
        return fail(ErrorCode::NewerFormat,
                    compose("This log has format %1, and the newest known is %2.", format, newestFormat));

    InspectLog log;
    log.status = textOf(member(json, "status")).toLower();
    log.task = textOf(member(spec, "task"));
    log.model = textOf(member(spec, "model"));
    log.created = QDateTime::fromString(textOf(member(spec, "created")), Qt::ISODate);
    log.version = textOf(member(member(spec, "packages"), "inspect_ai"));
    log.epochs = static_cast<int>(countIn(member(member(spec, "config"), "epochs"), 1));
    log.error = errorText(member(json, "error"));
    for (const auto &[model, usage] : membersOf(member(member(json, "stats"), "model_usage")))
        log.tokens += countIn(member(usage, "total_tokens"), 0);
    log.metrics = readMetrics(member(member(json, "results"), "scores"));
    for (const Json &sample : itemsOf(member(json, "samples"))) {
        log.samples.push_back(readLoggedSample(sample));
        log.invalidAnswers += countIn(member(member(sample, "store"), "unusable_answers"), 0);
    }
    log.totalSamples = countIn(member(member(json, "results"), "total_samples"), std::ssize(log.samples));
    log.completedSamples = countIn(member(member(json, "results"), "completed_samples"), log.totalSamples);
    return log;
}

Result<> InspectLog::outcome() const
{
    if (status == "success")
        return {};
    const QString cause = status == "cancelled" ? "was cancelled."
                          : status == "started" ? "has not ended: it is still running, or was killed."
                                                : "failed. " + shortened(error.simplified(), 600);
    return fail(ErrorCode::Failed, compose("The task %1 %2", task, cause));
}

const InspectLog::Metric *InspectLog::headline() const
{
    static const QRegularExpression spread(R"((\A|[/_])(stderr|std|var)\d*(/\d+)?\z)");
    const auto found =
        std::ranges::find_if(metrics, [](const Metric &one) { return !one.key.contains(spread); });
    return found == metrics.end() ? nullptr : &*found;
}

int InspectLog::failedSamples() const
{
    if (samples.empty())
        return static_cast<int>(std::clamp<qint64>(totalSamples - completedSamples, 0, INT_MAX));
    return static_cast<int>(std::ranges::count_if(samples, [](const Sample &one) {
        return !one.error.isEmpty() || one.gaveUp
               || std::ranges::count(one.scores, "unscored", &Score::value) > 0;
    }));
}

QStringList InspectLog::warnings() const
{
    QStringList found;
    if (status != "success")
        return found;
    if (const int failed = failedSamples(); failed > 0)
        found.append(compose("%1 failed or went unscored, and the scores may leave that out.",
                             counted(failed, "sample")));
    // Where each step has a cost, a model that never acts would otherwise look good.
    if (invalidAnswers > 0)
        found.append(compose("%1 could not be played as an action.", counted(invalidAnswers, "answer")));
    return found;
}

Json scoresOf(const std::vector<InspectLog> &logs)
{
    QList<QStringList> names;
    for (const InspectLog &log : logs)
        names.append({log.task, log.model, log.task + '/' + log.model});
    QStringList prefixes = distinctNames(names);
    Json scores = Json::object();
    for (const InspectLog &log : logs) {
        const QString prefix = logs.size() > 1 ? prefixes.takeFirst() + '/' : QString();
        for (const InspectLog::Metric &metric : log.metrics)
            scores[(prefix + metric.key).toStdString()] = metric.value ? Json(*metric.value) : Json();
    }
    return scores;
}

QString metricText(const std::optional<double> &value)
{
    constexpr double firstWithoutDecimals = 1000;
    if (!value)
        return "no value";
    return std::abs(*value) < firstWithoutDecimals ? QString::number(*value, 'g', 4)
                                                   : QString::number(*value, 'f', 0);
}

} // namespace es
