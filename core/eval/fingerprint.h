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

/// Covers a level's rules, or else what the environment says of itself and `variables`. The code behind a
/// URL, an image or a Space is out of sight.
QString fingerprintOf(const Target &target, const RunHeader &header, const Variables &variables);

/// Of a recording, or of the code and weights that a program's command names, by absolute paths.
FileMarks policyMarksOf(const PolicySettings &policy);

/// The files of a project, listed once. Any other target has none.
class ProjectFiles
{
public:
    explicit ProjectFiles(const Target &target);

    /// Of the project's code or openapp.yaml, by paths within the project.
    FileMarks sourceMarks() const;
    /// Of what the code takes in besides its source, as far as that can be told before it runs: its .env, the
    /// variables that the source names, each as "$NAME", and named files that are not read through Python.
    /// `known` are the keys of earlier marks, which are made again.
    FileMarks inputMarks(const Variables &variables, const QStringList &known) const;

private:
    std::optional<Project> m_project;
    QDir m_root;
    QStringList m_files;
    /// The text of each source file, by its path.
    QMap<QString, QString> m_sources;
};

/// Follows which files and folders an environment uses while it runs. One that it writes is no input.
class InputFiles
{
public:
    explicit InputFiles(const QString &projectFolder) : m_folder(QDir(projectFolder).canonicalPath()) {}

    void noteUse(const QString &path, bool isWritten);
    /// True if that has changed the header.
    bool addTo(RunHeader &header);

private:
    QDir m_folder;
    QDateTime m_start = QDateTime::currentDateTimeUtc();
    QStringList m_unmarked;
    /// With the folders that hold them.
    QSet<QString> m_written;
};

/// Those in both. A file that is new or gone matters only through one that has changed.
QStringList changedFiles(const FileMarks &before, const FileMarks &after);

/// A sentence, or nothing if the two were played on the same environment.
QString environmentChange(const RunHeader &before, const RunHeader &after);

/// Fails unless episodes of `later` belong with those of `earlier`: the same environment, policy and
/// settings.
Result<> requireSameExperiment(const RunHeader &earlier, const RunHeader &later);

} // namespace es
