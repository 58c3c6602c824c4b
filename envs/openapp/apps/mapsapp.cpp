#include "mapsapp.h"

#include "assets.h"

#include "core/base/text.h"

namespace es::openapp {
namespace {

constexpr TextRule searchRule{"fieldSearch", 200};

const Json &townPlaces()
{
    return assetJson("data/places");
}

const Json *placeNamed(const QString &name)
{
    const Json &places = townPlaces();
    const auto found =
        std::ranges::find_if(places, [&](const Json &place) { return textOf(place["name"]) == name; });
    return found == places.end() ? nullptr : &*found;
}

Json landmarkOf(const Json &place)
{
    // A unit of the drawing is 0.0001 degrees. The town lies where a real map has open sea.
    const double latitude = (472'800 - place["y"].get<int>()) / 10'000.0;
    const double longitude = (place["x"].get<int>() - 214'800) / 10'000.0;
    return {{"name", place["name"]},
            {"coords", {latitude, longitude}},
            {"markerStyle", {{"icon", place["icon"]}, {"color", place["color"]}}}};
}

Json placeView(const Json &place)
{
    Json view = place;
    view["id"] = textOf(place["name"]).toLower().replace(' ', '-').toStdString();
    view["search"] = QUrl::toPercentEncoding(textOf(place["name"])).toStdString();
    view["glyph"] = assetJson("data/icons").at(stringOf(place["icon"]));
    return view;
}

/// Every word must occur in the name or the kind, so an empty search finds all.
bool answersSearch(const Json &place, const QString &search)
{
    const QString text = textOf(place["name"]) + ' ' + textOf(place["kind"]);
    return std::ranges::all_of(search.split(' ', Qt::SkipEmptyParts),
                               [&](const QString &word) { return text.contains(word, Qt::CaseInsensitive); });
}

} // namespace

MapsApp::MapsApp(envstudio::Random random) : m_saved(drawSome(random, townPlaces(), 2, 3)) {}

AppReply MapsApp::answer(const Visit &visit)
{
    if (visit.gets("maps"))
        return town(visit);
    if (!visit.posts("maps/save") && !visit.posts("maps/remove"))
        return NoSuchPage();
    const QString name = visit.line("name");
    if (const auto alert = visit.posts("maps/save") ? save(name) : remove(name))
        return town(visit, alert);
    // The results stay on show.
    return Redirect{visit.has("q") ? "/maps?q=" + QString(QUrl::toPercentEncoding(visit.line("q")))
                                   : QString("/maps")};
}

Json MapsApp::state() const
{
    return mapped<Json::array_t>(m_saved, [&](const Json *place) { return landmarkOf(*place); });
}

Json MapsApp::summary() const
{
    return {{"total", m_saved.size()}};
}

Json MapsApp::allPlaces()
{
    return mapped<Json::array_t>(townPlaces(), landmarkOf);
}

std::optional<Alert> MapsApp::save(const QString &name)
{
    const Json *place = placeNamed(name);
    if (place == nullptr)
        return Alert{"alertNoPlace"};
    if (isSaved(place))
        return Alert{.phrase = "alertSavedAlready", .status = 409};
    m_saved.push_back(place);
    return std::nullopt;
}

std::optional<Alert> MapsApp::remove(const QString &name)
{
    if (std::erase(m_saved, placeNamed(name)) == 0)
        return Alert::gone();
    return std::nullopt;
}

AppPage MapsApp::town(const Visit &visit, const std::optional<Alert> &alert) const
{
    const QString search = visit.line("q");
    const std::optional<Alert> refusal = searchRule.check(search);
    const bool searched = visit.has("q") && !refusal;
    Json places = Json::array();
    Json results = Json::array();
    for (const Json &place : townPlaces()) {
        Json view = placeView(place);
        view["isSaved"] = isSaved(&place);
        view["isFound"] = searched && answersSearch(place, search);
        if (view["isFound"] == true)
            results.push_back(view);
        places.push_back(std::move(view));
    }
    Json saved = Json::array();
    for (const Json *place : m_saved)
        saved.push_back(placeView(*place));
    return {"maps",
            {{"query", search.toStdString()},
             {"searched", searched},
             {"found", results.size()},
             {"results", results},
             {"saved", saved},
             {"places", places}},
            alert ? alert : refusal};
}

bool MapsApp::isSaved(const Json *place) const
{
    return std::ranges::find(m_saved, place) != m_saved.end();
}

} // namespace es::openapp
