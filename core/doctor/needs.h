#pragma once

#include "examiner.h"

namespace es {

/// Something outside EnvStudio that one of its features depends on.
struct Need
{
    /// "Needed for C++ projects."
    QString reason() const { return "Needed for " + purpose + '.'; }

    /// For the command line and JSON.
    QString id;
    QString title;
    /// Completes reason().
    QString purpose;
    /// Gives a few words on what is there, or an error whose hint says how to fix it.
    void (*examine)(Examiner &, const Callback<QString> &done);
};

const std::vector<Need> &allNeeds();

} // namespace es
