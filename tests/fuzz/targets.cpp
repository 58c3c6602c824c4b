#include "targets.h"

#include "core/base/text.h"

#include <QTemporaryDir>

namespace es::fuzz {

void require(bool holds, const char *promise)
{
    if (!holds)
        throw std::logic_error(promise);
}

QByteArray bytesOf(std::string_view input)
{
    return QByteArrayView(input).toByteArray();
}

QString textFileOf(std::string_view input)
{
    return decodeLossily(bytesOf(input));
}

// Not through writeFile(), which waits for the disk.
QString storedAs(const char *name, std::string_view input)
{
    static const QTemporaryDir folder;
    QFile file(folder.filePath(name));
    require(file.open(QIODevice::WriteOnly) && file.write(bytesOf(input)) == std::ssize(input),
            "a file is stored");
    return file.fileName();
}

const Targets &targets()
{
    static const Targets all = [] {
        Targets merged = requestTargets();
        merged.merge(fileTargets());
        merged.merge(replyTargets());
        return merged;
    }();
    return all;
}

} // namespace es::fuzz
