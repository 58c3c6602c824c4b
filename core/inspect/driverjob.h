#pragma once

#include "core/base/json.h"
#include "core/runner/installjob.h"

#include <QTemporaryDir>

namespace es {

/// Has resources/inspect carry out one request, and first installs Inspect or a provider's packages if they
/// are missing.
class DriverJob : public Job
{
public:
    /// A `python` is used as it is. Empty takes the one in our cache.
    DriverJob(Json request, QString python, const QProcessEnvironment &variables, QObject *parent);

    /// Logs in JSON. Those that had to be converted go with this object.
    const QStringList &logPaths() const { return m_logPaths; }
    /// Where Inspect has put each of them.
    const QStringList &locations() const { return m_locations; }
    /// Of the libraries that the run used.
    const Json &versions() const { return m_versions; }

protected:
    Task<> run() override;

private:
    Task<> install(QStringList packages);
    Task<ProcessExit> drive();
    void readLine(const QString &line);

    const Json m_request;
    const QString m_python;
    const QProcessEnvironment m_variables;
    std::shared_ptr<QTemporaryDir> m_scratch;
    int m_samples = 0;
    int m_samplesDone = 0;
    QStringList m_needed;
    std::optional<Error> m_error;
    QStringList m_logPaths;
    QStringList m_locations;
    Json m_versions = Json::object();
};

} // namespace es
