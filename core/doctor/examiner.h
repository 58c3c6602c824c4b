#pragma once

#include "core/base/childprocess.h"
#include "core/hub/hubaccess.h"
#include "core/hub/repo.h"

namespace es {

struct DoctorOptions
{
    /// The interpreter that the user chose; empty for python3.
    QString python = {};
    HubAccess hub = HubAccess::fromVariables();
    /// Otherwise a token counts without being tried.
    bool asksHub = true;
    /// In the keychain, which may want a password to be read.
    bool hasStoredToken = false;
    /// For each need. An engine on another machine can be silent for minutes.
    std::chrono::milliseconds patience = std::chrono::seconds(15);
};

/// How one need is looked into. Whatever it has begun ends with it.
class Examiner : public QObject
{
public:
    Examiner(DoctorOptions options, QObject *parent);

    const DoctorOptions &options() const { return m_options; }

    void run(const Command &command, std::function<void(const ProcessExit &)> done);
    /// Gives the first version number that the command prints. If it fails, so does this, with `hint`.
    void askVersion(const Command &command, const QString &hint, Callback<QString> done);
    void askHub(Callback<HubUser> done);

private:
    const DoctorOptions m_options;
};

} // namespace es
