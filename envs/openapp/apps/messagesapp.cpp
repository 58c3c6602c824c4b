#include "messagesapp.h"

#include "assets.h"

namespace es::openapp {
namespace {

constexpr TextRule messageRule{"fieldMessage", 1000, true};
constexpr qsizetype mostMessages = 200;
constexpr std::int64_t minutesPerHour = 60;
constexpr std::int64_t minutesPerDay = 24 * minutesPerHour;

} // namespace

MessagesApp::MessagesApp(envstudio::Random random, QDate today)
    : m_today(today), m_minute(random.between(9 * minutesPerHour, 11 * minutesPerHour))
{
    const Json &samples = assetJson("data/messages");
    const std::vector<const Json *> names = drawSome(random, samples["names"], 4, 5);
    const std::vector<const Json *> threads = drawSome(random, samples["threads"], 5, 5);
    std::int64_t day = 0;
    for (const Json *name : names) {
        Contact contact{textOf(*name), envstudio::Random(random.next())};
        day -= random.between(1, 2);
        std::int64_t minute = day * minutesPerDay + random.between(8 * minutesPerHour, 20 * minutesPerHour);
        // The contact speaks first, and then the two take turns.
        for (const Json &text : *threads[m_contacts.size()]) {
            minute += random.between(1, 12);
            contact.thread.push_back({textOf(text), contact.thread.size() % 2 == 1, minute});
        }
        m_contacts.push_back(std::move(contact));
    }
}

AppReply MessagesApp::answer(const Visit &visit)
{
    if (visit.gets("messages"))
        return inbox(nullptr);
    const auto contact = std::ranges::find_if(m_contacts, [&](const Contact &each) {
        return each.name.compare(visit.item(), Qt::CaseInsensitive) == 0;
    });
    if (contact != m_contacts.end() && visit.gets("messages/*"))
        return inbox(&*contact);
    if (contact != m_contacts.end() && visit.posts("messages/*"))
        return send(*contact, visit.line("text"));
    return NoSuchPage();
}

Json MessagesApp::state() const
{
    Json contacts = Json::array();
    for (const Contact &contact : m_contacts) {
        const std::string name = contact.name.toStdString();
        Json messages = Json::array();
        for (const Message &message : contact.thread)
            messages.push_back({message.text.toStdString(), message.mine ? "you" : name, timeOf(message)});
        contacts.push_back({{"user", name}, {"messages", messages}});
    }
    return contacts;
}

Json MessagesApp::summary() const
{
    return {{"total", m_contacts.size()}};
}

AppReply MessagesApp::send(Contact &contact, const QString &text)
{
    const bool hasRoom = std::ssize(contact.thread) + 2 <= mostMessages;
    if (const auto alert = hasRoom ? messageRule.check(text) : Alert::full(mostMessages)) {
        AppPage page = inbox(&contact, alert);
        page.view["draft"] = text.toStdString();
        return page;
    }
    contact.thread.push_back({text, true, ++m_minute});
    contact.thread.push_back(
        {textOf(contact.random.pick(assetJson("data/messages")["replies"])), false, ++m_minute});
    return Redirect{"/messages/" + contact.name + '/'};
}

AppPage MessagesApp::inbox(const Contact *open, const std::optional<Alert> &alert) const
{
    Json contacts = Json::array();
    Json opened = false;
    for (const Contact &contact : m_contacts) {
        contacts.push_back({{"name", contact.name.toStdString()},
                            {"initial", contact.name.left(1).toStdString()},
                            {"tint", contacts.size() % 4},
                            {"latest", contact.thread.back().text.toStdString()},
                            {"isOpen", &contact == open}});
        if (&contact != open)
            continue;
        opened = contacts.back();
        Json &thread = opened["thread"];
        for (const Message &message : contact.thread) {
            thread.push_back({{"id", thread.size()},
                              {"text", message.text.toStdString()},
                              {"mine", message.mine},
                              {"time", timeOf(message)}});
        }
    }
    return {"messages", {{"contacts", contacts}, {"open", opened}}, alert};
}

std::string MessagesApp::timeOf(const Message &message) const
{
    const std::int64_t ofDay = (message.minute % minutesPerDay + minutesPerDay) % minutesPerDay;
    const QDate day = m_today.addDays((message.minute - ofDay) / minutesPerDay);
    const QTime time = QTime(0, 0).addSecs(static_cast<int>(ofDay * 60));
    return (day.toString(Qt::ISODate) + ' ' + time.toString(Qt::ISODate).left(5)).toStdString();
}

} // namespace es::openapp
