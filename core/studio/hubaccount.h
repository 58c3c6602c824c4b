#pragma once

#include "settings.h"

#include "core/hub/hubclient.h"

namespace es {

/// The user's Hub account. A token from signIn() takes precedence over the variables and the token file. The
/// keychain and the Hub are not asked until needed.
class HubAccount : public QObject
{
    Q_OBJECT

public:
    explicit HubAccount(Settings &settings);

    /// Waits until access() has the stored token.
    Task<> loaded();
    bool isLoaded() const { return m_isLoaded; }
    const HubAccess &access() const { return m_access; }

    /// Asks the Hub for user(), unless it is already known or there is no token.
    void identify();
    const std::optional<HubUser> &user() const { return m_user; }
    /// Why there is a token and no user(), or what the keychain has refused.
    const std::optional<Error> &problem() const { return m_problem; }

    /// Keeps the token only if the Hub accepts it.
    void signIn(const QString &token, Callback<> done);
    void cancelSignIn() { m_signingIn.drop(); }
    /// Forgets the stored token, and falls back to the variables and the token file.
    void signOut();
    bool isSignedInHere() const;

signals:
    void changed();

private:
    Task<> findUser();
    Task<> tryToken(QString token);
    QString storeKey() const;
    HubAccess withToken(const QString &token) const;

    Settings &m_settings;
    HubAccess m_access = HubAccess::fromVariables();
    bool m_isLoaded;
    std::optional<HubUser> m_user;
    std::optional<Error> m_problem;
    TaskSlot m_identifying{this};
    TaskSlot m_signingIn{this};
};

} // namespace es
