#include "hubfields.h"

#include "targetfields.h"

#include "core/contents/leaks.h"

namespace es {

Fields hubFields(HubAccess &access)
{
    const auto readVariables = [&access](const FieldValues &) {
        access = HubAccess::fromVariables();
        return Result<>();
    };
    return {rule(readVariables),
            secondsField("--timeout", access.timeout, "Seconds that the Hub may be silent; 0 for no limit")};
}

Fields settingFields(SpaceSettings &settings, const QString &variableSpellings,
                     const QString &secretSpellings)
{
    const auto complete = [&settings,
                           flag = secretSpellings.section(',', -1)](const FieldValues &given) -> Result<> {
        const QStringList secrets = given[flag];
        for (qsizetype index = 0; index < secrets.size(); ++index) {
            const QString name = secrets[index].section('=', 0, 0).trimmed();
            const QString value = secrets[index].contains('=') ? secrets[index].section('=', 1)
                                                               : qEnvironmentVariable(qPrintable(name));
            // What stands in the place of a name may be the secret itself.
            if (!checkVariableName(name) || value.isEmpty())
                return fail(ErrorCode::Usage,
                            compose("The secret in place %1 on the command line has no value.", index + 1),
                            "Write KEY=VALUE, or KEY alone with the value in the variable KEY.");
            settings.secrets.insert(name, value);
        }
        settings.hardware = settings.hardware.trimmed();
        return checkPublicVariables(settings.variables);
    };
    return {
        textField("-H,--hardware", settings.hardware, "Such as cpu-basic or t4-small"),
        variablesField(variableSpellings, settings.variables,
                       "A variable of the Space, which visitors can read"),
        Field{secretSpellings,
              "A secret of the Space; KEY alone takes the value of that environment variable",
              Field::Arity::Many,
              {},
              [&settings] { return settings.secrets.keys(); }}
            .ofType("KEY[=VALUE]"),
        switchField("--private", settings.isPrivate, "Make the Space private, as a new one is anyway"),
        switchField("--public", settings.isPrivate, "Make the Space public", false).excluding({"--private"}),
        rule(complete)};
}

} // namespace es
