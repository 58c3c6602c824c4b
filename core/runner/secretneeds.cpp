#include "secretneeds.h"

#include "appsources.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/project/yamlfile.h"

#include <QDir>
#include <QRegularExpression>

namespace es {
namespace {

constexpr const char *hubTokens = "HF_TOKEN|HUGGING_?FACE\\w*_(TOKEN|KEY)";
constexpr const char *modelKeys =
    "((AZURE|AZURE_OPENAI|OPENAI|ANTHROPIC|GEMINI|GOOGLE|MISTRAL|CO|COHERE|GROQ|TOGETHER|TOGETHERAI|FIREWORKS"
    "|DEEPSEEK|XAI|OPENROUTER|LLM|JUDGE)_)?API_KEY|ANTHROPIC_AUTH_TOKEN|HF_TOKEN";

/// A library that reads its key by itself, so that the key's name is in none of the project's files.
struct KeyedLibrary
{
    const char *modules;
    const char *variables;
};
constexpr std::array<KeyedLibrary, 16> keyedLibraries{{
    {"openai langchain_openai agents", "(AZURE_)?OPENAI_API_KEY|AZURE_OPENAI_AD_TOKEN"},
    {"anthropic langchain_anthropic", "ANTHROPIC_(API_KEY|AUTH_TOKEN)"},
    {"huggingface_hub datasets transformers sentence_transformers diffusers langchain_huggingface",
     hubTokens},
    {"litellm dspy pydantic_ai langchain llama_index smolagents instructor deepeval ragas", modelKeys},
    {"google.genai google.generativeai langchain_google_genai", "(GEMINI|GOOGLE)_API_KEY"},
    {"google.cloud google.auth vertexai", "GOOGLE_APPLICATION_CREDENTIALS"},
    {"boto3 botocore s3fs", "AWS_\\w+"},
    {"mistralai", "MISTRAL_API_KEY"},
    {"cohere", "CO(HERE)?_API_KEY"},
    {"groq langchain_groq", "GROQ_API_KEY"},
    {"together", "TOGETHER_API_KEY"},
    {"wandb weave", "WANDB_API_KEY"},
    {"e2b e2b_code_interpreter", "E2B_\\w+"},
    {"daytona daytona_sdk", "DAYTONA_\\w+"},
    {"modal", "MODAL_\\w+"},
    {"psycopg psycopg2 asyncpg", "PGPASSWORD"},
}};

bool isOneOf(const QString &name, const char *variables)
{
    return name.contains(QRegularExpression(QRegularExpression::anchoredPattern(QLatin1String(variables))));
}

bool namesVariable(const AppSource &source, const QString &name)
{
    const QString exact = QRegularExpression::escape(name);
    if (!source.isPython())
        return source.text.contains(QRegularExpression(compose(R"(\b%1\b)", exact)));
    // Pydantic's settings read a variable for each field, perhaps after a prefix.
    if (source.text.contains("BaseSettings")) {
        static const QRegularExpression field(R"(^[ \t]+(\w+)[ \t]*:)", QRegularExpression::MultilineOption);
        for (const QRegularExpressionMatch &match : field.globalMatch(source.text)) {
            const QString prefix = name.chopped(std::min(name.size(), match.capturedLength(1)));
            if (name.endsWith(match.captured(1), Qt::CaseInsensitive)
                && (prefix.isEmpty()
                    || source.text.contains(QRegularExpression(
                        compose(R"((?i)["']%1["'])", QRegularExpression::escape(prefix))))))
                return true;
        }
    }
    static const QRegularExpression composedName(R"(["'}]_API_KEY["'])");
    return source.text.contains(QRegularExpression(compose(R"((["'$]|\$\{)%1\b)", exact)))
           || (name.endsWith("_API_KEY") && source.text.contains(composedName));
}

QString reasonInSource(const AppSource &source, const QString &name)
{
    if (namesVariable(source, name))
        return "names it";
    for (const KeyedLibrary &library : keyedLibraries) {
        for (const QString &module : QString(library.modules).split(' ')) {
            if (source.imports(module) && isOneOf(name, library.variables))
                return "imports " + module;
        }
    }
    return {};
}

QString reasonInSettings(const Project &project, const QString &name)
{
    if (project.variables.contains(name))
        return "the manifest lists it";
    const Result<YamlValue> manifest = YamlValue::read(project.manifestPath);
    if (manifest && (*manifest)["validation"]["capabilities"]["llm_judged"].boolean(false) == true
        && isOneOf(name, modelKeys))
        return "the manifest says llm_judged";
    for (const char *list : {"requirements.txt", "server/requirements.txt", "pyproject.toml"}) {
        if (skimText(QDir(project.folder).filePath(list)).contains("${" + name + '}'))
            return compose("%1 names it", list);
    }
    return {};
}

} // namespace

QStringList withheldCredentials()
{
    const QProcessEnvironment inherited = inheritedVariables(InheritedCredentials::None);
    QStringList withheld = ownCredentials().keys();
    // Variables that begin with ENVSTUDIO_ are meant for this program, and not for a project.
    withheld.removeIf(
        [&](const QString &name) { return inherited.contains(name) || name.startsWith("ENVSTUDIO_"); });
    return withheld;
}

std::vector<SecretNeed> secretNeedsOf(const Project &project)
{
    const QStringList withheld = withheldCredentials();
    if (withheld.isEmpty() || !project.hasCode())
        return {};
    const std::vector<AppSource> sources = appSourcesOf(project);
    std::vector<SecretNeed> needs;
    for (const QString &name : withheld) {
        QString reason;
        for (auto source = sources.begin(); reason.isEmpty() && source != sources.end(); ++source) {
            if (const QString use = reasonInSource(*source, name); !use.isEmpty())
                reason = QDir(project.folder).relativeFilePath(source->path) + ' ' + use;
        }
        if (reason.isEmpty())
            reason = reasonInSettings(project, name);
        if (!reason.isEmpty())
            needs.push_back({name, reason});
    }
    return needs;
}

} // namespace es
