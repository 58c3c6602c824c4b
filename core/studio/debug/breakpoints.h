#pragma once

#include "core/studio/edit/documents.h"

namespace es {

/// The open project's breakpoints. They are kept in the settings, outside the project.
class Breakpoints : public QObject
{
    Q_OBJECT

public:
    /// Each line that has a breakpoint, with its condition, which may be empty.
    using Lines = QMap<int, QString>;

    explicit Breakpoints(Documents &documents);

    QStringList files() const { return m_byFile.keys(); }
    Lines of(const QString &path) const { return m_byFile.value(path); }
    void set(const QString &path, const Lines &lines);
    void toggle(const QString &path, int line);
    /// Adds the breakpoint if the line has none.
    void setCondition(const QString &path, int line, const QString &condition);
    void clear();

signals:
    void changed(const QString &path);

private:
    QString settingsKey() const;
    void load();

    Documents &m_documents;
    Settings &m_settings = m_documents.openTarget().user().settings;
    QMap<QString, Lines> m_byFile;
};

} // namespace es
