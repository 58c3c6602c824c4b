#pragma once

#include "audit.h"

namespace es {

/// The text of the reset that holds the task's question, or else its longest.
QString promptOf(const AuditedTask &task, const Json &observation);

/// Turns each task's wrong answers into actions, with the help of all tasks' references.
class ProbeAnswers
{
public:
    struct Probe
    {
        WrongAnswer wrong;
        std::vector<Json> actions;
    };

    explicit ProbeAnswers(const Audit &audit);

    /// Returns the probes that the schema allows. `script` is the task's reference, or else says where an
    /// answer goes.
    std::vector<Probe> of(std::size_t task, const AnswerScript &script, const Json &observation) const;
    /// The reference of another task, or null.
    const Json &decoyFor(std::size_t task) const;

private:
    AnswerMaterial materialFor(std::size_t task, const AnswerScript &script, const Json &observation) const;
    std::vector<WrongAnswer> ofSingleFields(const AnswerScript &script) const;

    const Audit &m_audit;
    const ActionMaker &m_maker;
    /// In the order of their tasks.
    std::vector<Json> m_references;
    std::vector<Json> m_options;
    Json m_commonest;
};

} // namespace es
