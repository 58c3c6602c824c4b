#pragma once

#include "visit.h"

#include <optional>
#include <variant>

namespace es::openapp {

/// Why a form changed nothing. `phrase` and `field` are keys of the language files.
struct Alert
{
    std::string phrase;
    std::string field = {};
    qsizetype limit = 0;
    int status = 422;

    static Alert full(qsizetype limit) { return {"alertFull", {}, limit, 409}; }
    static Alert gone() { return {"alertGone", {}, 0, 404}; }
};

/// The template "pages/NAME.html" with its values. Nothing in it depends on the language or the layout.
struct AppPage
{
    std::string name;
    Json view;
    std::optional<Alert> alert = {};
};

struct Redirect
{
    QString path;
};

struct NoSuchPage
{};

using AppReply = std::variant<NoSuchPage, AppPage, Redirect>;

class App
{
public:
    App() = default;
    virtual ~App() = default;
    Q_DISABLE_COPY_MOVE(App)

    virtual AppReply answer(const Visit &visit) = 0;
    /// Returns this app's part of `app_state`.
    virtual Json state() const = 0;
    /// Returns the values for this app's card on the start page.
    virtual Json summary() const = 0;
};

/// What one text field accepts.
struct TextRule
{
    const char *field;
    qsizetype longest;
    bool required = false;

    std::optional<Alert> check(const QString &text) const
    {
        if (required && text.isEmpty())
            return Alert{"alertEmpty", field};
        if (text.toUcs4().size() > longest)
            return Alert{"alertTooLong", field, longest};
        return std::nullopt;
    }
};

} // namespace es::openapp
