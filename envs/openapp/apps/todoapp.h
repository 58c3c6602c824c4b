#pragma once

#include "app.h"
#include "seeding.h"

namespace es::openapp {

class TodoApp : public App
{
public:
    explicit TodoApp(envstudio::Random random);

    AppReply answer(const Visit &visit) override;
    Json state() const override;
    Json summary() const override;

private:
    struct Item
    {
        int id;
        QString title;
        bool done;
    };

    AppReply add(const QString &title);
    AppReply rename(Item &item, const QString &title);
    AppPage list(const std::optional<Alert> &alert = {}) const;
    /// The list, with a text box in place of one item.
    AppPage editor(const Item &item, const QString &draft, const std::optional<Alert> &alert = {}) const;

    std::vector<Item> m_items;
    int m_nextId = 1;
};

} // namespace es::openapp
