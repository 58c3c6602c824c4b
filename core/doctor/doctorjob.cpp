#include "doctorjob.h"

#include "core/base/durations.h"
#include "core/base/text.h"
#include "core/base/waiting.h"

namespace es {

DoctorJob::DoctorJob(const std::vector<Requirement> &requirements, DoctorOptions options, QObject *parent)
    : Job(parent), m_options(std::move(options))
{
    for (const Requirement &requirement : requirements)
        m_diagnoses.push_back({requirement});
}

Task<> DoctorJob::run()
{
    return untilStopped(stopToken(), forEachConcurrently(m_diagnoses.size(), m_diagnoses.size(),
                                                         std::bind_front(&DoctorJob::diagnose, this)));
}

Task<> DoctorJob::diagnose(std::size_t index)
{
    Diagnosis &diagnosis = m_diagnoses[index];
    ES_AWAIT(diagnosis.found,
             firstOf(diagnosis.requirement.probe(m_options), timeOut(diagnosis.requirement.title)));
    emit progressed();
    co_return {};
}

Task<QString> DoctorJob::timeOut(QString title) const
{
    ES_TRY(sleepFor(m_options.timeout));
    co_return fail(ErrorCode::TimedOut,
                   compose("%1 gave no answer within %2 s.", title, toSeconds(m_options.timeout)),
                   "Check that it is running and can be reached, and try again.");
}

} // namespace es
