#include "episode.h"

#include "secrets.h"

#include "core/base/files.h"
#include "core/base/text.h"

#include <QFileInfo>

// The parts of Episode that deal with a file as a whole: its first line, and opening it.
namespace es {
namespace {

std::string headerLine(const EpisodeHeader &header)
{
    const QDateTime started = header.started.toUTC();
    Json line{{"envstudio", "episode"},
              {"format_version", episodeFormatVersion},
              {"target", header.target.toStdString()},
              {"title", header.title.toStdString()},
              {"started", started.toString(Qt::ISODateWithMs).toStdString()},
              {"metadata", header.description.metadata},
              {"schemas", header.description.schemas}};
    if (header.description.isPlain())
        line["routes"] = header.description.routes;
    return dumpJson(line);
}

Result<EpisodeHeader> readHeader(std::string_view text, const QString &place)
{
    const Result<Json> line = parseJson(text, lineNesting);
    if (!line || member(*line, "envstudio") != "episode" || !member(*line, "format_version").is_number()) {
        return fail(
            ErrorCode::InvalidInput, "This is not an episode: its first line is not an episode's header.",
            "Episodes come from the desktop and from envctl play --record, with one JSON object a line.",
            place);
    }
    if (const Json &version = member(*line, "format_version"); version > episodeFormatVersion)
        return newerFormat("The episode", jsonText(version), episodeFormatVersion, place);
    return EpisodeHeader{
        textOf(member(*line, "target")),
        textOf(member(*line, "title")),
        {member(*line, "metadata"), member(*line, "schemas"), member(*line, "routes")},
        QDateTime::fromString(textOf(member(*line, "started")), Qt::ISODateWithMs).toLocalTime()};
}

} // namespace

Episode::Episode(EpisodeHeader header) : m_header(std::move(header))
{
    m_journal.append(headerLine(m_header));
}

Result<SharedEpisode> Episode::open(const QString &path)
{
    SharedEpisode episode(new Episode(Reading()));
    episode->m_path = path;
    return episode->m_journal.open(path).and_then([&] { return episode->readLines(path); }).map([&] {
        if (QString &target = episode->m_header.target; target == "../..")
            target = absolutePath(QFileInfo(path).path() + '/' + target);
        return episode;
    });
}

Result<> Episode::writeCopy(const QString &path) const
{
    return m_journal.writeCopy(path);
}

bool Episode::isEpisodeFile(const QString &path)
{
    QFile file(path);
    return path.endsWith(".jsonl", Qt::CaseInsensitive)
           || (QFileInfo(path).isFile() && file.open(QIODevice::ReadOnly)
               && decodeLossily(file.read(64)).startsWith("{\"envstudio\""));
}

Result<> Episode::readLines(const QString &path)
{
    constexpr qint64 turnsToSearch = 200;
    Result<EpisodeHeader> header = fail(ErrorCode::InvalidInput, "The file is empty.", {}, path);
    LineScanner scanner;
    m_journal.forEachLine([&](std::string_view line, Journal::Span span, qint64 number) {
        if (!header) {
            header = readHeader(line, path);
            return header.has_value();
        }
        if (m_flaw) {
            m_flaw->isTornEnd = false;
            m_flaw->error.message = "This line is damaged, so the episode is read only up to it.";
            m_flaw->error.hint = "Each line must be one whole turn or state, and a file holds one episode.";
            return false;
        }
        const LineScanner::Kind kind = scanner.scan(line);
        if (kind == LineScanner::Kind::Invalid) {
            m_flaw = Flaw{{ErrorCode::InvalidInput, "The last line is torn, and was dropped.",
                           "The program that wrote it was probably stopped. Everything before it is whole.",
                           compose("%1:%2", path, number)},
                          true};
        } else if (kind == LineScanner::Kind::Turn) {
            indexTurn(scanner.facts(), span);
            if (turnCount() <= turnsToSearch || line.find(Secrets::marker) != std::string_view::npos)
                indexInput(scanner.inputText());
        } else {
            indexState(span, kind == LineScanner::Kind::StatePatch);
        }
        return true;
    });
    if (!header)
        return Failure(header.error());
    m_header = std::move(*header);
    if (!isEmpty())
        return {};
    if (!m_flaw)
        return fail(ErrorCode::InvalidInput, "The episode has no turn.", {}, path);
    return fail(ErrorCode::InvalidInput,
                "The episode has no turn that can be read: this line is cut short or damaged.",
                "Each line must be one whole turn or state, in JSON, which has no NaN or Infinity.",
                m_flaw->error.place);
}

} // namespace es
