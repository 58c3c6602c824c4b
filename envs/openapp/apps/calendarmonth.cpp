#include "calendarmonth.h"

namespace es::openapp {
namespace {

constexpr int monthsEitherWay = 3;

bool isInCalendar(QDate day)
{
    return day.year() >= 1900 && day.year() <= 2199;
}

QString monthKey(QDate day)
{
    return day.toString(Qt::ISODate).left(7);
}

bool recursOn(const QString &recurring, QDate first, QDate day)
{
    if (day <= first)
        return day == first;
    if (recurring == "weekly")
        return day.dayOfWeek() == first.dayOfWeek();
    // The 31st falls on the last day of a shorter month.
    const bool sameDay = day.day() == std::min(first.day(), day.daysInMonth());
    return sameDay && (recurring == "monthly" || (recurring == "yearly" && day.month() == first.month()));
}

Json monthChoice(QDate month)
{
    if (!isInCalendar(month))
        return false;
    return {{"key", monthKey(month).toStdString()}, {"year", month.year()}, {"month", month.month()}};
}

Json gridOf(QDate first, QDate today, const std::vector<CalendarEvent> &events)
{
    const QDate last = first.addDays(first.daysInMonth() - 1);
    const QDate start = first.addDays(1 - first.dayOfWeek());
    Json days = Json::array();
    for (QDate day = start; day <= last.addDays(7 - last.dayOfWeek()); day = day.addDays(1)) {
        Json cell = dayView(day);
        cell["outside"] = day.month() != first.month();
        cell["isToday"] = day == today && day.month() == first.month();
        cell["busy"] = false;
        cell["events"] = Json::array();
        days.push_back(std::move(cell));
    }
    for (const CalendarEvent &event : events) {
        const QDate begins = calendarDate(event.date);
        for (QDate day = first; day <= last; day = day.addDays(1)) {
            if (!recursOn(event.recurring, begins, day))
                continue;
            Json &cell = days[static_cast<std::size_t>(start.daysTo(day))];
            cell["busy"] = true;
            cell["events"].push_back(
                {{"id", event.id}, {"title", event.title.toStdString()}, {"tint", event.id % 4}});
        }
    }
    return days;
}

} // namespace

QDate calendarDate(const QString &text)
{
    const QDate date = QDate::fromString(text, Qt::ISODate);
    // Qt also takes other separators, and text after the day.
    return isInCalendar(date) && date.toString(Qt::ISODate) == text ? date : QDate();
}

QString monthPath(QDate day)
{
    return "/calendar?month=" + monthKey(day);
}

Json dayView(QDate day)
{
    return {{"date", day.toString(Qt::ISODate).toStdString()},
            {"year", day.year()},
            {"month", day.month()},
            {"day", day.day()},
            {"weekday", day.dayOfWeek()}};
}

Json monthView(QDate shown, QDate today, const std::vector<CalendarEvent> &events)
{
    const QDate first(shown.year(), shown.month(), 1);
    Json nearby = Json::array();
    for (int offset = -monthsEitherWay; offset <= monthsEitherWay; ++offset) {
        Json choice = monthChoice(first.addMonths(offset));
        if (choice.is_object()) {
            choice["selected"] = offset == 0;
            nearby.push_back(std::move(choice));
        }
    }
    const Json days = gridOf(first, today, events);
    return {{"shown", monthChoice(first)},
            {"previous", monthChoice(first.addMonths(-1))},
            {"next", monthChoice(first.addMonths(1))},
            {"nearby", nearby},
            {"today", dayView(today)},
            {"weekdays", {1, 2, 3, 4, 5, 6, 7}},
            {"anyEvents", std::ranges::any_of(days, [](const Json &day) { return day["busy"] == true; })},
            {"days", days}};
}

} // namespace es::openapp
