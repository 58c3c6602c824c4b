#pragma once

#include "app.h"
#include "calendarmonth.h"
#include "seeding.h"

namespace es::openapp {

class CalendarApp : public App
{
public:
    CalendarApp(envstudio::Random random, QDate today);

    AppReply answer(const Visit &visit) override;
    Json state() const override;
    Json summary() const override;

private:
    AppPage askedMonth(const Visit &visit) const;
    AppPage month(QDate shown, const std::optional<Alert> &alert = {}) const;
    AppReply add(CalendarEvent event);

    QDate m_today;
    std::vector<CalendarEvent> m_events;
    int m_nextId = 1;
};

} // namespace es::openapp
