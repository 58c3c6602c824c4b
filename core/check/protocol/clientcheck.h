#pragma once

#include "core/check/evidence.h"

namespace es {

/// Plays through the project's own typed client, in a separate Python process.
class ClientCheck
{
public:
    explicit ClientCheck(Evidence &evidence) : m_evidence(evidence) {}

    /// Starts the imports, which take seconds. Does nothing if they have been started, or cannot be yet.
    void prepare();

private:
    friend void checkTypedClient(ClientCheck &client);
    friend void checkMetadataDelivered(ClientCheck &client);

    /// Needs the server to have room for a session.
    void run();
    /// Must be called after run().
    void checkMetadata();
    /// Null if the project runs in its own folder.
    const PrivateCopy *copy() const { return m_evidence.request.options.copy.get(); }
    Command pythonCommand(const QString &python) const;
    void judge(const Json &answer, const Run &played);

    Evidence &m_evidence;
    QString m_file;
    std::optional<Result<EnvUnderTest::Script>> m_script;
    QStringList m_lostMetadata;
};

} // namespace es
