#pragma once

#include "core/base/credentials.h"
#include "core/base/json.h"
#include "core/client/connection.h"

#include <QStringList>

#include <set>

namespace es {

/// The values that must stay out of episodes, logs and settings, each with the placeholder that stands for
/// it.
class Secrets
{
public:
    /// A placeholder is "<secret:NAME>".
    static constexpr std::string_view marker = "<secret:";
    static std::string placeholder(const QString &name);
    /// Returns the names of the placeholders in `text`.
    static QStringList namesIn(std::string_view text);
    /// The variable in which envctl and exported scripts look for a value.
    static QString variableFor(const QString &name);

    /// Notes which fields the schemas mark as secret, and which they show not to be.
    void learnFields(const Json &schemas);
    /// Notes the values of headers that carry credentials, in case the server sends them back.
    void learnHeaders(const Headers &headers);
    /// Decides by the schemas, or else by names such as api_key and password.
    bool isSecretField(const std::string &name) const;

    /// Ignores an empty value, as from a variable that is not set.
    void set(const QString &name, const std::string &value);
    /// Loads the secrets set in this process's variables: see variableFor(). A variable's name loses the
    /// letter case, so each secret takes its spelling from the first field or placeholder that matches it.
    void readVariables();
    /// Scrubs the values of these credentials, but never reveals them: an environment that was not given a
    /// key must not get it by asking for its placeholder.
    void mask(const Variables &credentials);
    /// Whether reveal() knows the value of this secret.
    bool has(const QString &name) const;
    /// The secret values that can be told from ordinary text, for another program that must scrub them.
    QStringList recognisableValues() const;
    bool isEmpty() const { return m_secrets.empty(); }

    /// Returns `input` with a placeholder in each secret field, and remembers the real values.
    Json conceal(Json input);
    /// Returns `value` with each known placeholder replaced by its secret.
    Json reveal(Json value) const;
    /// Removes the secret values from anything that an environment sends back.
    void scrub(Json &value) const;
    QString scrubbed(QString text) const;
    Error scrubbed(Error error) const;

private:
    enum class Origin { Named, Variable, Masked };
    struct Secret
    {
        bool answersTo(const QString &wanted) const;

        QString name;
        std::string field;
        std::string value;
        Origin origin = Origin::Named;
        /// The value's escaped forms, if it is long enough to be recognised.
        std::vector<std::string> escaped = {};
    };

    void add(Secret secret);
    void adoptSpelling(const QString &name);
    std::string keep(const std::string &field, const std::string &value);
    void concealIn(Json &value, const std::string &field);
    void scrubIn(Json &value, const std::string &field) const;

    /// Sorted longest first, since one value may contain another.
    std::vector<Secret> m_secrets;
    std::set<std::string> m_marked;
    std::set<std::string> m_choices;
};

} // namespace es
