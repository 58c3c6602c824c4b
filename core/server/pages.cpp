#include "pages.h"

#include "core/base/files.h"

// The linker drops a resource from an archive unless something refers to it, which this macro can do only
// outside every namespace.
static void linkWebResources()
{
    Q_INIT_RESOURCE(web);
}

namespace es {
namespace {

/// No frame-ancestors, because the Hub shows a Space in a frame.
constexpr const char *pagePolicy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'";

/// By path, such as "/assets/theme.css". A request's path is only ever a key here, and never opened.
const QHash<QString, QByteArray> &webFiles()
{
    static const QHash<QString, QByteArray> files = [] {
        linkWebResources();
        QHash<QString, QByteArray> read;
        for (const QString &path : filesBelow(":/web"))
            read.insert('/' + path, readFile(":/web/" + path).value());
        return read;
    }();
    return files;
}

HttpResponse webFileResponse(const QString &path, const QByteArray &content)
{
    static const QHash<QString, const char *> types{{"html", "text/html; charset=utf-8"},
                                                    {"css", "text/css; charset=utf-8"},
                                                    {"js", "text/javascript; charset=utf-8"},
                                                    {"svg", "image/svg+xml"}};
    return {200,
            content.toStdString(),
            {{"content-security-policy", pagePolicy}, {"cache-control", "no-cache"}},
            types.value(path.section('.', -1), "application/octet-stream")};
}

/// `location` is relative, since a proxy may have changed the scheme, the host and the start of the path.
HttpResponse redirectToPage(QString location, const QUrlQuery &query)
{
    if (!query.isEmpty())
        location += '?' + query.toString(QUrl::FullyEncoded);
    return {307, {}, {{"location", location.toLatin1()}}};
}

} // namespace

std::optional<HttpResponse> pageFor(const HttpRequest &request, bool webInterface)
{
    const QString &path = request.path;
    if (path.isEmpty())
        return redirectToPage(webInterface ? "web" : "docs", request.query);
    if (path.startsWith("/assets/") && webFiles().contains(path))
        return webFileResponse(path, webFiles().value(path));
    if (path != "/docs" && (path != "/web" || !webInterface))
        return std::nullopt;
    // The slash would move every relative URL in the page.
    if (request.hadTrailingSlash)
        return redirectToPage(".." + path, request.query);

    const QString file = path + ".html";
    QByteArray page = webFiles().value(file);
    if (webInterface)
        page.replace(" hidden data-needs-interface", "");
    return webFileResponse(file, page);
}

} // namespace es
