#include "tilepanel.h"

#include "core/base/text.h"
#include "core/episode/recorder.h"
#include "widgets/views/gridpainter.h"

#include <QRegularExpressionValidator>

namespace es {
namespace {

constexpr double anyReward = 1e12;
constexpr std::u32string_view standardSymbols = U".#~oOGgKkDdBbTt*123456789";

QLineEdit *smallField(const QString &name, const QString &toolTip)
{
    QLineEdit *field = ui::lineEdit(name, {}, toolTip);
    field->setProperty("look", "compact");
    field->setFont(theme::font(theme::Font::Code));
    field->setAlignment(Qt::AlignRight);
    field->setFixedWidth(theme::numberColumnWidth - theme::gap);
    return field;
}

/// What is being typed stays as it is typed, and the value from before that is remembered.
void showNumber(QLineEdit *field, double value)
{
    if (field->isModified() && field->hasFocus())
        return;
    field->setText(toQString(value));
    field->setProperty("before", value);
    ui::setStyleProperty(field, "invalid", false);
}

QIcon swatchOf(char32_t symbol, grid::Kind kind)
{
    constexpr int side = 2 * theme::rowHeight;
    QPixmap picture(side, side);
    picture.fill(Qt::transparent);
    QPainter painter(&picture);
    const GridScene scene{1, 1, {kind}, {}};
    GridPainter cell(painter, picture.rect(), scene);
    cell.paintCells();
    if (symbol == startSymbol)
        cell.paintAgent();
    QFont font = theme::font(theme::Font::Strong);
    font.setPixelSize(side / 2 - 2);
    painter.setFont(font);
    painter.setPen(theme::colors().text);
    if (kind == grid::Kind::Portal
        || (symbol != startSymbol && standardSymbols.find(symbol) == std::u32string_view::npos))
        painter.drawText(picture.rect(), Qt::AlignCenter, QString::fromUcs4(&symbol, 1));
    painter.end();
    return picture;
}

} // namespace

TilePanel::TilePanel()
    : m_tiles(new QButtonGroup(this)),
      m_swatches(new QWidget),
      m_tileRows(new QGridLayout),
      m_slip(numberField(tr("Slip"), tr("The probability, from 0 to 1, that a move goes sideways"), {"slip"},
                         0, 1)),
      m_maxSteps(numberField(tr("Max steps"),
                             tr("The episode is cut off after this many steps; 0 for no limit"),
                             {"max_steps"}, 0, anyReward)),
      m_targetReward(numberField(tr("Box on target"),
                                 tr("What pushing a box onto a target gives. Pushing it off costs as much"),
                                 {"rewards", "target"}, -anyReward, anyReward)),
      m_sight(ui::comboBox(tr("Map as text"), tr("How much of the map the observation shows"))),
      m_rows(smallField(tr("Rows"), tr("From 1 to 512. Enter applies it."))),
      m_columns(smallField(tr("Columns"), tr("From 1 to 512. Enter applies it."))),
      m_seed(smallField(tr("Maze seed"),
                        tr("The same seed and size give the same maze. Left empty, each maze is new.")))
{
    QPushButton *maze = ui::button(tr("Make a maze"), tr("Replace the map with a maze of this size"), "chip");
    QPushButton *addTile =
        ui::menuButton(tr("Add a tile"), tr("A tile with a reward of its own"), [this](QMenu &menu) {
            using enum grid::Kind;
            for (const grid::Kind kind : {Floor, Wall, Hazard, Pickup, Goal, Key, Door, Portal})
                menu.addAction(choices(kind)[static_cast<std::size_t>(kind)], this,
                               [this, kind] { addOwnTile(kind); });
        });
    for (QLineEdit *field : {m_rows, m_columns, m_seed})
        field->setValidator(new QRegularExpressionValidator(QRegularExpression(R"(\d{0,15})"), field));
    m_tileRows->setSpacing(theme::unit);
    auto *rules = new QGridLayout;
    rules->setSpacing(theme::unit);
    for (QLineEdit *field : {m_targetReward, m_rows, m_columns, m_slip, m_maxSteps, m_seed}) {
        rules->addWidget(ui::label(field->accessibleName(), ui::Tone::Quiet), rules->rowCount(), 0);
        rules->addWidget(field, rules->rowCount() - 1, 1);
    }
    QVBoxLayout *column =
        ui::panel(this, "canvas", {theme::margin, theme::unit, theme::gap, theme::gap}, theme::unit);
    ui::add(column, {ui::heading(tr("Rewards")), m_tileRows, ui::aligned(addTile, Qt::AlignLeft),
                     ui::heading(tr("Level")), rules, maze, m_sight, ui::stretch()});
    m_swatches->setLayout(ui::row({}));
    m_swatches->layout()->setSpacing(0);
    m_sight->addItem(tr("No map as text"), 0);
    m_sight->addItem(tr("The whole map as text"), grid::Level::wholeMap);
    for (const int sight : {1, 2, 3, 5})
        m_sight->addItem(tr("%1 × %1 cells as text").arg(2 * sight + 1), sight);
    connect(m_sight, &QComboBox::activated, this, [this] {
        const int sight = m_sight->currentData().toInt();
        emit valueEdited({"show_map"}, sight == 0                       ? Json()
                                       : sight == grid::Level::wholeMap ? Json("whole")
                                                                        : Json(sight));
    });

    for (const QLineEdit *field : {m_rows, m_columns}) {
        connect(field, &QLineEdit::returnPressed, this, &TilePanel::finished);
        connect(field, &QLineEdit::editingFinished, this, [this] {
            const auto side = [](const QLineEdit *typed) {
                return static_cast<int>(std::min<qint64>(typed->text().toLongLong(), grid::Level::maxSide));
            };
            emit resized(side(m_rows), side(m_columns));
        });
    }
    connect(maze, &QPushButton::clicked, this, &TilePanel::generateMaze);
    connect(m_seed, &QLineEdit::returnPressed, this, &TilePanel::generateMaze);
    connect(m_tiles, &QButtonGroup::idClicked, this, &TilePanel::tileChosen);
}

void TilePanel::setLevel(const WrittenLevel &written)
{
    const auto kindOf = [](const auto &entry) { return std::pair(entry.first, entry.second.kind); };
    if (!std::ranges::equal(m_legend, written.legend, {}, kindOf, kindOf))
        listTiles(written.legend);
    m_legend = written.legend;
    for (const auto &[symbol, field] : m_rewards)
        showNumber(field, m_legend.at(symbol).reward);
    showNumber(m_targetReward, written.level.targetReward);
    m_sight->setCurrentIndex(m_sight->findData(written.level.sight));
    showNumber(m_slip, written.level.slip);
    showNumber(m_maxSteps, static_cast<double>(written.level.maxSteps));
    m_rows->setText(toQString(written.level.rows));
    m_columns->setText(toQString(written.level.columns));
}

void TilePanel::chooseTile(int index)
{
    if (QAbstractButton *button = m_tiles->buttons().value(index))
        button->click();
}

QLineEdit *TilePanel::numberField(const QString &name, const QString &toolTip, const QStringList &path,
                                  double lowest, double highest)
{
    QLineEdit *field = smallField(name, toolTip);
    connect(field, &QLineEdit::textEdited, this, [=, this](const QString &text) {
        bool isNumber = false;
        const bool isWhole = path.first() == "max_steps";
        const double value =
            isWhole ? static_cast<double>(text.toLongLong(&isNumber)) : text.toDouble(&isNumber);
        const bool fits = isNumber && value >= lowest && value <= highest;
        ui::setStyleProperty(field, "invalid", !fits);
        // "0,5" passes through "0", which must not stay.
        const double taken = fits ? value : field->property("before").toDouble();
        field->setProperty("taken", taken);
        emit valueEdited(path, isWhole ? Json(static_cast<qint64>(taken)) : Json(taken));
    });
    connect(field, &QLineEdit::editingFinished, this, [field] {
        if (field->isModified()) {
            field->setModified(false);
            showNumber(field, field->property("taken").toDouble());
        }
    });
    connect(field, &QLineEdit::returnPressed, this, &TilePanel::finished);
    return field;
}

void TilePanel::addTile(char32_t symbol, grid::Kind kind, const QString &name, const QStringList &rewardPath)
{
    const qsizetype count = m_tiles->buttons().size();
    QPushButton *button = ui::button(name, count < 9 ? compose("%1 (%2)", name, count + 1) : name, "swatch");
    button->setText({});
    button->setIcon(swatchOf(symbol, kind));
    button->setIconSize({theme::rowHeight, theme::rowHeight});
    button->setCheckable(true);
    m_tiles->addButton(button, static_cast<int>(symbol));
    m_swatches->layout()->addWidget(button);
    if (rewardPath.isEmpty())
        return;
    const int row = static_cast<int>(m_rewards.size());
    m_tileRows->addWidget(ui::label(compose("%1  %2", QString::fromUcs4(&symbol, 1), name.section(' ', 0, 0)),
                                    ui::Tone::Normal, theme::Font::Code),
                          row, 0);
    m_rewards[symbol] =
        numberField(tr("Reward of %1").arg(name), tr("What a move onto this tile, or against it, gives"),
                    rewardPath, -anyReward, anyReward);
    m_tileRows->addWidget(m_rewards[symbol], row, 1);
}

void TilePanel::listTiles(const std::map<char32_t, grid::Tile> &legend)
{
    const int chosen = m_tiles->checkedId();
    ui::clearLayout(m_tileRows);
    ui::clearLayout(m_swatches->layout());
    m_rewards.clear();
    using enum grid::Kind;
    const auto addStandard = [&](char32_t symbol, grid::Kind kind, const QString &name,
                                 const char *reward = nullptr) {
        // A level may have given the symbol a meaning of its own.
        if (symbol == startSymbol || legend.at(symbol).kind == kind)
            addTile(symbol, kind, name, reward ? QStringList{"rewards", reward} : QStringList());
    };
    addStandard(U'#', Wall, tr("Wall"), "bump");
    addStandard(U'.', Floor, tr("Floor"), "step");
    addStandard(U'~', Hazard, tr("Hazard"), "hazard");
    addStandard(U'o', Pickup, tr("Pick-up"), "pickup");
    addStandard(U'G', Goal, tr("Goal"), "goal");
    addStandard(startSymbol, Floor, tr("Start"));
    addStandard(U'K', Key, tr("Key"), "key");
    addStandard(U'D', Door, tr("Door"), "door");
    addStandard(U'B', Box, tr("Box"));
    addStandard(U'T', Target, tr("Target"));
    addStandard(U'1', Portal, tr("Portal 1"));
    addStandard(U'2', Portal, tr("Portal 2"));
    for (const auto &[symbol, tile] : legend) {
        const QString sign = QString::fromUcs4(&symbol, 1);
        const bool isOwn = tile.sign == symbol && !(tile.kind == Portal && symbol >= U'1' && symbol <= U'9');
        if (isOwn && !m_tiles->button(static_cast<int>(symbol)))
            addTile(symbol, tile.kind,
                    compose("%1 %2", choices(grid::Kind())[static_cast<std::size_t>(tile.kind)], sign),
                    {"tiles", sign, "reward"});
    }
    (m_tiles->button(chosen) ? m_tiles->button(chosen) : m_tiles->buttons().first())->setChecked(true);
    ui::orderTabs(window());
}

void TilePanel::addOwnTile(grid::Kind kind)
{
    constexpr std::u32string_view spare = U"acefhijmnpqruvwxz";
    const auto *unused =
        std::ranges::find_if(spare, [this](char32_t symbol) { return !m_legend.contains(symbol); });
    if (unused == spare.end())
        return;
    emit valueEdited({"tiles", QString::fromUcs4(unused, 1)},
                     {{"kind", choices(kind)[static_cast<std::size_t>(kind)]}, {"reward", 0.0}});
    if (QAbstractButton *added = m_tiles->button(static_cast<int>(*unused)))
        added->click();
}

void TilePanel::generateMaze()
{
    const std::uint64_t seed = m_seed->text().isEmpty() ? newSeed() : m_seed->text().toULongLong();
    m_seed->setPlaceholderText(toQString(seed));
    emit mazeWanted(seed);
    emit finished();
}

} // namespace es
