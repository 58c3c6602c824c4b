#pragma once

#include "app.h"
#include "seeding.h"

namespace es::openapp {

class MessagesApp : public App
{
public:
    MessagesApp(envstudio::Random random, QDate today);

    AppReply answer(const Visit &visit) override;
    Json state() const override;
    Json summary() const override;

private:
    struct Message
    {
        QString text;
        bool mine;
        /// Minutes since the start of today, so negative for earlier days.
        std::int64_t minute;
    };

    struct Contact
    {
        QString name;
        /// Each contact has its own generator, so its replies do not depend on messages to other contacts.
        envstudio::Random random;
        std::vector<Message> thread = {};
    };

    AppReply send(Contact &contact, const QString &text);
    /// `open` may be null.
    AppPage inbox(const Contact *open, const std::optional<Alert> &alert = {}) const;
    std::string timeOf(const Message &message) const;

    QDate m_today;
    /// The apps' only clock. Each message moves it on.
    std::int64_t m_minute;
    std::vector<Contact> m_contacts;
};

} // namespace es::openapp
