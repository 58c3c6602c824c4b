#pragma once

#include "appsconfig.h"

#include "core/base/json.h"

#include <QByteArray>
#include <QDate>
#include <QUrl>

#include <memory>

namespace es::openapp {

struct WebRequest
{
    QByteArray method = {};
    QUrl url = {};
    /// A form, URL-encoded.
    QByteArray body = {};
};

struct WebResponse
{
    int status = 200;
    QList<std::pair<QByteArray, QByteArray>> headers = {};
    QByteArray body = {};
};

/// One session's web apps and their data. No route reads or resets that data as a whole.
/// The same seed and requests give the same bytes. Not thread-safe.
class Apps
{
public:
    Apps(std::uint64_t seed, const AppsConfig &config);
    ~Apps();
    Q_DISABLE_COPY_MOVE(Apps)

    WebResponse answer(const WebRequest &request);
    /// Returns the apps' data under the keys todo, calendar, messenger and map.
    Json state() const;
    QDate today() const;
    /// Every place that the map can find, in the same form as the saved places.
    static Json places();

private:
    struct Parts;
    std::unique_ptr<Parts> m_parts;
};

} // namespace es::openapp
