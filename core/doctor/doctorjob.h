#pragma once

#include "needs.h"

#include "core/base/job.h"
#include "core/base/owned.h"

namespace es {

struct Diagnosis
{
    Need need;
    /// Nothing while it is being examined.
    std::optional<Result<QString>> found = {};

    bool isLacking() const { return found && !*found; }
};

/// Examines needs, all at once. One that is lacking does not fail the job.
class DoctorJob : public Job
{
public:
    DoctorJob(const std::vector<Need> &needs, DoctorOptions options, QObject *parent = nullptr);

    const std::vector<Diagnosis> &diagnoses() const { return m_diagnoses; }

private:
    void run() override;
    void interrupt() override;
    void settle(std::size_t index, Result<QString> found);

    const DoctorOptions m_options;
    std::vector<Diagnosis> m_diagnoses;
    std::vector<Owned<Examiner>> m_examiners;
};

} // namespace es
