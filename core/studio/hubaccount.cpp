#include "hubaccount.h"

#include "keychain.h"

#include "core/base/userfolders.h"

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

Task<> HubAccount::loaded()
{
    if (m_isLoaded)
        co_return {};
    ES_TRY_VALUE(const QString token, keychain::read(storeKey()));
    if (!std::exchange(m_isLoaded, true) && !token.isEmpty())
        m_access = withToken(token);
    co_return {};
}

void HubAccount::identify()
{
    if (!m_user && !m_identifying.isRunning())
        m_identifying.start(findUser());
}

Task<> HubAccount::findUser()
{
    ES_TRY(loaded());
    if (m_access.token.isEmpty())
        co_return {};
    HubClient hub(m_access);
    ES_AWAIT(const Result<HubUser> found, hub.whoAmI());
    m_user = found ? std::optional(*found) : std::nullopt;
    m_problem = found ? std::nullopt : std::optional(found.error());
    emit changed();
    co_return {};
}

void HubAccount::signIn(const QString &token, Callback<> done)
{
    m_signingIn.start(tryToken(token), std::move(done));
}

Task<> HubAccount::tryToken(QString token)
{
    if (token.trimmed().isEmpty())
        co_return fail(ErrorCode::Usage, "Paste a token first.");
    HubClient hub(withToken(token));
    ES_TRY_VALUE(m_user, hub.whoAmI());
    m_access = hub.access();
    m_identifying.drop();
    m_isLoaded = true;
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
    co_return {};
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
    m_identifying.drop();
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
