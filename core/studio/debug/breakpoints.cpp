#include "breakpoints.h"

namespace es {

Breakpoints::Breakpoints(Documents &documents) : m_documents(documents)
{
    connect(&documents, &Documents::ownerChanged, this, &Breakpoints::load);
    connect(&documents, &Documents::opened, this, [this](Document &document) {
        connect(&document, &Document::pathChanged, this,
                [this, last = document.path()](const QString &path) mutable {
                    const Lines lines = of(last);
                    set(std::exchange(last, path), {});
                    set(path, lines);
                });
    });
}

void Breakpoints::set(const QString &path, const Lines &lines)
{
    if (of(path) == lines)
        return;
    if (lines.isEmpty())
        m_byFile.remove(path);
    else
        m_byFile[path] = lines;
    Json stored = Json::object();
    for (const auto &[file, itsLines] : m_byFile.asKeyValueRange()) {
        for (const auto &[line, condition] : itsLines.asKeyValueRange())
            stored[file.toStdString()][std::to_string(line)] = condition.toStdString();
    }
    m_settings.setValue(settingsKey(), jsonText(stored));
    emit changed(path);
}

void Breakpoints::toggle(const QString &path, int line)
{
    Lines lines = of(path);
    if (!lines.remove(line))
        lines.insert(line, {});
    set(path, lines);
}

void Breakpoints::setCondition(const QString &path, int line, const QString &condition)
{
    Lines lines = of(path);
    lines[line] = condition.trimmed();
    set(path, lines);
}

void Breakpoints::clear()
{
    for (const QString &path : files())
        set(path, {});
}

QString Breakpoints::settingsKey() const
{
    return Settings::keyFor("edit", m_documents.owner(), "breakpoints");
}

void Breakpoints::load()
{
    m_byFile.clear();
    const Json stored = parseJson(m_settings.value(settingsKey()).toString()).value_or(Json());
    for (const auto &[file, lines] : membersOf(stored)) {
        for (const auto &[line, condition] : membersOf(lines))
            m_byFile[toQString(file)][toQString(line).toInt()] = textOf(condition);
    }
}

} // namespace es
