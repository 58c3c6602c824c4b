#pragma once

#include "app.h"
#include "seeding.h"

namespace es::openapp {

class MapsApp : public App
{
public:
    explicit MapsApp(envstudio::Random random);

    AppReply answer(const Visit &visit) override;
    Json state() const override;
    Json summary() const override;
    static Json allPlaces();

private:
    /// These return an alert with the reason if they changed nothing.
    std::optional<Alert> save(const QString &name);
    std::optional<Alert> remove(const QString &name);
    /// Returns the map page, with the results of the visit's search if it has one.
    AppPage town(const Visit &visit, const std::optional<Alert> &alert = {}) const;
    bool isSaved(const Json *place) const;

    /// Elements of "data/places.json".
    std::vector<const Json *> m_saved;
};

} // namespace es::openapp
