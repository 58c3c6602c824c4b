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
        /// Of the file's text when the editing began.
        QString originalHash;
    };

    explicit Drafts(QString folder);

    /// `owner` is the project or level that the file was edited in.
    Result<> keep(const QString &owner, const Draft &draft);
    void drop(const QString &owner, const QString &path);
    /// This window's, with those that closed windows have left, which become its own. Of several for one file
    /// the newest is taken, and the next waits for a later call. One that cannot be read is an error, and is
    /// left as it is.
    std::vector<Result<Draft>> of(const QString &owner);

private:
    QString folderFor(const QString &owner) const;
    QString fileFor(const QString &owner, const QString &path) const;
    QString lockPathOf(const QString &window) const;
    void markAsOpen();
    bool isOpen(const QString &window) const;

    const QString m_folder;
    /// Is in the names of this window's files.
    const QString m_window;
    QLockFile m_lock{lockPathOf(m_window)};
};

} // namespace es
