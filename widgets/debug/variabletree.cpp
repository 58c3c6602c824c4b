#include "variabletree.h"

#include "widgets/controls/controls.h"

#include <QHeaderView>

namespace es {
namespace {

enum VariableRole { VariableReference = Qt::UserRole, VariablePath };

} // namespace

VariableTree::VariableTree(DebugModel &debug) : m_debug(debug)
{
    ui::styleRows(this, tr("Variables"));
    setFont(theme::font(theme::Font::Code));
    setRootIsDecorated(true);
    setIndentation(3 * theme::unit);
    setColumnCount(2);
    header()->setStretchLastSection(true);
    header()->resizeSection(0, 2 * theme::numberColumnWidth);
    connect(this, &QTreeWidget::itemExpanded, this, &VariableTree::unfold);
    connect(this, &QTreeWidget::itemCollapsed, this, [this](const QTreeWidgetItem *item) {
        m_unfolded.remove(item->data(0, VariablePath).toString());
    });
    connect(&debug, &DebugModel::frameChanged, this, &VariableTree::reload);
    connect(&debug, &DebugModel::changed, this, [this] {
        // Between two lines the rows stay, so that nothing flickers.
        if (m_debug.state() != DebugModel::State::Paused && m_debug.state() != DebugModel::State::Running) {
            m_lastValues.clear();
            clear();
        }
    });
}

void VariableTree::reload()
{
    std::exchange(m_rows, {}).request_stop();
    m_debug.fetchFrameVariables([this, rows = m_rows.get_token()](const DebugModel::Variables &variables) {
        if (rows.stop_requested())
            return;
        std::exchange(m_rows, {}).request_stop();
        clear();
        invisibleRootItem()->setData(0, VariablePath,
                                     m_debug.frame() ? m_debug.frame()->function : QString());
        fill(invisibleRootItem(), variables);
    });
}

void VariableTree::fill(QTreeWidgetItem *parent, const DebugModel::Variables &variables)
{
    constexpr qsizetype longestValue = 1500;
    for (const DebugModel::Variable &variable : variables) {
        const QString path = parent->data(0, VariablePath).toString() + '\n' + variable.name;
        const QString value = shortened(variable.value, longestValue);
        const QString before = std::exchange(m_lastValues[path], value);
        // A new address in an object's repr does not count as a change.
        const bool hasChanged = !before.isNull() && before != value && !value.contains(" at 0x");
        auto *item =
            new QTreeWidgetItem(parent, {variable.name, (hasChanged ? "• " : "") + value.simplified()});
        item->setData(0, VariableReference, variable.reference);
        item->setData(0, VariablePath, path);
        item->setData(0, ui::ToneRole, static_cast<int>(ui::Tone::Quiet));
        item->setData(1, ui::ToneRole, static_cast<int>(hasChanged ? ui::Tone::Warning : ui::Tone::Normal));
        item->setToolTip(0, ui::plainToolTip(compose("%1: %2", variable.name, variable.type)));
        item->setToolTip(1, ui::plainToolTip(hasChanged ? tr("%1\nwas %2").arg(value, before) : value));
        if (variable.reference > 0)
            item->setChildIndicatorPolicy(QTreeWidgetItem::ShowIndicator);
        item->setExpanded(variable.reference > 0 && m_unfolded.contains(path));
    }
}

void VariableTree::unfold(QTreeWidgetItem *item)
{
    m_unfolded.insert(item->data(0, VariablePath).toString());
    m_debug.fetchVariables(item->data(0, VariableReference).toInt(),
                           [this, item, rows = m_rows.get_token()](const DebugModel::Variables &variables) {
                               if (!rows.stop_requested() && item->childCount() == 0)
                                   fill(item, variables);
                           });
}

} // namespace es
