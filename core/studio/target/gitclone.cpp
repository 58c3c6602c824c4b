#include "gitclone.h"

#include "core/base/childprocess.h"
#include "core/base/text.h"

#include <QDir>
#include <QRegularExpression>
#include <QStandardPaths>
#include <QTemporaryDir>
#include <QUrl>

namespace es {
namespace {

Task<QString> clone(GitAddress address, QString parent)
{
    static const QRegularExpression unfit(R"(\.git\z|\A[.-]+|[^\w.-])");
    if (QStandardPaths::findExecutable("git").isEmpty())
        co_return fail(ErrorCode::NotFound, "Git is not installed.", "On Debian, run: sudo apt install git");
    QDir().mkpath(parent);
    // A clone that fails or is cancelled leaves nothing behind.
    const QTemporaryDir partial(parent + "/.envstudio-clone-XXXXXX");
    if (!partial.isValid())
        co_return fail(ErrorCode::Io, "The clone cannot be made here: " + partial.errorString(), {}, parent);
    Command command{
        "git", {"clone", "--quiet", "--depth=1"}, {}, parent, InheritedCredentials::OfPackageSources};
    if (!address.branch.isEmpty())
        command.arguments << "--branch=" + address.branch;
    command.arguments << "--" << address.url << partial.filePath("clone");
    command.variables.insert("GIT_TERMINAL_PROMPT", "0");
    ChildProcess git(command, nullptr, ChildProcess::Lifetime::WholeGroup);
    ES_TRY_VALUE(const ProcessExit exit, git.wait());
    if (!exit.succeeded())
        co_return fail(ErrorCode::Unavailable, "The repository cannot be cloned.", exit.errors.join(' '));

    const QString name = address.url.section(QRegularExpression("[/:]"), -1).remove(unfit);
    const QString stem = QDir(parent).filePath(name.isEmpty() ? "repository" : name);
    QString folder = stem;
    for (int number = 2; QFileInfo::exists(folder); ++number)
        folder = compose("%1_%2", stem, number);
    if (!QDir().rename(partial.filePath("clone"), folder))
        co_return fail(ErrorCode::Io, "The clone cannot be moved here.", {}, folder);
    // A link in a stranger's repository could lead to a folder that the user trusts.
    const QFileInfo inside(QDir(folder).filePath(address.folder));
    const bool isInside =
        inside.isDir() && inside.canonicalFilePath().startsWith(QDir(folder).canonicalPath() + '/');
    co_return isInside ? QDir::cleanPath(inside.filePath()) : folder;
}

} // namespace

Result<GitAddress> GitAddress::parse(const QString &text)
{
    static const QRegularExpression remote(R"((?i)\A((https?|ssh|git|file)://\S+|\w[\w.-]*@[\w.-]+:\S+)\z)");
    static const QRegularExpression page(R"(\A(https?://[^/]+/[^/]+/.+?)(?:/-)?/tree/([^/]+)/?(.*)\z)");
    const QString url = text.trimmed().remove(QRegularExpression(R"(/*([?#].*)?\z)"));
    if (!url.contains(remote))
        return fail(ErrorCode::Usage, "This is not the URL of a Git repository.",
                    "Such a URL looks like https://github.com/OWNER/NAME, or git@github.com:OWNER/NAME.git.");
    // Git would keep a password in .git/config, where the project's code can read it.
    if (url.startsWith("http", Qt::CaseInsensitive) && !QUrl(url).userInfo().isEmpty())
        return fail(ErrorCode::Usage, "The URL has a password or token in it.",
                    "Remove the credentials, and use Git's credential helper or SSH.");
    const QRegularExpressionMatch match = page.match(url);
    const auto decoded = [&](int group) { return QUrl::fromPercentEncoding(match.captured(group).toUtf8()); };
    return match.hasMatch() ? GitAddress{match.captured(1), decoded(2), decoded(3)} : GitAddress{url, {}, {}};
}

Task<QString> GitAddress::cloneInto(const QString &parent) const
{
    return clone(*this, parent);
}

} // namespace es
