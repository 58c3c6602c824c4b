#include "library.h"

#include "core/base/text.h"
#include "core/base/trash.h"
#include "core/base/userfolders.h"

#include <QDir>
#include <QRegularExpression>
#include <QUrl>

namespace es {
namespace {

using Entry = EpisodeLibrary::Entry;

/// Whatever a file's name cannot hold, or would hide it, is percent-encoded.
QString fileNameFor(const QString &name)
{
    QString encoded;
    for (const QChar letter : name) {
        const bool isUnfit =
            letter == '/' || letter == '%' || letter < ' ' || (letter == '.' && encoded.isEmpty());
        encoded += isUnfit ? QString::asprintf("%%%02X", letter.unicode()) : letter;
    }
    return encoded + ".jsonl";
}

QString unusedPath(const QString &folder, const QString &name)
{
    QString path = folder + '/' + fileNameFor(name);
    for (int number = 2; QFileInfo::exists(path); ++number)
        path = folder + '/' + fileNameFor(compose("%1 (%2)", name, number));
    return path;
}

Entry entryOf(const Episode &episode)
{
    const EpisodeHeader &header = episode.header();
    return {episode.path(),  EpisodeLibrary::nameOf(episode.path()),
            header.target,   header.title,
            header.started,  episode.facts(episode.turnCount() - 1),
            std::nullopt,    episode.inputsText(),
            episode.bytes(), episode.facts(0).step > 0};
}

std::vector<Entry> listFolder(const QString &folder, const std::vector<Entry> &known)
{
    QHash<QString, const Entry *> byPath;
    for (const Entry &entry : known)
        byPath.insert(entry.path, &entry);
    std::vector<Entry> entries;
    for (const QFileInfo &file : QDir(folder).entryInfoList({"*.jsonl"}, QDir::Files)) {
        const QString path = file.filePath();
        if (const Entry *before = byPath.value(path); before && before->size == file.size()) {
            entries.push_back(*before);
            continue;
        }
        const Result<SharedEpisode> episode = Episode::open(path);
        entries.push_back(episode ? entryOf(**episode)
                                  : Entry{.path = path,
                                          .name = EpisodeLibrary::nameOf(path),
                                          .started = file.lastModified(),
                                          .problem = episode.error()});
        entries.back().size = file.size();
    }
    std::ranges::stable_sort(entries, std::greater(), &Entry::started);
    return entries;
}

} // namespace

bool EpisodeLibrary::Entry::matches(const QString &words) const
{
    return std::ranges::all_of(words.split(' ', Qt::SkipEmptyParts), [this](const QString &word) {
        const auto holdsWord = [&](const QString &text) { return text.contains(word, Qt::CaseInsensitive); };
        return holdsWord(name) || holdsWord(title) || holdsWord(target) || holdsWord(inputs)
               || holdsWord(started.toString(Qt::ISODate));
    });
}

QString EpisodeLibrary::defaultFolder()
{
    return dataFolder("episodes");
}

EpisodeLibrary::EpisodeLibrary(QString folder, QObject *parent) : QObject(parent), m_folder(std::move(folder))
{
    connect(&m_watcher, &QFileSystemWatcher::directoryChanged, this, [this] {
        if (!m_refreshDelay.isActive())
            m_refreshDelay.start();
    });
}

QString EpisodeLibrary::agentNotePath(const QString &folder, const QString &target)
{
    return compose("%1/agents/%2", QFileInfo(folder).path(),
                   shortHash(QFileInfo(target).canonicalFilePath().toUtf8()));
}

QString EpisodeLibrary::nameOf(const QString &path)
{
    return QUrl::fromPercentEncoding(QFileInfo(path).completeBaseName().toUtf8());
}

bool EpisodeLibrary::isKept(const QString &path)
{
    return !path.isEmpty() && !Trash::holds(path) && QFileInfo::exists(path);
}

QString EpisodeLibrary::newPath(const QString &folder, const EpisodeHeader &header, const QString &remark)
{
    static const QRegularExpression awkward(R"([/:\\])");
    constexpr qsizetype longestTitle = 40;
    const QString title = header.title.left(longestTitle).replace(awkward, "-");
    return unusedPath(
        folder, compose("%1 %2 %3", title, header.started.toString("yyyy-MM-dd HH.mm.ss"), remark).trimmed());
}

void EpisodeLibrary::refresh()
{
    if (m_watcher.directories().isEmpty() && QDir().mkpath(m_folder))
        m_watcher.addPath(m_folder);
    m_listing.run(
        true,
        [folder = m_folder, known = m_entries] {
            Trash(folder).purge();
            return listFolder(folder, known);
        },
        [this](std::vector<Entry> entries) {
            m_entries = std::move(entries);
            emit changed();
        });
}

void EpisodeLibrary::note(const Episode &episode)
{
    const auto entry = std::ranges::find(m_entries, episode.path(), &Entry::path);
    if (entry == m_entries.end() || episode.isEmpty())
        return;
    *entry = entryOf(episode);
    emit changed();
}

Result<QString> EpisodeLibrary::pathFor(const QString &folder, const QString &name)
{
    constexpr qsizetype longestFileName = 240;
    const QString fileName = fileNameFor(name.trimmed());
    if (name.trimmed().isEmpty() || fileName.toUtf8().size() > longestFileName)
        return fail(ErrorCode::Usage, name.trimmed().isEmpty() ? "An episode needs a name."
                                                               : "That name is too long for a file.");
    if (QFileInfo::exists(folder + '/' + fileName))
        return fail(ErrorCode::Usage, compose("Another episode is named \"%1\".", name.trimmed()));
    return folder + '/' + fileName;
}

Result<> EpisodeLibrary::rename(const QString &path, const QString &name)
{
    if (path == m_folder + '/' + fileNameFor(name.trimmed()))
        return {};
    ES_ASSIGN_OR_RETURN(const QString renamed, pathFor(m_folder, name));
    ES_RETURN_IF_FAILED(move(path, renamed));
    m_moves.append({{path, renamed}});
    emit changed();
    return {};
}

Result<> EpisodeLibrary::remove(const QStringList &paths)
{
    Moves moves;
    Result<> outcome;
    for (const QString &path : paths) {
        if (const Result<QString> trashed = Trash(m_folder).put(path)) {
            moves.emplace_back(path, *trashed);
            noteMove(path, *trashed);
        } else {
            outcome = Failure(trashed.error());
        }
    }
    if (!moves.isEmpty())
        m_moves.append(moves);
    emit changed();
    return outcome;
}

Result<> EpisodeLibrary::undo()
{
    Result<> outcome;
    for (const auto &[from, to] : m_moves.isEmpty() ? Moves() : m_moves.takeLast()) {
        if (const Result<> restored = move(to, unusedPath(m_folder, nameOf(from))); !restored)
            outcome = restored;
    }
    emit changed();
    return outcome;
}

Result<> EpisodeLibrary::move(const QString &from, const QString &to)
{
    if (QFile file(from); !file.rename(to))
        return fail(ErrorCode::Io, compose("The episode cannot be moved: %1.", file.errorString()), {}, from);
    noteMove(from, to);
    return {};
}

void EpisodeLibrary::noteMove(const QString &from, const QString &to)
{
    // The entry changes at once, since the new listing arrives only later.
    if (const auto entry = std::ranges::find(m_entries, from, &Entry::path); entry != m_entries.end()) {
        entry->path = to;
        entry->name = nameOf(to);
        if (Trash::holds(to))
            m_entries.erase(entry);
    }
    m_listing.cancel();
    refresh();
    emit moved(from, to);
}

} // namespace es
