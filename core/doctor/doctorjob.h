#pragma once

#include "requirements.h"

#include "core/base/job.h"

namespace es {

struct Diagnosis
{
    Requirement need;
    /// Nothing while it is being examined.
    std::optional<Result<QString>> found = {};

    bool isLacking() const { return found && !*found; }
};

/// Examines needs, all at once. One that is lacking does not fail the job.
class DoctorJob : public Job
{
public:
    DoctorJob(const std::vector<Requirement> &needs, DoctorOptions options, QObject *parent = nullptr);

    const std::vector<Diagnosis> &diagnoses() const { return m_diagnoses; }

private:
    Task<> run() override;
    Task<> diagnose(std::size_t index);
    Task<QString> timeOut(QString title) const;

    const DoctorOptions m_options;
    std::vector<Diagnosis> m_diagnoses;
};

} // namespace es
