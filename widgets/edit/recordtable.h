#pragma once

#include "core/base/background.h"
#include "core/base/delay.h"
#include "core/scaffold/recordfile.h"
#include "widgets/controls/notice.h"
#include "widgets/controls/rowtable.h"
#include "widgets/editor/codeeditor.h"

namespace es {

/// The text of a JSONL or CSV file as a table that can be searched.
class RecordTable : public QWidget
{
    Q_OBJECT

public:
    RecordTable(CodeEditor &editor, QString path);

signals:
    void lineChosen(int line);

protected:
    void showEvent(QShowEvent * /*event*/) override { read(); }

private:
    using Records = std::shared_ptr<const std::vector<FileRecord>>;

    void read();
    void showRecords(Result<std::vector<FileRecord>> records);
    void search();
    QString cell(int row, int column) const;

    CodeEditor &m_editor;
    const QString m_path;
    Records m_records = std::make_shared<std::vector<FileRecord>>();
    std::vector<std::string> m_keys;
    /// The records that match the search. The pointers are into m_records.
    std::vector<const FileRecord *> m_matches;
    QLineEdit *m_search;
    QLabel *m_count;
    Notice *m_notice;
    RowTable *m_table;
    Delay m_pause{this, &RecordTable::read, std::chrono::milliseconds(200)};
    LatestOnly m_reading{this};
    LatestOnly m_searching{this};
};

} // namespace es
