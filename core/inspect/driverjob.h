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
    /// A given `python` is used as it is. If it is empty, the interpreter in our cache is used.
    DriverJob(Json request, QString python, const QProcessEnvironment &variables, QObject *parent);

    /// The paths of the JSON logs. Logs that had to be converted are deleted with this object.
    const QStringList &logPaths() const { return m_logPaths; }
    /// Where Inspect stored each log.
    const QStringList &locations() const { return m_locations; }
    /// The versions of the libraries that the run used.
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
