#include "commands.h"
#include "terminal.h"

#include "core/doctor/doctorjob.h"

#include <CLI/CLI.hpp>

namespace es::cli {
namespace {

struct DoctorFlags
{
    std::vector<std::string> ids;
    QString python = qEnvironmentVariable("ENVSTUDIO_PYTHON");
    std::chrono::milliseconds timeout = DoctorOptions{.hub = {}}.timeout;
    bool printsJson = false;
};

Json diagnosisAsJson(const Requirement &requirement, const Result<QString> &found)
{
    Json json{{"id", requirement.id.toStdString()},
              {"needed_for", requirement.purpose.toStdString()},
              {"ok", found.has_value()}};
    if (found) {
        json["found"] = found->toStdString();
    } else {
        json["problem"] = found.error().summary().toStdString();
        json["fix"] = found.error().hint.toStdString();
    }
    return json;
}

QString diagnosisAsText(const Requirement &requirement, const Result<QString> &found)
{
    QStringList lines{compose("%1 %2: %3", found ? "ok     " : "lacking", requirement.title,
                              found ? *found : found.error().summary()),
                      requirement.reason()};
    if (!found && !found.error().hint.isEmpty())
        lines.append(found.error().hint);
    return withoutControls(lines.join("\n        "));
}

int doctor(const DoctorFlags &flags)
{
    std::vector<Requirement> requirements = allRequirements();
    std::erase_if(requirements, [&](const Requirement &requirement) {
        return !flags.ids.empty() && std::ranges::count(flags.ids, requirement.id.toStdString()) == 0;
    });
    DoctorJob job(requirements, {.python = flags.python, .timeout = flags.timeout});
    if (const Result<> outcome = awaitJob(job); !outcome)
        return report(outcome.error());

    Json all = Json::array();
    for (const auto &[requirement, found] : job.diagnoses()) {
        if (found && flags.printsJson)
            all.push_back(diagnosisAsJson(requirement, *found));
        else if (found)
            printResult(diagnosisAsText(requirement, *found));
    }
    if (flags.printsJson)
        printResult(jsonText(all, 2));
    const bool isLacking = std::ranges::any_of(job.diagnoses(), &Diagnosis::isLacking);
    return isLacking && !flags.ids.empty() ? FailedOperation : Success;
}

} // namespace

void declareDoctor(CLI::App &command, Action &action)
{
    const auto flags = std::make_shared<DoctorFlags>();
    std::vector<std::string> ids;
    for (const Requirement &requirement : allRequirements())
        ids.push_back(requirement.id.toStdString());
    command.add_option("NEED", flags->ids, "Check only these, and exit with 1 if one is missing")
        ->transform(CLI::IsMember(ids, CLI::ignore_case));
    declareVerb(command, action,
                {textField("--python", flags->python,
                           "The interpreter to check; ENVSTUDIO_PYTHON or python3 by default"),
                 secondsField("--timeout", flags->timeout, "Seconds to wait for each", 0.1),
                 switchField("--json", flags->printsJson, "Print the report as JSON")},
                "doctor docker hub", [flags] { return doctor(*flags); });
}

} // namespace es::cli
