#pragma once

#include "core/base/result.h"

#include <QStringList>

#include <vector>

namespace es {

inline constexpr int draftFormatVersion = 1;

/// Text that was typed and not saved, kept outside the project so that it survives a crash.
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

    explicit Drafts(QString folder) : m_folder(std::move(folder)) {}

    /// `owner` is the project or level that the file was edited in.
    Result<> keep(const QString &owner, const Draft &draft) const;
    void drop(const QString &owner, const QString &path) const;
    /// One that cannot be read is an error, and is left as it is.
    std::vector<Result<Draft>> of(const QString &owner) const;

private:
    QString folderFor(const QString &owner) const;
    QString fileFor(const QString &owner, const QString &path) const;

    const QString m_folder;
};

} // namespace es
