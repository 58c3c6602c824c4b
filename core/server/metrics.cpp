#include "metrics.h"

#include "core/base/platform.h"
#include "core/base/text.h"

#include <algorithm>

namespace es {
namespace {

std::string metricFamily(const char *name, const char *type, const char *help, const std::string &samples)
{
    return compose("# HELP %1 %2\n# TYPE %1 %3\n", name, help, type).toStdString() + samples;
}

std::string singleMetric(const char *name, const char *type, const char *help, std::int64_t value)
{
    return metricFamily(name, type, help, compose("%1 %2\n", name, value).toStdString());
}

QString labelValue(const std::string &text)
{
    return toQString(text).replace('\\', R"(\\)").replace('"', "\\\"").replace('\n', R"(\n)");
}

} // namespace

void Metrics::countReply(const ReplySummary &reply, std::chrono::nanoseconds time)
{
    if (!reply.errorCode.empty()) {
        const std::scoped_lock lock(m_mutex);
        ++m_errors[reply.errorCode];
    }
    if (reply.kind == ReplySummary::Other)
        return;
    static std::atomic<std::size_t> threads = 0;
    thread_local const std::size_t thread = threads++;
    Timings &timings = m_shards[thread % m_shards.size()].byKind[reply.kind];
    const std::int64_t microseconds = std::chrono::ceil<std::chrono::microseconds>(time).count();
    ++timings.buckets[std::ranges::lower_bound(boundMicroseconds, microseconds) - boundMicroseconds.begin()];
    timings.nanoseconds += time.count();
    if (reply.errorCode.empty())
        ++timings.successes;
}

std::int64_t Metrics::total(ReplySummary::Kind kind, const auto &counterOf) const
{
    std::int64_t sum = 0;
    for (const Shard &shard : m_shards)
        sum += std::invoke(counterOf, shard.byKind[kind]);
    return sum;
}

std::string Metrics::durationSamples() const
{
    QString samples;
    for (const auto &[kind, name] : {std::pair(ReplySummary::Reset, "reset"),
                                     {ReplySummary::Step, "step"},
                                     {ReplySummary::State, "state"}}) {
        const auto add = [&, name = name](const char *part, const QString &bound, auto value) {
            samples += compose("envstudio_request_duration_seconds_%1{request=\"%2\"%3} %4\n", part, name,
                               bound.isEmpty() ? bound : ",le=\"" + bound + '"', value);
        };
        std::int64_t count = 0;
        for (std::size_t index = 0; index <= boundMicroseconds.size(); ++index) {
            count += total(kind, [index](const Timings &timings) { return timings.buckets[index].load(); });
            add("bucket",
                index < boundMicroseconds.size()
                    ? toQString(static_cast<double>(boundMicroseconds[index]) / 1e6)
                    : "+Inf",
                count);
        }
        add("sum", {}, static_cast<double>(total(kind, &Timings::nanoseconds)) / 1e9);
        add("count", {}, count);
    }
    return samples.toStdString();
}

std::string Metrics::text(const Gauges &gauges) const
{
    QString errors;
    {
        const std::scoped_lock lock(m_mutex);
        for (const auto &[code, count] : m_errors)
            errors += compose("envstudio_errors_total{code=\"%1\"} %2\n", code, count);
    }
    const QString identity = compose("envstudio_info{environment=\"%1\",version=\"%2\"} 1\n",
                                     labelValue(gauges.environment), ENVSTUDIO_VERSION);
    const platform::ProcessUsage usage = platform::ownUsage();
    return metricFamily("envstudio_info", "gauge", "What is served, and by which release.",
                        identity.toStdString())
           + singleMetric("envstudio_sessions", "gauge", "Open sessions.", gauges.sessions)
           + singleMetric("envstudio_sessions_limit", "gauge", "The most sessions that may be open.",
                          gauges.mostSessions)
           + singleMetric("envstudio_stopping", "gauge", "1 once new sessions are refused for good.",
                          gauges.isStopping ? 1 : 0)
           + singleMetric("envstudio_sessions_opened_total", "counter", "Sessions opened.", m_sessions)
           + singleMetric("envstudio_resets_total", "counter", "Resets that succeeded.",
                          total(ReplySummary::Reset, &Timings::successes))
           + singleMetric("envstudio_steps_total", "counter", "Steps and tool calls that succeeded.",
                          total(ReplySummary::Step, &Timings::successes))
           + metricFamily("envstudio_errors_total", "counter", "Error replies, by code.",
                          errors.toStdString())
           + metricFamily("envstudio_request_duration_seconds", "histogram",
                          "From reading a request to having its reply.", durationSamples())
           + singleMetric("envstudio_threads", "gauge", "Threads of the process.", usage.threads)
           + singleMetric("process_resident_memory_bytes", "gauge", "Resident memory.", usage.residentBytes)
           + singleMetric("process_open_fds", "gauge", "Open descriptors.", usage.descriptors)
           + singleMetric("process_max_fds", "gauge", "The most descriptors that may be open.",
                          usage.mostDescriptors);
}

} // namespace es
