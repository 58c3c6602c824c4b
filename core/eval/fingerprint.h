#pragma once

#include "runheader.h"

#include "core/project/nativeloader.h"

#include <QDateTime>
#include <QDir>
#include <QSet>

namespace es {

/// Empty unless the target is a grid whose level we have.
QString levelTextOf(const Target &target, const BuiltIns &builtIns);
std::optional<grid::Level> levelIn(const QString &text);
/// Null unless the target is a set of levels.
std::shared_ptr<const grid::LevelSet> levelSetOf(const Target &target);

/// Hashes a level's rules, or else the environment's description and `variables`. It cannot cover the code
/// behind a URL, an image or a Space.
QString fingerprintOf(const Target &target, const RunHeader &header, const Variables &variables);

/// Hashes a recording, or the code and weights that a program's command names. Keys are absolute paths.
FileMarks policyMarksOf(const PolicySettings &policy);

/// The files of a project, listed once. Any other target has none.
class ProjectFiles
{
public:
    explicit ProjectFiles(const Target &target);

    /// Hashes the project's code or openapp.yaml. Keys are paths within the project.
    FileMarks sourceMarks() const;
    /// Hashes the code's other inputs, as far as they are known before it runs: its .env, the variables that
    /// the source names (each as "$NAME"), and named files that are not read through Python. `known` lists
    /// the keys of earlier marks, which are hashed again.
    FileMarks inputMarks(const Variables &variables, const QStringList &known) const;

private:
    std::optional<Project> m_project;
    QDir m_root;
    QStringList m_files;
    /// The text of each source file, by its path.
    QMap<QString, QString> m_sources;
};

/// Tracks the files and folders that a running environment uses. Those that it writes are not inputs.
class InputFiles
{
public:
    explicit InputFiles(const QString &projectFolder) : m_folder(QDir(projectFolder).canonicalPath()) {}

    void noteUse(const QString &path, bool isWritten);
    /// Adds the inputs seen so far to `header`. Returns true if the header changed.
    bool addTo(RunHeader &header);

private:
    QDir m_folder;
    QDateTime m_start = QDateTime::currentDateTimeUtc();
    QStringList m_unmarked;
    /// The written paths, and the folders that contain them.
    QSet<QString> m_written;
};

/// Compares only files in both maps. A new or deleted file matters only through one that has changed.
QStringList changedFiles(const FileMarks &before, const FileMarks &after);

/// Says how the environment changed. Empty if both runs were played on the same one.
QString environmentChange(const RunHeader &before, const RunHeader &after);

/// Fails unless episodes of `later` belong with those of `earlier`: the same environment, policy and
/// settings.
Result<> requireSameExperiment(const RunHeader &earlier, const RunHeader &later);

} // namespace es
