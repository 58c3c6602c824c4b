#pragma once

#include "messagestream.h"

#include <QHash>
#include <QProcess>

namespace es {

/// The editor's side of the Language Server Protocol, and the server's process. Nothing here waits for it.
class LanguageClient : public MessageStream
{
public:
    /// Starts `program server` in the project's folder.
    LanguageClient(const QString &program, QString folder, QObject *parent);
    ~LanguageClient() override;

    /// Must succeed before anything else is sent. `options` are the server's own.
    Task<> initialize(Json options);
    /// Asks again if the server has given up because a file changed meanwhile.
    Task<Json> askWithRetries(std::string name, Json arguments);
    qint64 processId() const { return m_process.processId(); }
    /// Grows whenever a file is opened, edited or closed.
    int version() const { return m_version; }

    /// Sends the editor's text of a file, unless the server has that text already.
    void setText(const QString &path, const QString &text);
    /// Closes every file but these.
    void keepOnly(const QStringList &paths);
    void noteChangesOnDisk(const QStringList &paths);

    static std::string uriOf(const QString &path);
    /// The file's real path. Empty unless the URI names a file that exists.
    static QString pathOf(const Json &uri);

private:
    Json requestFor(int id, const std::string &name, Json arguments) const override;
    void receive(const Json &message) override;
    void notify(const std::string &method, Json parameters);

    const QString m_folder;
    QProcess m_process{this};
    QHash<QString, QString> m_texts;
    int m_version = 0;
};

} // namespace es
