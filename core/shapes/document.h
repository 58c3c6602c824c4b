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
using Passages = std::vector<Passage>;

/// How a text wants to be read; nothing if it is no more than a short phrase.
std::optional<Passage::Style> styleOfText(const ObservedField &field);
/// Prose reads well enough in the summary, and a terminal shows its own texts.
bool looksLikeMarkdown(const ObservedField &field);
bool looksLikeCode(const ObservedField &field);
Passages textDocument(const Json &value, Passage::Style style);

/// A list of messages, each with a text and a speaker.
bool looksLikeChat(const ObservedField &field);
Passages chatDocument(const Json &messages);

/// An observation with `tool_name` and a `result` or `error`.
bool looksLikeToolResult(const ObservedField &field);

/// Any other object with `stdout`, or with `output` and `error` or an exit code.
bool looksLikeTerminal(const ObservedField &field);
/// With the command that `turn` ran.
Passages terminalDocument(const Json &value, const Turn &turn);

} // namespace es
