#include "problemlist.h"

#include <QDir>
#include <QRegularExpression>

namespace es {

QString ProblemList::Entry::file() const
{
    static const QRegularExpression lineNumber(R"(:\d+\z)");
    return error.place.startsWith('/') ? QString(error.place).remove(lineNumber) : QString();
}

int ProblemList::Entry::line() const
{
    return file().isEmpty() ? 0 : error.place.mid(file().size() + 1).toInt();
}

QString ProblemList::Entry::explanation() const
{
    return (details.trimmed() + '\n' + error.hint).trimmed();
}

QString ProblemList::Entry::shortExplanation(const QString &folder) const
{
    static const QRegularExpression libraryFolder(
        R"((?<=File ")/[^"]*/(site-packages|dist-packages|lib/python[\d.]+)/)");
    QString text = explanation();
    if (!folder.isEmpty())
        text.remove(folder + '/');
    return text.replace(libraryFolder, "…/");
}

std::optional<ProblemList::Entry::Place> ProblemList::Entry::placeAt(int index, const QString &folder) const
{
    static const QRegularExpression place(R"re((?|File "(.*)", line (\d+)|\A([^:]+):(\d+):))re");
    const QStringList lines = explanation().split('\n');
    // A line of code is below the one that names its file.
    for (; index >= 0; --index) {
        if (const QRegularExpressionMatch match = place.match(lines.value(index)); match.hasMatch()) {
            const Place named{QDir(folder).filePath(match.captured(1)), match.captured(2).toInt()};
            return QFileInfo(named.path).isFile() ? std::optional(named) : std::nullopt;
        }
    }
    return std::nullopt;
}

void ProblemList::add(Entry entry)
{
    constexpr std::size_t most = 100;
    std::erase_if(m_entries,
                  [&](const Entry &known) { return known.error.summary() == entry.error.summary(); });
    // The first problems are mostly the cause of the rest, so they stay.
    if (m_entries.size() == most)
        m_entries.pop_back();
    m_entries.push_back(std::move(entry));
    emit changed();
}

void ProblemList::clear()
{
    if (!std::exchange(m_entries, {}).empty())
        emit changed();
}

void ProblemList::putBehind()
{
    bool hasChanged = false;
    for (Entry &entry : m_entries)
        hasChanged = (!entry.test && !std::exchange(entry.isPast, true)) || hasChanged;
    if (hasChanged)
        emit changed();
}

bool ProblemList::removeTest(const QString &path)
{
    const auto isOfTest = [path](const Entry &entry) { return entry.test && entry.test->path == path; };
    if (std::erase_if(m_entries, isOfTest) == 0)
        return false;
    emit changed();
    return true;
}

const ProblemList::Entry *ProblemList::lastError() const
{
    const auto found = std::find_if(m_entries.rbegin(), m_entries.rend(),
                                    [](const Entry &entry) { return !entry.isWarning; });
    return found == m_entries.rend() ? nullptr : &*found;
}

} // namespace es
