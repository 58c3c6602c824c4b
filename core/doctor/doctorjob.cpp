#include "doctorjob.h"

#include "core/base/durations.h"
#include "core/base/text.h"

#include <QTimer>

namespace es {

DoctorJob::DoctorJob(const std::vector<Need> &needs, DoctorOptions options, QObject *parent)
    : Job(parent), m_options(std::move(options)), m_examiners(needs.size())
{
    for (const Need &need : needs)
        m_diagnoses.push_back({need});
}

void DoctorJob::run()
{
    for (std::size_t index = 0; index < m_diagnoses.size(); ++index) {
        const Need &need = m_diagnoses[index].need;
        auto *examiner = new Examiner(m_options, this);
        m_examiners[index].reset(examiner);
        QTimer::singleShot(m_options.patience, examiner, [this, index, title = need.title] {
            settle(index,
                   fail(ErrorCode::TimedOut,
                        compose("%1 gave no answer within %2 s.", title, toSeconds(m_options.patience)),
                        "Check that it is running and can be reached, and try again."));
        });
        need.examine(*examiner, std::bind_front(&DoctorJob::settle, this, index));
    }
}

void DoctorJob::interrupt()
{
    std::ranges::for_each(m_examiners, [](Owned<Examiner> &examiner) { examiner.reset(); });
    end(fail(ErrorCode::Cancelled, "Cancelled."));
}

void DoctorJob::settle(std::size_t index, Result<QString> found)
{
    if (!m_examiners[index])
        return;
    m_examiners[index].reset();
    m_diagnoses[index].found = std::move(found);
    emit progressed();
    if (std::ranges::all_of(m_diagnoses, [](const Diagnosis &each) { return each.found.has_value(); }))
        end({});
}

} // namespace es
