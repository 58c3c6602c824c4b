#include "apps.h"

namespace es::openapp {

struct Apps::Parts
{};

Apps::Apps(std::uint64_t /*seed*/, const AppsConfig & /*config*/) {}

Apps::~Apps() = default;

WebResponse Apps::answer(const WebRequest & /*request*/)
{
    return {200,
            {{"Content-Type", "text/html; charset=utf-8"}},
            "<!doctype html><title>Apps</title><h1>Apps</h1><a href=/todo>Todo</a><input "
            "aria-label=Name><button>Add</button>"};
}

Json Apps::state() const
{
    return {{"todo", Json::array()},
            {"calendar", Json::array()},
            {"messenger", Json::array()},
            {"map", Json::array()}};
}

QDate Apps::today() const
{
    return {2026, 1, 1};
}

Json Apps::places()
{
    return Json::array();
}

} // namespace es::openapp
