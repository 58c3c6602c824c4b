#include "serveroptions.h"

#include "core/base/text.h"

#include <algorithm>

namespace es {

QString noTokenWarning(int port)
{
    return compose(
        "There is no token, so whoever can reach port %1 can use the environment. To require one, set %2.",
        port, serverTokenVariable);
}

Result<QString> checkServerToken(const QString &text)
{
    QString token = text.trimmed();
    if (std::ranges::all_of(token, [](QChar letter) { return letter >= '!' && letter <= '~'; }))
        return token;
    return fail(ErrorCode::Usage, "A token is one word of ASCII characters.",
                "Make one with: openssl rand -hex 24");
}

} // namespace es
