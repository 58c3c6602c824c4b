#pragma once

#include "core/base/json.h"

#include <QDate>

#include <vector>

namespace es::openapp {

struct CalendarEvent
{
    int id = 0;
    QString title = {};
    /// As it was typed, so that a form can show a refused one again. Valid in an event that is stored.
    QString date = {};
    QString description = {};
    QString url = {};
    QString location = {};
    QString invitees = {};
    /// Empty, "weekly", "monthly" or "yearly".
    QString recurring = {};
};

/// Invalid unless `text` is exactly YYYY-MM-DD, from 1900 to 2199.
QDate calendarDate(const QString &text);
QString monthPath(QDate day);

/// The values with which templates spell a day.
Json dayView(QDate day);
/// The weeks of the month that holds `shown`, each day with its events, and the ways to other months.
Json monthView(QDate shown, QDate today, const std::vector<CalendarEvent> &events);

} // namespace es::openapp
