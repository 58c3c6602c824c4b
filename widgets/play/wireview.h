#pragma once

#include "core/studio/play/playmodel.h"
#include "widgets/controls/rowtable.h"

namespace es {

/// The latest messages to and from the live environment, with their timing, and the text of the current one.
class WireView : public QWidget
{
    Q_OBJECT

public:
    enum ColumnIndex { Time, Message, Took, Size, Text };

    explicit WireView(PlayModel &play);

protected:
    void showEvent(QShowEvent *event) override;

private:
    struct Entry
    {
        WireMessage message;
        QTime time;
        /// For a reply, the time since its request.
        double milliseconds = 0.0;
    };

    void append(const WireMessage &message);
    QString text(int row, int column) const;
    void showDetail(int row);

    std::deque<Entry> m_entries;
    QElapsedTimer m_sinceSent;
    RowTable *m_table;
    QPlainTextEdit *m_detail;
};

} // namespace es
