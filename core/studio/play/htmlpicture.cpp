#include "htmlpicture.h"

#include "core/base/childprocess.h"
#include "core/base/files.h"
#include "core/base/platform.h"
#include "core/base/text.h"
#include "core/base/userfolders.h"
#include "envs/openapp/browser/browserprogram.h"

#include <QTemporaryDir>
#include <QUrl>

namespace es {
namespace {

/// A frame with an empty `sandbox` runs nothing and goes nowhere, and inherits the page's policy.
constexpr const char *drawingPage = R"(<!DOCTYPE html><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<body style="margin: 0"><iframe sandbox="" style="position: fixed; border: 0; width: 100%; height: 100%" srcdoc="%1"></iframe>)";

} // namespace

Task<QByteArray> pictureOfHtml(QString html, QString style, QSize size)
{
    ES_TRY_VALUE(const QString program, openapp::findBrowser(true));
    ES_TRY_VALUE(const std::shared_ptr<QTemporaryDir> folder, makeScratchFolder("drawing"));
    const QString page = folder->filePath("drawing.html");
    const QString picture = folder->filePath("drawing.png");
    const QString framed = compose("<!DOCTYPE html><style>:root { %1 }</style>%2", style, html);
    ES_TRY(writeFile(page, compose(drawingPage, framed.toHtmlEscaped()).toUtf8()));

    const Command command =
        openapp::screenshotCommand({program, true, !platform::isInContainer()}, folder->filePath("profile"),
                                   QUrl::fromLocalFile(page), size, picture);
    ChildProcess browser(command, nullptr, ChildProcess::Lifetime::WholeGroup);
    ES_TRY_VALUE(const ProcessExit exit, browser.wait());
    if (!QFileInfo::exists(picture))
        co_return fail(ErrorCode::Failed, "Chromium could not draw the HTML.",
                       exit.errors.value(exit.errors.size() - 1));
    co_return readFile(picture);
}

} // namespace es
