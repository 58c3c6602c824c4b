#pragma once

#include "requirements.h"

#include "core/base/job.h"

namespace es {

struct Diagnosis
{
    Requirement requirement;
    /// Empty while the requirement is being probed.
    std::optional<Result<QString>> found = {};

    bool isLacking() const { return found && !*found; }
};

/// Probes the requirements concurrently. A missing requirement does not fail the job.
class DoctorJob : public Job
{
public:
    DoctorJob(const std::vector<Requirement> &requirements, DoctorOptions options, QObject *parent = nullptr);

    const std::vector<Diagnosis> &diagnoses() const { return m_diagnoses; }

private:
    Task<> run() override;
    Task<> diagnose(std::size_t index);
    Task<QString> timeOut(QString title) const;

    const DoctorOptions m_options;
    std::vector<Diagnosis> m_diagnoses;
};

} // namespace es
