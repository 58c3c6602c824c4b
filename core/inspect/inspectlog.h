#pragma once

#include "core/base/json.h"

#include <QDateTime>

namespace es {

/// What an Inspect log says of one task and model. It keeps the messages, and not the events.
struct InspectLog
{
    static constexpr qint64 mostBytes = 1024 * limits::mebibyte;

    struct Metric
    {
        /// The metric's own name, or where that would be ambiguous "scorer/name" or "scorer/reducer/name".
        QString key;
        /// Nothing for NaN and the infinities.
        std::optional<double> value;
    };
    struct Message
    {
        /// "system", "user", "assistant" or "tool".
        QString role;
        /// The message's text, including its function calls.
        QString text;
    };
    struct Score
    {
        QString scorer;
        /// "correct" for Inspect's "C", and so on.
        QString value;
        QString answer;
        QString explanation;
    };
    struct Sample
    {
        QString id;
        int epoch = 1;
        QString input;
        QString target;
        std::vector<Score> scores;
        std::vector<Message> messages;
        QString error;
        /// The Inspect limit that ended the sample early.
        QString limit;
        /// The model gave too many answers that were not valid actions.
        bool gaveUp = false;
    };

    /// Whether the file is in Inspect's own format, which only Inspect can read.
    static bool isArchive(const QString &path);
    /// read() and parse() take time in proportion to the log's size.
    static Result<InspectLog> read(const QString &path);
    static Result<InspectLog> parse(std::string_view text);

    /// Fails if the task failed. Inspect itself exits successfully and writes a log even then.
    Result<> outcome() const;
    /// The first metric that is not a measure of spread, or null if there is none.
    const Metric *headline() const;
    /// A log may have been written without its samples.
    qint64 sampleCount() const { return samples.empty() ? totalSamples : std::ssize(samples); }
    /// Counts the samples that have an error or that a scorer left unscored.
    int failedSamples() const;
    /// Why the scores of a task that succeeded may mislead.
    QStringList warnings() const;

    QString path;
    QString status;
    QString task;
    QString model;
    QDateTime created;
    QString error;
    int epochs = 1;
    qint64 tokens = 0;
    /// The count that the generated task reports.
    qint64 invalidAnswers = 0;
    std::vector<Metric> metrics;
    std::vector<Sample> samples;
    /// From the results, which count the samples even if Inspect was told not to log them.
    qint64 totalSamples = 0;
    qint64 completedSamples = 0;
    /// The version of inspect_ai.
    QString version;
};

/// The `scores` of an EvalResult. With several logs, each key starts with what tells its log apart.
Json scoresOf(const std::vector<InspectLog> &logs);

/// Four significant digits, or "no value".
QString metricText(const std::optional<double> &value);

} // namespace es
