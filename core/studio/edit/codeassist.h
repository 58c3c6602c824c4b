#pragma once

#include "languageserver.h"

#include "core/devtools/textedits.h"

namespace es {

/// What the editor can ask about Python code. Each task fails at once if there is no language server.
class CodeAssist
{
public:
    struct Signature
    {
        QString text;
        /// The part of `text` that is the parameter being typed.
        qsizetype activeStart = 0;
        qsizetype activeEnd = 0;
    };
    struct Location
    {
        QString path;
        TextPlace place;
    };

    explicit CodeAssist(Documents &documents) : m_documents(documents) {}

    LanguageServer &server() { return m_server; }

    /// The best first.
    Task<QStringList> completions(const Document &document, TextPlace place);
    /// Empty if there is nothing to say.
    Task<QString> description(const Document &document, TextPlace place);
    /// Its text is empty outside a call.
    Task<Signature> signature(const Document &document, TextPlace place);
    Task<Location> definition(const Document &document, TextPlace place);
    /// Opens and changes each file that has the name, and saves none. Gives a sentence on what was done.
    Task<QString> rename(Document &document, TextPlace place, const QString &name);
    /// Formats with ruff, by the project's settings. Gives a sentence on what was done.
    Task<QString> format(Document &document);

private:
    Task<Json> askAt(const char *method, const Document &document, TextPlace place,
                     Json more = Json::object());

    Documents &m_documents;
    LanguageServer m_server{m_documents};
};

} // namespace es
