#pragma once

#include "settings.h"

#include "core/base/owned.h"
#include "core/hub/hubclient.h"

namespace es {

/// Who the user is on the Hub. A token from signIn() goes before those of the variables and the file. Nothing
/// is read from the keychain or asked of the Hub until it is needed.
class HubAccount : public QObject
{
    Q_OBJECT

public:
    explicit HubAccount(Settings &settings);

    /// Calls `ready`, perhaps at once, when access() has the stored token.
    void load(QObject *context, std::function<void()> ready);
    bool isLoaded() const { return m_isLoaded; }
    const HubAccess &access() const { return m_access; }

    /// Has user() found out, unless it is known or there is no token.
    void identify();
    const std::optional<HubUser> &user() const { return m_user; }
    /// Why there is a token and no user(), or what the keychain has refused.
    const std::optional<Error> &problem() const { return m_problem; }

    /// Keeps the token only if the Hub accepts it.
    void signIn(const QString &token, Callback<> done);
    void cancelSignIn() { m_signingIn.reset(); }
    /// Back to the variables and the file.
    void signOut();
    bool isSignedInHere() const;

signals:
    void changed();

private:
    QString storeKey() const;
    HubAccess withToken(const QString &token) const;

    Settings &m_settings;
    HubAccess m_access = HubAccess::fromVariables();
    bool m_isLoaded;
    std::optional<HubUser> m_user;
    std::optional<Error> m_problem;
    Owned<HubClient> m_identifying;
    Owned<HubClient> m_signingIn;
};

} // namespace es
