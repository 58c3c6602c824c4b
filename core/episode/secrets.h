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
    /// Of the placeholders in any text.
    static QStringList namesIn(std::string_view text);
    /// The variable in which envctl and exported scripts look for a value.
    static QString variableFor(const QString &name);

    /// Notes which fields the schemas mark as secret, and which they show not to be.
    void learnFields(const Json &schemas);
    /// Notes the values of headers that carry credentials, in case the server sends them back.
    void learnHeaders(const Headers &headers);
    /// By the schemas, or else by names such as api_key and password.
    bool isSecretField(const std::string &name) const;

    void set(const QString &name, const std::string &value);
    /// Sets those that our own variables give: see variableFor(). A variable's name does not tell the letter
    /// case, so each takes that of the first field or placeholder that it is met in.
    void readVariables();
    /// Keeps the values of these credentials out, and never puts them in: an environment that was not given a
    /// key must not get it by asking for its placeholder.
    void mask(const Variables &credentials);
    /// Whether reveal() knows its value.
    bool has(const QString &name) const;
    /// Those that can be told from ordinary text, for a program that must scrub as we do.
    QStringList recognisableValues() const;
    bool isEmpty() const { return m_secrets.empty(); }

    /// `input` with a placeholder in each secret field. Their values are kept here.
    Json conceal(Json input);
    /// With the values that are known back in.
    Json reveal(Json value) const;
    /// Takes the values out of whatever an environment sends back.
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
        /// Its escaped forms, if it is long enough to be recognised.
        std::vector<std::string> escaped = {};
    };

    void add(Secret secret);
    void adoptSpelling(const QString &name);
    std::string keep(const std::string &field, const std::string &value);
    void concealIn(Json &value, const std::string &field);
    void scrubIn(Json &value, const std::string &field) const;

    /// The longest first, since one may contain another.
    std::vector<Secret> m_secrets;
    std::set<std::string> m_marked;
    std::set<std::string> m_choices;
};

} // namespace es
