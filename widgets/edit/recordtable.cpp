#include "recordtable.h"

#include "core/base/text.h"

#include <QHeaderView>

namespace es {
namespace {

/// 0 for an item of a JSON list.
int lineOfRecord(const FileRecord &record)
{
    return record.place.section(':', -1).toInt();
}

} // namespace

RecordTable::RecordTable(CodeEditor &editor, QString path)
    : m_editor(editor),
      m_path(std::move(path)),
      m_search(ui::lineEdit(tr("Search the rows"), tr("Search"),
                            tr("List the rows that have all of these words"))),
      m_count(ui::label({}, ui::Tone::Quiet)),
      m_notice(new Notice(tr("Table problem"))),
      m_table(new RowTable(tr("Rows"), std::bind_front(&RecordTable::cell, this), tr("No row matches.")))
{
    setAccessibleName(tr("Table"));
    m_count->setAccessibleName(tr("Row count"));
    m_table->setHorizontalScrollBarPolicy(Qt::ScrollBarAsNeeded);
    m_table->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    m_table->horizontalHeader()->setStretchLastSection(true);
    ui::add(ui::panel(this, "canvas", ui::shallowMargins),
            {ui::row({m_search, m_count}), m_notice, ui::growing(m_table), ui::stretch()});

    connect(&editor, &CodeEditor::textChanged, this, [this] {
        if (isVisible())
            m_pause.start();
    });
    connect(m_search, &QLineEdit::textChanged, this, &RecordTable::search);
    connect(m_table, &RowTable::activated, this,
            [this](const QModelIndex &index) { emit lineChosen(lineOfRecord(*m_matches.at(index.row()))); });
}

void RecordTable::read()
{
    m_reading.run(
        m_editor.length() > heavyBytes,
        [text = m_editor.text(), path = m_path] { return parseRecords(withPlainLineEnds(text), path); },
        std::bind_front(&RecordTable::showRecords, this));
}

void RecordTable::showRecords(Result<std::vector<FileRecord>> records)
{
    constexpr std::size_t sampled = 200;
    constexpr std::size_t mostColumns = 100;
    if (!records)
        records.error().place = records.error().place.section('/', -1);
    m_notice->display(records ? std::nullopt : std::optional(records.error()));
    m_table->setVisible(records.has_value());
    m_table->setRowCount(0);
    m_matches.clear();
    m_records =
        std::make_shared<std::vector<FileRecord>>(std::move(records).value_or(std::vector<FileRecord>()));
    m_keys.clear();
    std::vector<RowTable::Column> columns{
        {tr("Line"), theme::numberColumnWidth * 3 / 4, true, ui::Tone::Quiet}};
    const QFontMetrics metrics = m_table->fontMetrics();
    for (std::size_t index = 0; index < m_records->size(); ++index) {
        for (const auto &[key, value] : membersOf((*m_records)[index].fields)) {
            const auto column = static_cast<std::size_t>(std::ranges::find(m_keys, key) - m_keys.begin());
            if (column == m_keys.size() && column < mostColumns) {
                m_keys.push_back(key);
                columns.push_back(
                    {toQString(key), metrics.horizontalAdvance(toQString(key)) + theme::sectionGap});
            }
            if (index < sampled && column < mostColumns) {
                int &width = columns[column + 1].width;
                width = std::min(std::max(width, metrics.horizontalAdvance(plainText(value).left(100))
                                                     + theme::sectionGap),
                                 theme::planPanelWidth);
            }
        }
    }
    m_table->setColumns(columns);
    search();
}

void RecordTable::search()
{
    constexpr std::size_t manyRows = 2000;
    const auto find = [records = m_records, words = m_search->text().split(' ', Qt::SkipEmptyParts)] {
        std::vector<const FileRecord *> matches;
        for (const FileRecord &record : *records) {
            const QString row = words.isEmpty() ? QString() : mapped(record.fields, plainText).join('\n');
            if (std::ranges::all_of(
                    words, [&](const QString &word) { return row.contains(word, Qt::CaseInsensitive); }))
                matches.push_back(&record);
        }
        return matches;
    };
    m_searching.run(m_records->size() > manyRows, find, [this](std::vector<const FileRecord *> matches) {
        m_table->setRowCount(0);
        m_matches = std::move(matches);
        m_table->setRowCount(static_cast<int>(m_matches.size()));
        const QString all = counted(std::ssize(*m_records), "row");
        m_count->setText(
            m_matches.size() == m_records->size() ? all : tr("%1 of %2").arg(m_matches.size()).arg(all));
    });
}

QString RecordTable::cell(int row, int column) const
{
    const FileRecord &record = *m_matches.at(row);
    if (column == 0)
        return lineOfRecord(record) > 0 ? toQString(lineOfRecord(record)) : QString();
    const std::string &key = m_keys.at(column - 1);
    return hasMember(record.fields, key) ? plainText(record.fields[key]) : QString();
}

} // namespace es
