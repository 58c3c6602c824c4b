#include "keychain.h"

#include <qt6keychain/keychain.h>

namespace es::keychain {
namespace {

constexpr const char *service = "EnvStudio";

} // namespace

void read(const QString &key, QObject *context, std::function<void(const QString &)> done)
{
    auto *job = new QKeychain::ReadPasswordJob(service);
    job->setKey(key);
    QObject::connect(job, &QKeychain::Job::finished, context,
                     [job, done = std::move(done)] { done(job->textData()); });
    job->start();
}

Task<QString> read(QString key)
{
    Pending<QString> pending;
    read(key, &pending, pending.callback());
    co_return co_await pending;
}

void write(const QString &key, const QString &text, QObject *context, Callback<> done)
{
    QKeychain::Job *job = nullptr;
    if (text.isEmpty()) {
        job = new QKeychain::DeletePasswordJob(service);
    } else {
        auto *writing = new QKeychain::WritePasswordJob(service);
        writing->setTextData(text);
        job = writing;
    }
    job->setKey(key);
    QObject::connect(
        job, &QKeychain::Job::finished, context, [job, removes = text.isEmpty(), done = std::move(done)] {
            if (job->error() == QKeychain::NoError || (removes && job->error() == QKeychain::EntryNotFound))
                return done({});
            done(fail(ErrorCode::Unavailable, "There is no keychain.", job->errorString()));
        });
    job->start();
}

} // namespace es::keychain
