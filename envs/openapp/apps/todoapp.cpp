#include "todoapp.h"

#include "assets.h"

namespace es::openapp {
namespace {

constexpr TextRule todoTitleRule{"fieldTitle", 200, true};
constexpr qsizetype mostTodos = 100;

} // namespace

TodoApp::TodoApp(envstudio::Random random)
{
    const std::vector<const Json *> titles = drawSome(random, assetJson("data/todos"), 6, 9);
    std::int64_t left = std::ssize(titles);
    std::int64_t leftDone = random.between(2, left / 2);
    for (const Json *title : titles) {
        const bool done = random.between(1, left--) <= leftDone;
        leftDone -= done ? 1 : 0;
        m_items.push_back({m_nextId++, textOf(*title), done});
    }
}

AppReply TodoApp::answer(const Visit &visit)
{
    if (visit.gets("todo"))
        return list();
    if (visit.posts("todo"))
        return add(visit.line("title"));

    const auto item = std::ranges::find(m_items, visit.item().toInt(), &Item::id);
    const bool exists = item != m_items.end();
    if (visit.gets("todo/*/edit") && exists)
        return editor(*item, item->title);
    if (!visit.posts("todo/*/edit") && !visit.posts("todo/*/done") && !visit.posts("todo/*/delete"))
        return NoSuchPage();
    if (!exists)
        return list(Alert::gone());
    if (visit.posts("todo/*/edit"))
        return rename(*item, visit.line("title"));
    if (visit.posts("todo/*/done"))
        item->done = visit.line("done") == "true";
    else
        m_items.erase(item);
    return Redirect{"/todo"};
}

Json TodoApp::state() const
{
    Json items = Json::array();
    for (const Item &item : m_items)
        items.push_back({{"id", item.id}, {"title", item.title.toStdString()}, {"done", item.done}});
    return items;
}

Json TodoApp::summary() const
{
    const auto finished = std::ranges::count(m_items, true, &Item::done);
    const auto total = std::ssize(m_items);
    return {{"finished", finished}, {"total", total}, {"percent", total == 0 ? 0 : 100 * finished / total}};
}

AppReply TodoApp::add(const QString &title)
{
    const auto alert = std::ssize(m_items) < mostTodos ? todoTitleRule.check(title) : Alert::full(mostTodos);
    if (alert) {
        AppPage page = list(alert);
        page.view["draft"] = title.toStdString();
        return page;
    }
    m_items.push_back({m_nextId++, title, false});
    return Redirect{"/todo"};
}

AppReply TodoApp::rename(Item &item, const QString &title)
{
    if (const auto alert = todoTitleRule.check(title))
        return editor(item, title, alert);
    item.title = title;
    return Redirect{"/todo"};
}

AppPage TodoApp::list(const std::optional<Alert> &alert) const
{
    Json view = summary();
    view["items"] = state();
    return {"todo", view, alert};
}

AppPage TodoApp::editor(const Item &item, const QString &draft, const std::optional<Alert> &alert) const
{
    AppPage page = list(alert);
    for (Json &row : page.view["items"]) {
        if (row["id"] == item.id)
            row["editing"] = {{"draft", draft.toStdString()}};
    }
    return page;
}

} // namespace es::openapp
