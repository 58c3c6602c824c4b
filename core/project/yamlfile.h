#pragma once

#include "core/base/json.h"

#include <QStringList>

#include <yaml-cpp/yaml.h>

namespace es {

/// A value in a YAML file that knows its name and line, so that every error can give both. Keys match in any
/// letter case. A key with nothing after it counts as absent.
class YamlValue
{
public:
    /// The document must be a map, within the limits on nesting and alias expansion, with no repeated key.
    static Result<YamlValue> parse(const QString &text, const QString &path);
    static Result<YamlValue> read(const QString &path);
    /// Wraps a variable's text so that it can be read like a YAML value. Its place is the variable's name.
    static YamlValue ofVariable(const QString &name, const QString &text);

    bool exists() const { return !m_node.IsNull(); }
    bool isMap() const { return m_node.IsMap(); }
    bool isList() const { return m_node.IsSequence(); }
    /// Text that starts below its key with no | or quotes, where YAML joins lines and drops those with a #.
    bool isBareTextBelowKey() const
    {
        return m_node.IsScalar() && m_node.Tag() == "?" && m_node.Mark().line > m_line;
    }
    /// Whether the value is written between braces or brackets.
    bool isInFlowStyle() const { return m_node.Style() == YAML::EmitterStyle::Flow; }
    /// A scalar without quotes, which a reader may take for a number.
    bool isBare() const { return m_node.IsScalar() && m_node.Tag() == "?"; }
    /// The line of the value's key, counted from 0.
    int line() const { return m_line; }
    /// The value's location as `file:line`.
    QString place() const;
    /// The key, or "item 3" in a list.
    const QString &name() const { return m_name; }
    /// A scalar as written, or nothing.
    QString text() const;

    /// Bare numbers and booleans keep their types, and texts lose the space around them.
    Json toJson() const;

    YamlValue operator[](const QString &key) const;
    /// The values of a map, or the items of a list.
    std::vector<YamlValue> children() const;
    /// The items of a list, or else the value itself, unless it is absent.
    std::vector<YamlValue> oneOrMany() const;

    /// Each gives `fallback` if the value is absent.
    Result<double> number(double fallback) const;
    Result<qint64> wholeNumber(qint64 fallback) const;
    Result<bool> boolean(bool fallback) const;

    /// Returns the index of the value's text in `words`, ignoring letter case.
    Result<qsizetype> oneOf(const QStringList &words) const;

    /// Fails unless the value is absent, or is a map with no keys other than these.
    Result<> allowOnly(const QStringList &keys) const;

    /// Reads a format's version, and refuses one above `newest`.
    Result<> requireVersionUpTo(int newest) const;

    /// An error placed `linesDown` lines below the start of this value.
    Failure complaint(const QString &message, const QString &hint = {}, int linesDown = 0) const;
    /// Returns an error saying that the value should be `expected`.
    Failure notA(const QString &expected, const QString &hint = {}) const;

private:
    YamlValue(const YAML::Node &node, QString name, QString path, int line);
    Result<> checkShape(int depth, int &budget) const;

    // Const, because assigning to a YAML::Node overwrites what it refers to.
    const YAML::Node m_node;
    QString m_name;
    QString m_path;
    int m_line;
};

} // namespace es
