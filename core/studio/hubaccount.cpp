#include "hubaccount.h"

#include "keychain.h"

#include "core/base/steps.h"
#include "core/base/userfolders.h"

#include <QPointer>

namespace es {
namespace {

constexpr const char *signInSource = "the sign-in";

} // namespace

HubAccount::HubAccount(Settings &settings)
    : m_settings(settings), m_isLoaded(!settings.value(storeKey()).toBool())
{
}

// A token is for one Hub, and must not follow HF_ENDPOINT to another.
QString HubAccount::storeKey() const
{
    return "hub/" + shortHash(m_access.endpoint.toUtf8());
}

HubAccess HubAccount::withToken(const QString &token) const
{
    HubAccess access = m_access;
    access.token = token.trimmed();
    access.tokenSource = signInSource;
    return access;
}

void HubAccount::load(QObject *context, std::function<void()> ready)
{
    if (m_isLoaded)
        return ready();
    keychain::read(storeKey(), this,
                   [this, context = QPointer(context), ready = std::move(ready)](const QString &token) {
                       if (!std::exchange(m_isLoaded, true) && !token.isEmpty())
                           m_access = withToken(token);
                       if (context)
                           ready();
                   });
}

void HubAccount::identify()
{
    load(this, [this] {
        if (m_user || m_identifying || m_access.token.isEmpty())
            return;
        m_identifying.reset(new HubClient(m_access, this));
        m_identifying->whoAmI([this](const Result<HubUser> &found) {
            m_identifying.reset();
            m_user = found ? std::optional(*found) : std::nullopt;
            m_problem = found ? std::nullopt : std::optional(found.error());
            emit changed();
        });
    });
}

void HubAccount::signIn(const QString &token, Callback<> done)
{
    if (token.trimmed().isEmpty())
        return done(fail(ErrorCode::Usage, "Paste a token first."));
    m_signingIn.reset(new HubClient(withToken(token), this));
    m_signingIn->whoAmI(onSuccess(done, [this, done](const HubUser &user) {
        m_access = m_signingIn->access();
        m_signingIn.reset();
        m_identifying.reset();
        m_isLoaded = true;
        m_user = user;
        m_problem.reset();
        keychain::write(storeKey(), m_access.token, this, [this](const Result<> &stored) {
            m_settings.setValue(storeKey(), stored && isSignedInHere());
            if (!stored)
                m_problem =
                    Error{ErrorCode::Usage,
                          "No keychain took the token, so the sign-in lasts only until EnvStudio closes."};
            emit changed();
        });
        emit changed();
        done({});
    }));
}

void HubAccount::signOut()
{
    keychain::write(storeKey(), {}, this,
                    [this, wasKept = m_settings.value(storeKey()).toBool()](const Result<> &removed) {
                        if (removed || !wasKept)
                            return;
                        m_problem =
                            Error{removed.error().code,
                                  "The token is no longer used, but cannot be removed from the keychain.",
                                  removed.error().hint};
                        emit changed();
                    });
    m_settings.setValue(storeKey(), false);
    m_access = HubAccess::fromVariables();
    // A read of the keychain that is under way must not bring the token back.
    m_isLoaded = true;
    m_identifying.reset();
    m_user.reset();
    m_problem.reset();
    emit changed();
    identify();
}

bool HubAccount::isSignedInHere() const
{
    return m_access.tokenSource == signInSource;
}

} // namespace es
