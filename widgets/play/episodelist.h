#pragma once

#include "core/studio/play/savedepisodes.h"
#include "widgets/controls/commands.h"
#include "widgets/controls/rowtable.h"

namespace es {

/// The saved episodes, to search, open, compare, rename and delete.
class EpisodeList : public QWidget
{
    Q_OBJECT

public:
    enum ColumnIndex { Name, Environment, Steps, Return, Outcome };

    EpisodeList(SavedEpisodes &episodes, Commands &commands, QWidget *mode);

    /// The search field and buttons, for the owner to place.
    QWidget *tools() const { return m_tools; }
    void focusSearch();

signals:
    void comparisonWanted(const es::SharedEpisode &left, const es::SharedEpisode &right);
    void announced(const QString &message);
    /// One of the list's commands needs the list to be visible.
    void attentionNeeded();

protected:
    bool eventFilter(QObject *search, QEvent *event) override;
    void showEvent(QShowEvent *event) override;

private:
    void addCommands(Commands &commands, QWidget *mode);
    QString text(int row, int column) const;
    void list();
    void compare();
    Task<> readAndCompare(QStringList paths);
    void remove();
    void report(const Result<> &outcome, const QString &success);
    void refresh();

    Opener &m_opener;
    PlayModel &m_play = m_opener.openTarget().play();
    EpisodeLibrary &m_library;
    std::vector<EpisodeLibrary::Entry> m_listed;
    RowTable *m_table;
    QLineEdit *m_search;
    QWidget *m_tools;
    QAction *m_open = nullptr;
    QAction *m_compare = nullptr;
    QAction *m_rename = nullptr;
    QAction *m_delete = nullptr;
    QAction *m_undo = nullptr;
    TaskSlot m_reading{this};
};

} // namespace es
