#include "steptable.h"

#include "core/studio/captions.h"
#include "widgets/controls/controls.h"

#include <QHeaderView>

namespace es {
namespace {

QVariant columnAlignment(int column)
{
    const bool isText = column <= StepModel::Observation;
    return QVariant::fromValue((isText ? Qt::AlignLeft : Qt::AlignRight) | Qt::AlignVCenter);
}

} // namespace

StepModel::StepModel(const PlaySession &session, QObject *parent)
    : QAbstractTableModel(parent), m_session(session), m_rows(session.episode().turnCount())
{
    connect(&session, &PlaySession::episodeReplaced, this, [this] {
        beginResetModel();
        m_rows = 0;
        endResetModel();
    });
    connect(&session, &PlaySession::turnAppended, this, [this] {
        beginInsertRows({}, m_rows, m_rows);
        ++m_rows;
        endInsertRows();
    });
}

QVariant StepModel::data(const QModelIndex &index, int role) const
{
    if (!index.isValid() || index.row() >= m_session.episode().turnCount())
        return {};
    const int column = index.column();
    switch (role) {
    case Qt::DisplayRole:
        return text(index.row(), column);
    case Qt::ToolTipRole:
        return ui::plainToolTip(column == Time ? tr("From sending to the reply") : text(index.row(), column));
    case Qt::TextAlignmentRole:
        return columnAlignment(column);
    case Qt::FontRole:
        return theme::font(theme::Font::Code);
    case ui::ToneRole:
        return static_cast<int>(
            column == Number || column == Observation || column == Time ? ui::Tone::Quiet : ui::Tone::Normal);
    default:
        return {};
    }
}

QVariant StepModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal)
        return {};
    if (role == Qt::DisplayRole)
        return QStringList{"#", tr("Action"), tr("Observation"), tr("Reward"), tr("Return"), tr("Time")}
            .value(section);
    return role == Qt::TextAlignmentRole ? columnAlignment(section) : QVariant();
}

QString StepModel::text(int row, int column) const
{
    const Turn &turn = m_session.episode().turn(row);
    switch (column) {
    case Number:
        return QString::number(row);
    case Action:
        return row == 0 ? tr("reset, %1").arg(actionCaption(turn.input)) : actionCaption(turn.input);
    case Observation:
        return observationCaption(turn.observation());
    case Reward:
        return rewardCaption(turn.reward());
    case Return:
        return rewardCaption(m_session.episode().returnAt(row));
    default:
        return turn.milliseconds < 1000 ? tr("%1 ms").arg(turn.milliseconds, 0, 'f', 1)
                                        : tr("%1 s").arg(turn.milliseconds / 1000, 0, 'f', 1);
    }
}

StepTable::StepTable(PlaySession &session, QWidget *parent) : QTreeView(parent)
{
    ui::styleRows(this, tr("Steps"));
    setModel(new StepModel(session, this));
    setHeaderHidden(false);
    header()->setSectionsMovable(false);
    header()->setDefaultSectionSize(theme::numberColumnWidth);
    header()->resizeSection(StepModel::Number, theme::numberColumnWidth * 2 / 3);
    header()->resizeSection(StepModel::Action, theme::numberColumnWidth * 5 / 2);
    header()->setSectionResizeMode(StepModel::Observation, QHeaderView::Stretch);

    connect(selectionModel(), &QItemSelectionModel::currentRowChanged, &session,
            [&session](const QModelIndex &current) { session.setCursor(current.row()); });
    connect(&session, &PlaySession::cursorMoved, this, [this, &session] {
        setCurrentIndex(model()->index(session.cursor(), 0));
        scrollTo(currentIndex());
    });
}

} // namespace es
