#include "browserchoice.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "envs/openapp/browser/browserprogram.h"

#include <QStandardPaths>

namespace es {

QString chosenBrowser(const Settings &settings)
{
    return settings.value("browser").toString();
}

void applyChosenBrowser(const Settings &settings)
{
    openapp::chooseBrowser(chosenBrowser(settings));
}

Result<> setChosenBrowser(Settings &settings, const QString &program)
{
    const QString named = program.contains('/') ? absolutePath(program.trimmed()) : program.trimmed();
    if (!named.isEmpty() && QStandardPaths::findExecutable(named).isEmpty())
        return fail(ErrorCode::NotFound, compose("%1 is not a program.", named),
                    "Give the path of Chromium or Chrome, or a name on PATH.");
    settings.setValue("browser", named);
    applyChosenBrowser(settings);
    return {};
}

bool isMissingBrowser(const std::optional<Error> &error)
{
    return error && openapp::saysBrowserIsMissing(error->message);
}

} // namespace es
