#include "wireview.h"

#include "core/base/text.h"
#include "core/shapes/captions.h"

#include <QScrollBar>

namespace es {

WireView::WireView(PlayModel &play)
    : m_table(new RowTable(tr("Wire"), std::bind_front(&WireView::text, this),
                           tr("Messages to and from the environment that you play appear here."))),
      m_detail(ui::textView(tr("Message text")))
{
    constexpr int width = theme::numberColumnWidth;
    m_table->setColumns({{tr("Time"), width * 3 / 2, false, ui::Tone::Quiet},
                         {tr("Message"), 2 * width},
                         {tr("Took"), width + theme::gap, true},
                         {tr("Size"), width + theme::gap, true, ui::Tone::Quiet},
                         {tr("Text"), 0, false, ui::Tone::Quiet}});
    QHBoxLayout *layout = ui::row({});
    ui::add(layout, {ui::growing(m_table, 3), ui::growing(m_detail, 2)});
    setLayout(layout);
    m_detail->hide();
    m_sinceSent.start();

    connect(&play, &PlayModel::wired, this, &WireView::append);
    connect(m_table, &RowTable::currentRowChanged, this, &WireView::showDetail);
    connect(&play, &PlayModel::described, this, [this, &play] {
        if (play.status() != PlayModel::Status::Detached)
            return;
        m_table->setRowCount(0);
        m_entries.clear();
    });
}

void WireView::showEvent(QShowEvent * /*event*/)
{
    m_table->scrollToBottom();
}

void WireView::append(const WireMessage &message)
{
    constexpr int mostEntries = 1000;
    constexpr int trimmedAtOnce = 100;
    const bool follows =
        isVisible() && m_table->verticalScrollBar()->value() == m_table->verticalScrollBar()->maximum();
    if (m_entries.size() == mostEntries) {
        m_entries.erase(m_entries.begin(), m_entries.begin() + trimmedAtOnce);
        m_table->removeFirstRows(trimmedAtOnce);
    }
    if (message.isSent)
        m_sinceSent.start();
    m_entries.push_back(
        {message, QTime::currentTime(), static_cast<double>(m_sinceSent.nsecsElapsed()) / 1e6});
    m_table->setRowCount(static_cast<int>(m_entries.size()));
    if (follows)
        m_table->scrollToBottom();
}

QString WireView::text(int row, int column) const
{
    if (row >= std::ssize(m_entries))
        return {};
    const auto &[message, time, milliseconds] = m_entries[row];
    switch (column) {
    case Time:
        return time.toString("HH:mm:ss.zzz");
    case Message:
        return (message.isSent ? "→ " : "← ") + message.label;
    case Took:
        return message.isSent ? QString() : durationCaption(milliseconds);
    case Size:
        return byteSize(message.size);
    default:
        return message.text;
    }
}

void WireView::showDetail(int row)
{
    const bool exists = row >= 0 && row < std::ssize(m_entries);
    m_detail->setVisible(exists);
    m_table->setColumnHidden(Text, exists);
    if (exists) {
        const WireMessage &message = m_entries[row].message;
        m_detail->setPlainText(message.text + (message.size > WireMessage::longestText ? "…" : ""));
    }
}

} // namespace es
