#include "documents.h"

#include <QFileInfo>

namespace es {
namespace {

bool isAtOrBelow(const QString &path, const QString &place)
{
    return path == place || path.startsWith(place + '/');
}

QString tabsKey(const QString &owner, const char *name)
{
    return Settings::keyFor("edit", owner, name);
}

} // namespace

bool isSameFile(const QString &one, const QString &other)
{
    const QString canonical = QFileInfo(one).canonicalFilePath();
    return canonical.isEmpty() ? !one.isEmpty() && one == other
                               : canonical == QFileInfo(other).canonicalFilePath();
}

Documents::Documents(OpenTarget &openTarget)
    : m_openTarget(openTarget), m_drafts(openTarget.user().dataFolder + "/drafts")
{
    connect(&openTarget, &OpenTarget::opened, this, &Documents::followTarget);
}

void Documents::followTarget()
{
    const Target &target = *m_openTarget.target();
    const QString owner = target.isEditable() ? target.location : QString();
    if (owner == m_owner)
        return;
    // Without an owner, closing them is not remembered.
    const QString previous = std::exchange(m_owner, {});
    if (!previous.isEmpty())
        m_leftOwners.insert(previous);
    m_leftOwners.remove(owner);
    while (!m_documents.empty())
        close(*m_documents.back());

    const Settings &settings = m_openTarget.user().settings;
    const QStringList paths = settings.value(tabsKey(owner, "files")).toStringList()
                              << settings.value(tabsKey(owner, "current")).toString();
    m_owner = owner;
    emit ownerChanged(previous);
    if (owner.isEmpty())
        return;
    for (const QString &path : paths) {
        if (QFileInfo(path).isFile())
            open(path);
    }
    for (const Result<Drafts::Draft> &draft : m_drafts.of(owner)) {
        if (draft)
            open(draft->path).restore(*draft);
        else
            emit draftUnreadable(draft.error());
    }
}

Document &Documents::open(const QString &path)
{
    const auto index = static_cast<int>(
        std::ranges::find_if(m_documents, [&](const auto &each) { return isSameFile(each->path(), path); })
        - m_documents.begin());
    if (index == std::ssize(m_documents)) {
        Document &added = *m_documents.emplace_back(std::make_unique<Document>(path, m_owner, m_drafts));
        connect(&added, &Document::saved, this, [this] {
            if (!m_isSavingAll)
                m_openTarget.reload();
        });
        connect(&added, &Document::edited, this, [this, &added] { emit edited(added); });
        m_disk.follow(added);
        emit opened(added);
    }
    setCurrent(index);
    return *current();
}

QString Documents::ownPath(const QString &path) const
{
    const QString real = QFileInfo(m_owner).canonicalFilePath() + '/';
    return real.size() > 1 && path.startsWith(real) ? m_owner + '/' + path.mid(real.size()) : path;
}

void Documents::close(Document &document)
{
    const auto found = std::ranges::find(m_documents, &document, &std::unique_ptr<Document>::get);
    const auto index = static_cast<int>(found - m_documents.begin());
    const std::unique_ptr<Document> closing = std::move(*found);
    m_documents.erase(found);
    m_current = std::min(m_current - (index < m_current ? 1 : 0), static_cast<int>(m_documents.size()) - 1);
    emit closed(index);
    remember();
}

void Documents::setCurrent(int index)
{
    if (std::exchange(m_current, index) != index)
        emit currentChanged(index);
    remember();
}

void Documents::followRename(const QString &from, const QString &to)
{
    for (const std::unique_ptr<Document> &document : m_documents) {
        if (const QString path = document->path(); isAtOrBelow(path, from))
            document->setPath(to + path.mid(from.size()));
    }
    remember();
}

void Documents::followRemoval(const QString &path)
{
    for (std::size_t index = m_documents.size(); index-- > 0;) {
        if (Document &document = *m_documents[index];
            isAtOrBelow(document.path(), path) && !document.isDirty())
            close(document);
    }
}

QMap<QString, QString> Documents::unsavedTexts() const
{
    QMap<QString, QString> texts;
    for (const std::unique_ptr<Document> &document : m_documents) {
        if (document->isDirty())
            texts.insert(document->path(), document->text());
    }
    return texts;
}

QStringList Documents::draftedFiles(const QString &owner)
{
    QStringList paths;
    for (const Result<Drafts::Draft> &draft : m_drafts.of(owner)) {
        if (draft)
            paths.append(draft->path);
    }
    return paths;
}

QStringList Documents::ownersLeftUnsaved()
{
    QStringList owners = m_leftOwners.values();
    owners.removeIf([this](const QString &owner) { return draftedFiles(owner).isEmpty(); });
    owners.sort();
    return owners;
}

bool Documents::saveAll()
{
    bool allSaved = true;
    m_isSavingAll = true;
    for (int index = 0; index < std::ssize(m_documents); ++index) {
        if (Document &document = *m_documents[index];
            document.isDirty() && !document.save() && std::exchange(allSaved, false))
            setCurrent(index);
    }
    m_isSavingAll = false;
    m_openTarget.reload();
    return allSaved;
}

void Documents::discardAll()
{
    for (const std::unique_ptr<Document> &document : m_documents)
        document->discard();
}

void Documents::remember() const
{
    if (m_owner.isEmpty())
        return;
    const QStringList paths = mapped(m_documents, &Document::path);
    m_openTarget.user().settings.setValue(tabsKey(m_owner, "files"), paths);
    m_openTarget.user().settings.setValue(tabsKey(m_owner, "current"), paths.value(m_current));
}

} // namespace es
