#pragma once

#include "core/base/json.h"

#include <QDate>

#include <vector>

namespace es::openapp {

struct CalendarEvent
{
    int id = 0;
    QString title = {};
    /// The date as typed, so that a form can show a rejected date again. Always valid in a stored event.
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

/// The template values for displaying a day.
Json dayView(QDate day);
/// The weeks of the month that holds `shown`, each day with its events, and the links to other months.
Json monthView(QDate shown, QDate today, const std::vector<CalendarEvent> &events);

} // namespace es::openapp
