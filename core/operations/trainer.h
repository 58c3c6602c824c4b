#pragma once

#include "field.h"

#include "core/trainer/trainerjob.h"

/// envctl trainer: writes a script that trains a model on the environment with TRL.

namespace es {

struct TrainerRequest : TargetSpec
{
    static constexpr const char *verb = "trainer";

    TrainerPlan plan() const;

    Json parameters = Json::object();
    QString outputFolder = {};
    bool overwrites = false;
};

Fields fieldsOf(TrainerRequest &request);

} // namespace es
