#include "apps.h"

#include "calendarapp.h"
#include "mapsapp.h"
#include "messagesapp.h"
#include "renderer.h"
#include "todoapp.h"

namespace es::openapp {

struct Apps::Parts
{
    struct Section
    {
        /// Names its style and its phrase.
        const char *name;
        const char *stateKey;
        std::unique_ptr<App> app;
    };

    AppsConfig config;
    QDate today;
    std::vector<Section> sections;

    WebResponse show(const AppPage &page, const std::string &section, int status) const
    {
        return {status,
                {{"Content-Type", "text/html; charset=utf-8"},
                 {"Cache-Control", "no-store"},
                 {"Content-Security-Policy", contentSecurityPolicy()}},
                renderPage(page, section, config)};
    }

    AppPage startPage() const
    {
        Json view{{"today", dayView(today)}};
        for (const Section &section : sections)
            view[section.name] = section.app->summary();
        return {"home", view};
    }
};

Apps::Apps(std::uint64_t seed, const AppsConfig &config) : m_parts(std::make_unique<Parts>())
{
    envstudio::Random random(seed);
    // A generator each, so that a change to one app's samples leaves the others' data as it was.
    const auto branch = [&random] { return envstudio::Random(random.next()); };
    const QDate today = QDate(2026, 1, 1).addDays(random.between(0, 729));
    m_parts->config = config;
    m_parts->today = today;
    m_parts->sections.push_back({"todo", "todo", std::make_unique<TodoApp>(branch())});
    m_parts->sections.push_back({"calendar", "calendar", std::make_unique<CalendarApp>(branch(), today)});
    m_parts->sections.push_back({"messages", "messenger", std::make_unique<MessagesApp>(branch(), today)});
    m_parts->sections.push_back({"maps", "map", std::make_unique<MapsApp>(branch())});
}

Apps::~Apps() = default;

WebResponse Apps::answer(const WebRequest &request)
{
    const Visit visit(request);
    if (visit.gets("/"))
        return m_parts->show(m_parts->startPage(), "home", 200);
    for (const Parts::Section &section : m_parts->sections) {
        const AppReply reply = section.app->answer(visit);
        if (const auto *page = std::get_if<AppPage>(&reply))
            return m_parts->show(*page, section.name, page->alert ? page->alert->status : 200);
        if (const auto *redirect = std::get_if<Redirect>(&reply))
            return {303, {{"Location", redirect->path.toUtf8()}, {"Cache-Control", "no-store"}}};
    }
    return m_parts->show({"missing", Json::object()}, "missing", 404);
}

Json Apps::state() const
{
    Json state = Json::object();
    for (const Parts::Section &section : m_parts->sections)
        state[section.stateKey] = section.app->state();
    return state;
}

QDate Apps::today() const
{
    return m_parts->today;
}

Json Apps::places()
{
    return MapsApp::allPlaces();
}

} // namespace es::openapp
