#pragma once

#include "core/base/result.h"

#include <QLockFile>
#include <QStringList>

#include <vector>

namespace es {

inline constexpr int draftFormatVersion = 1;

/// Text that was typed and not saved, kept outside the project so that it survives a crash. Each window has
/// an object of its own, and never touches the drafts of another that is still open.
class Drafts
{
public:
    struct Draft
    {
        QString path;
        QString text;
        /// The hash of the file's text when editing began.
        QString originalHash;
    };

    explicit Drafts(QString folder);

    /// `owner` is the project or level that the file was edited in.
    Result<> keep(const QString &owner, const Draft &draft);
    void drop(const QString &owner, const QString &path);
    /// Returns this window's drafts, and adopts those left by closed windows. If a file has several, the
    /// newest is returned and the next waits for a later call. An unreadable draft is returned as an error
    /// and left on disk.
    std::vector<Result<Draft>> of(const QString &owner);

private:
    QString folderFor(const QString &owner) const;
    QString fileFor(const QString &owner, const QString &path) const;
    QString lockPathOf(const QString &window) const;
    void markAsOpen();
    bool isOpen(const QString &window) const;

    const QString m_folder;
    /// This window's id, which is part of its draft files' names.
    const QString m_window;
    QLockFile m_lock{lockPathOf(m_window)};
};

} // namespace es
