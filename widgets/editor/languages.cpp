#include "languages.h"

#include "widgets/theme/theme.h"

#include <QCoreApplication>
#include <QPointer>
#include <QRegularExpression>

#include <Qsci/qscilexerbash.h>
#include <Qsci/qscilexercmake.h>
#include <Qsci/qscilexercpp.h>
#include <Qsci/qscilexercustom.h>
#include <Qsci/qscilexerjson.h>
#include <Qsci/qscilexermarkdown.h>
#include <Qsci/qscilexerpython.h>
#include <Qsci/qscilexersql.h>
#include <Qsci/qscilexeryaml.h>
#include <Qsci/qsciscintilla.h>

namespace es {
namespace {

/// For the languages that QScintilla lacks. The pattern's groups are the styles, in the order of
/// description().
class PatternLexer : public QsciLexerCustom
{
public:
    PatternLexer(const char *name, const QString &pattern, QObject *parent)
        : QsciLexerCustom(parent), m_name(name), m_pattern(pattern, QRegularExpression::MultilineOption)
    {
    }

    const char *language() const override { return m_name; }
    QString description(int style) const override
    {
        return QStringList{"Default", "Comment", "String", "Keyword", "Property", "Number"}.value(style);
    }

    void styleText(int /*start*/, int end) override
    {
        // From the top, since a string may span lines. As Latin-1, each byte is one position.
        const QString text = QString::fromLatin1(editor()->text().toUtf8());
        qsizetype styled = 0;
        startStyling(0);
        for (const QRegularExpressionMatch &match : m_pattern.globalMatch(text)) {
            if (styled >= end)
                return;
            setStyling(static_cast<int>(match.capturedStart() - styled), 0);
            setStyling(static_cast<int>(match.capturedLength()), match.lastCapturedIndex());
            styled = match.capturedEnd();
        }
        setStyling(static_cast<int>(text.size() - styled), 0);
    }

private:
    const char *m_name;
    const QRegularExpression m_pattern;
};

class ModernPythonLexer : public QsciLexerPython
{
public:
    using QsciLexerPython::QsciLexerPython;

    const char *keywords(int set) const override
    {
        return set != 1 ? nullptr
                        : "False None True and as assert async await break class continue def del elif "
                          "else except finally for from global if import in is lambda nonlocal not or "
                          "pass raise return try while with yield";
    }
};

class ModernCppLexer : public QsciLexerCPP
{
public:
    using QsciLexerCPP::QsciLexerCPP;

    const char *keywords(int set) const override
    {
        return set == 2
                   ? "alignas alignof concept consteval constexpr constinit decltype final noexcept nullptr "
                     "override requires static_assert thread_local"
                   : QsciLexerCPP::keywords(set);
    }
};

template<typename Lexer>
QsciLexer *newLexer(QObject *parent)
{
    return new Lexer(parent);
}

QsciLexer *newTomlLexer(QObject *parent)
{
    return new PatternLexer(
        "TOML",
        R"re((#.*)|("""[\s\S]*?"""|'''[\s\S]*?'''|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'))re"
        R"re(|(^[ \t]*\[+[\w."' -]+\]+(?=[ \t]*(?:#|\r?$))|\b(?:true|false)\b)|([\w.-]+(?=[ \t]*=))|(\b\d[\w.:+-]*))re",
        parent);
}

QsciLexer *newDockerfileLexer(QObject *parent)
{
    return new PatternLexer(
        "Dockerfile",
        R"re((^[ \t]*#.*)|("(?:[^"\\\n]|\\.)*"|'[^'\n]*')|((?i)^[ \t]*(?:FROM|RUN|CMD|COPY|ADD|ENV|ARG|USER|EXPOSE)re"
        R"re(|WORKDIR|ENTRYPOINT|HEALTHCHECK|LABEL|VOLUME|SHELL|STOPSIGNAL|ONBUILD)\b|(?-i)\bAS\b))re"
        R"re(|(\$\{?\w+\}?|(?<= )--[\w-]+)|((?<![\w.:-])\d+\b))re",
        parent);
}

/// QScintilla numbers each language's styles in its own way, but describes them in the same words.
QColor colorForStyle(const QString &description, const QString &language)
{
    const theme::Colors &colors = theme::colors();
    const auto says = [&](const char *words) {
        return description.contains(QRegularExpression(words, QRegularExpression::CaseInsensitiveOption));
    };
    return says("comment|inactive|quote$|delimiter")                       ? colors.quiet
           : says("string|code|pre-char|here doc")                         ? colors.codeText
           : says("keyword|header|pre-proc|block$|list item")              ? colors.codeKeyword
           : says("number|escape|emphasis")                                ? colors.codeNumber
           : says("name|decorator|property|link|function|variable|scalar") ? colors.accent
           : says("identifier") && language == "YAML"                      ? colors.accent
                                                                           : colors.text;
}

} // namespace

Language Language::of(const QString &path)
{
    const QString file = path.section('/', -1).toLower();
    const auto endsIn = [&](const char *suffixes) {
        return QString(suffixes).split(' ').contains(file.section('.', -1));
    };
    if (endsIn("py pyi"))
        return {"Python", "#", {}, 4, ":([{", newLexer<ModernPythonLexer>};
    if (endsIn("c cc cpp cxx h hh hpp"))
        return {"C++", "//", {}, 4, "({", newLexer<ModernCppLexer>};
    if (endsIn("yaml yml"))
        return {"YAML", "#", {}, 2, ":|", newLexer<QsciLexerYAML>};
    if (endsIn("toml") || file == "uv.lock" || file == "poetry.lock")
        return {"TOML", "#", {}, 4, "[", newTomlLexer};
    if (endsIn("md markdown"))
        return {"Markdown", "<!--", "-->", 2, {}, newLexer<QsciLexerMarkdown>};
    if (file.startsWith("dockerfile") || endsIn("dockerfile containerfile"))
        return {"Dockerfile", "#", {}, 4, {}, newDockerfileLexer};
    if (file == "cmakelists.txt" || endsIn("cmake"))
        return {"CMake", "#", {}, 4, "(", newLexer<QsciLexerCMake>};
    if (endsIn("sql"))
        return {"SQL", "--", {}, 2, "(", newLexer<QsciLexerSQL>};
    if (endsIn("json jsonl"))
        return {"JSON", {}, {}, 2, "[{", newLexer<QsciLexerJSON>};
    if (endsIn("sh bash env gitignore dockerignore ini") || file.startsWith("requirements"))
        return {"Shell", "#", {}, 4, {}, newLexer<QsciLexerBash>};
    return {};
}

QList<QTextLayout::FormatRange> syntaxColours(const QString &code, const QString &language)
{
    static const QHash<QString, QString> suffixes{{"python", "py"},      {"c++", "cpp"}, {"java", "cpp"},
                                                  {"javascript", "cpp"}, {"js", "cpp"},  {"shell", "sh"}};
    const QString suffix = suffixes.value(language.toLower(), language);
    const Language &known = Language::of('.' + suffix);
    if (!known.createLexer)
        return {};
    // Lexers work only inside an editor, which takes too long to make for each line.
    static QHash<QString, QPointer<QsciScintilla>> editors;
    QPointer<QsciScintilla> &editor = editors[known.name];
    if (!editor) {
        editor = new QsciScintilla;
        editor->setUtf8(true);
        editor->setLexer(known.createLexer(editor));
        QObject::connect(qApp, &QCoreApplication::aboutToQuit, editor, &QObject::deleteLater);
    }
    editor->setText(code);
    editor->recolor();
    QList<QTextLayout::FormatRange> runs;
    QHash<long, QColor> colours;
    const QByteArray bytes = code.toUtf8();
    const auto styleAt = [&](qsizetype byte) {
        return editor->SendScintilla(QsciScintilla::SCI_GETSTYLEAT, static_cast<unsigned long>(byte));
    };
    int position = 0;
    for (qsizetype start = 0, end = 0; start < bytes.size(); start = end) {
        const long style = styleAt(start);
        while (end < bytes.size() && styleAt(end) == style)
            ++end;
        if (!colours.contains(style))
            colours.insert(style, colorForStyle(editor->lexer()->description(static_cast<int>(style)),
                                                editor->lexer()->language()));
        const int length = static_cast<int>(QString::fromUtf8(bytes.sliced(start, end - start)).size());
        if (colours[style] != theme::colors().text) {
            runs.append({position, length, {}});
            runs.last().format.setForeground(colours[style]);
        }
        position += length;
    }
    return runs;
}

void applyTheme(QsciLexer &lexer)
{
    const theme::Colors &colors = theme::colors();
    const QFont font = theme::font(theme::Font::Editor);
    lexer.setDefaultFont(font);
    lexer.setDefaultPaper(colors.canvas);
    lexer.setDefaultColor(colors.text);
    for (int style = 0; style <= QsciScintilla::STYLE_MAX; ++style) {
        if (const QString description = lexer.description(style); !description.isEmpty()) {
            lexer.setFont(font, style);
            lexer.setPaper(colors.canvas, style);
            lexer.setEolFill(false, style);
            lexer.setColor(colorForStyle(description, lexer.language()), style);
        }
    }
}

} // namespace es
