#pragma once

#include "field.h"

namespace es {

/// A part of a page of text. Only Style::Markdown has any markup in it.
struct Passage
{
    enum class Style { Prose, Markdown, Code, Error, Fields, Table };

    Style style = Style::Prose;
    QString label = {};
    QString text = {};
    /// For Fields, names and values; for Table, headings and then rows.
    QList<QStringList> rows = {};
    /// Said by the player rather than the environment.
    bool isOwn = false;

    bool operator==(const Passage &) const = default;
};

/// Cut to a length that lays out at once, whatever it was made from.
using Document = std::vector<Passage>;

/// How a text wants to be read; nothing if it is no more than a short phrase.
std::optional<Passage::Style> styleOfText(const Field &field);
Document textDocument(const Json &value, Passage::Style style);

/// A list of messages, each with a text and a speaker.
bool looksLikeChat(const Field &field);
Document chatDocument(const Json &messages);

/// An object with `stdout`, or with `output` and `error` or an exit code.
bool looksLikeTerminal(const Json &value);
/// With the command that `turn` ran.
Document terminalDocument(const Json &value, const Turn &turn);

/// An observation with `tool_name` and a `result` or `error`.
bool looksLikeToolResult(const Json &value);
Document toolDocument(const Json &observation, const Turn &turn);

/// Whether the observation is a few short values, and there is nothing else to tell.
bool fitsOnCards(const Turn &turn);
/// Every field of the result in the form that suits it, with the parts of its reward. `schema` is the
/// observation's.
Document overviewDocument(const Turn &turn, const Schema &schema);

} // namespace es
