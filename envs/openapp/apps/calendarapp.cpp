#include "calendarapp.h"

#include "assets.h"

#include "core/base/text.h"

namespace es::openapp {
namespace {

constexpr qsizetype mostEvents = 100;
constexpr std::array recurrences{"", "weekly", "monthly", "yearly"};

Json eventState(const CalendarEvent &event)
{
    return {{"id", event.id},
            {"title", event.title.toStdString()},
            {"date", event.date.toStdString()},
            {"description", event.description.toStdString()},
            {"url", event.url.toStdString()},
            {"location", event.location.toStdString()},
            {"invitees", event.invitees.toStdString()},
            {"recurring", event.recurring.toStdString()}};
}

CalendarEvent postedEvent(const Visit &visit, int id)
{
    return {id,
            visit.line("title"),
            visit.line("date"),
            visit.paragraphs("description"),
            visit.line("url"),
            visit.line("location"),
            visit.line("invitees"),
            visit.line("recurring")};
}

std::optional<Alert> faultOfEvent(const CalendarEvent &event)
{
    const std::initializer_list<std::pair<TextRule, QString>> texts{
        {{"fieldTitle", 200, true}, event.title},
        {{"fieldLocation", 200}, event.location},
        {{"fieldInvitees", 500}, event.invitees},
        {{"fieldUrl", 500}, event.url},
        {{"fieldDescription", 2000}, event.description}};
    for (const auto &[rule, text] : texts) {
        if (auto alert = rule.check(text))
            return alert;
    }
    if (!calendarDate(event.date).isValid())
        return Alert{"alertDate"};
    if (std::ranges::none_of(recurrences, [&](const char *known) { return event.recurring == known; }))
        return Alert{"alertChoice", "fieldRepeats"};
    return std::nullopt;
}

AppPage eventForm(const CalendarEvent &event, const std::optional<Alert> &alert = {})
{
    Json view = eventState(event);
    view["isNew"] = event.id == 0;
    for (const char *value : recurrences)
        view["recurrences"].push_back({{"value", value}, {"selected", event.recurring == value}});
    return {"eventform", view, alert};
}

AppPage eventDetails(const CalendarEvent &event)
{
    const QDate date = calendarDate(event.date);
    Json view = eventState(event);
    view.update(dayView(date));
    view["monthPath"] = monthPath(date).toStdString();
    // Any other address stays text, since a link could run it as a script.
    view["isWebLink"] = event.url.startsWith("https://", Qt::CaseInsensitive)
                        || event.url.startsWith("http://", Qt::CaseInsensitive);
    return {"event", view};
}

} // namespace

CalendarApp::CalendarApp(envstudio::Random random, QDate today) : m_today(today)
{
    for (const Json *sample : drawSome(random, assetJson("data/events"), 6, 9)) {
        // The first few are soon, so that something is always ahead and the opening month is seldom bare.
        const std::int64_t days = m_events.size() < 3 ? random.between(1, 14) : random.between(-10, 40);
        const auto text = [sample](const char *key) { return textOf(member(*sample, key)); };
        m_events.push_back({0, text("title"), today.addDays(days).toString(Qt::ISODate), text("description"),
                            text("url"), text("location"), text("invitees")});
    }
    std::ranges::sort(m_events, {}, [](const CalendarEvent &event) { return event.date + event.title; });
    for (CalendarEvent &event : m_events)
        event.id = m_nextId++;
}

AppReply CalendarApp::answer(const Visit &visit)
{
    if (visit.gets("calendar"))
        return askedMonth(visit);
    if (visit.gets("calendar/new"))
        return eventForm({});
    if (visit.posts("calendar/new"))
        return add(postedEvent(visit, 0));

    const auto event = std::ranges::find(m_events, visit.item().toInt(), &CalendarEvent::id);
    if (event == m_events.end()) {
        if (visit.posts("calendar/*/edit") || visit.posts("calendar/*/delete"))
            return month(m_today, Alert::gone());
        return NoSuchPage();
    }
    if (visit.gets("calendar/*"))
        return eventDetails(*event);
    if (visit.gets("calendar/*/edit"))
        return eventForm(*event);
    if (visit.posts("calendar/*/edit")) {
        const CalendarEvent edited = postedEvent(visit, event->id);
        if (const auto alert = faultOfEvent(edited))
            return eventForm(edited, alert);
        *event = edited;
        return Redirect{"/calendar/" + QString::number(edited.id)};
    }
    if (visit.posts("calendar/*/delete")) {
        const QDate date = calendarDate(event->date);
        m_events.erase(event);
        return Redirect{monthPath(date)};
    }
    return NoSuchPage();
}

Json CalendarApp::state() const
{
    return mapped<Json::array_t>(m_events, eventState);
}

Json CalendarApp::summary() const
{
    const auto isAhead = [this](const CalendarEvent &event) {
        return !event.recurring.isEmpty() || calendarDate(event.date) >= m_today;
    };
    return {{"total", std::ranges::count_if(m_events, isAhead)}};
}

AppPage CalendarApp::askedMonth(const Visit &visit) const
{
    const QDate shown = visit.has("month") ? calendarDate(visit.line("month") + "-01") : m_today;
    return shown.isValid() ? month(shown) : month(m_today, Alert{"alertMonth"});
}

AppPage CalendarApp::month(QDate shown, const std::optional<Alert> &alert) const
{
    return {"month", monthView(shown, m_today, m_events), alert};
}

AppReply CalendarApp::add(CalendarEvent event)
{
    if (const auto alert = std::ssize(m_events) < mostEvents ? faultOfEvent(event) : Alert::full(mostEvents))
        return eventForm(event, alert);
    event.id = m_nextId++;
    m_events.push_back(event);
    return Redirect{monthPath(calendarDate(event.date))};
}

} // namespace es::openapp
