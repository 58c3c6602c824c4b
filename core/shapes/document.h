#pragma once

#include "field.h"

namespace es {

/// A part of a page of text. Only Style::Markdown has any markup in it.
struct Passage
{
    enum class Style { Prose, Markdown, Code, Diff, Error, Fields, Table, Call, Reasoning };

    Style style = Style::Prose;
    QString label = {};
    QString text = {};
    /// For Fields, names and values; for Table, headings and then rows.
    QList<QStringList> rows = {};
    /// The passage comes from the player rather than the environment.
    bool isOwn = false;
    /// For Code, the usual suffix of its language's files. Empty if that is not known.
    QString language = {};
    /// In a transcript, the index of the passage's turn. Passages of one turn and one side share a card.
    int turn = -1;

    bool operator==(const Passage &) const = default;
};

/// A document. It is truncated so that it lays out instantly, however large its source is.
using Passages = std::vector<Passage>;

/// Guesses the style in which to show a text. Returns nullopt for a short phrase.
std::optional<Passage::Style> styleOfText(const ObservedField &field);
bool looksLikeDiff(const QString &text);
/// Guesses Passage::language from a field's name and text.
QString languageOf(const QString &name, const QString &text);
/// These skip prose, which the summary shows well enough, and program output, which the terminal view shows.
bool looksLikeMarkdown(const ObservedField &field);
bool looksLikeCode(const ObservedField &field);
Passages textDocument(const Json &value, Passage::Style style);

/// Recognises a list of messages, each with a text and a speaker.
bool looksLikeChat(const ObservedField &field);
Passages chatDocument(const Json &messages);

/// Recognises an observation with `tool_name` and a `result` or `error`.
bool looksLikeToolResult(const ObservedField &field);

/// Recognises any other object with `stdout`, or with `output` and `error` or an exit code.
bool looksLikeTerminal(const ObservedField &field);
/// Returns the program's output together with the command that `turn` ran.
Passages terminalDocument(const Json &value, const Turn &turn);

} // namespace es
