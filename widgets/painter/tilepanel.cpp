#include "tilepanel.h"

#include "core/base/text.h"
#include "core/episode/recorder.h"

#include <QRegularExpressionValidator>

namespace es {
namespace {

constexpr double anyReward = 1e12;
constexpr std::u32string_view standardSymbols = U".#~oOGg";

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

} // namespace

TilePanel::TilePanel()
    : m_tiles(new QButtonGroup(this)),
      m_tileRows(new QGridLayout),
      m_slip(numberField(tr("Slip"), tr("The probability, from 0 to 1, that a move goes sideways"), {"slip"},
                         0, 1)),
      m_maxSteps(numberField(tr("Max steps"),
                             tr("The episode is cut off after this many steps; 0 for no limit"),
                             {"max_steps"}, 0, anyReward)),
      m_rows(smallField(tr("Rows"), tr("From 1 to 512. Enter applies it."))),
      m_columns(smallField(tr("Columns"), tr("From 1 to 512. Enter applies it."))),
      m_seed(smallField(tr("Maze seed"),
                        tr("The same seed and size give the same maze. Left empty, each maze is new.")))
{
    QPushButton *maze = ui::button(tr("Make a maze"), tr("Replace the map with a maze of this size"), "chip");
    QPushButton *addTile =
        ui::menuButton(tr("Add a tile"), tr("A tile with a reward of its own"), [this](QMenu &menu) {
            for (std::size_t kind = 0; kind < choices(grid::Kind()).size(); ++kind)
                menu.addAction(choices(grid::Kind())[kind], this,
                               [this, kind] { addOwnTile(static_cast<grid::Kind>(kind)); });
        });
    for (QLineEdit *field : {m_rows, m_columns, m_seed})
        field->setValidator(new QRegularExpressionValidator(QRegularExpression(R"(\d{0,15})"), field));
    m_tileRows->setSpacing(theme::unit);
    auto *rules = new QGridLayout;
    rules->setSpacing(theme::unit);
    for (QLineEdit *field : {m_rows, m_columns, m_slip, m_maxSteps, m_seed}) {
        rules->addWidget(ui::label(field->accessibleName(), ui::Tone::Quiet), rules->rowCount(), 0);
        rules->addWidget(field, rules->rowCount() - 1, 1);
    }
    QVBoxLayout *column =
        ui::panel(this, "canvas", {theme::margin, theme::unit, theme::gap, theme::gap}, theme::unit);
    ui::add(column, {ui::heading(tr("Tile and reward")), m_tileRows, ui::aligned(addTile, Qt::AlignLeft),
                     ui::heading(tr("Level")), rules, maze, ui::stretch()});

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

void TilePanel::addTileRow(char32_t symbol, const QString &name, const QStringList &rewardPath)
{
    const int row = static_cast<int>(m_tiles->buttons().size());
    QPushButton *button = ui::button(
        name, row < 9 ? tr("Paint with this tile (%1)").arg(row + 1) : tr("Paint with this tile"), "tile");
    button->setText(ui::withoutMnemonic(QString::fromUcs4(&symbol, 1) + "  " + name.section(' ', 0, 0)));
    button->setFont(theme::font(theme::Font::Code));
    button->setCheckable(true);
    m_tiles->addButton(button, static_cast<int>(symbol));
    m_tileRows->addWidget(button, row, 0);
    if (rewardPath.isEmpty())
        return;
    m_rewards[symbol] =
        numberField(tr("Reward of %1").arg(name), tr("What a move onto this tile, or against it, gives"),
                    rewardPath, -anyReward, anyReward);
    m_tileRows->addWidget(m_rewards[symbol], row, 1);
}

void TilePanel::listTiles(const std::map<char32_t, grid::Tile> &legend)
{
    const int chosen = m_tiles->checkedId();
    ui::clearLayout(m_tileRows);
    m_rewards.clear();
    addTileRow(U'#', tr("Wall"), {"rewards", "bump"});
    addTileRow(U'.', tr("Floor"), {"rewards", "step"});
    addTileRow(U'~', tr("Hazard"), {"rewards", "hazard"});
    addTileRow(U'o', tr("Pick-up"), {"rewards", "pickup"});
    addTileRow(U'G', tr("Goal"), {"rewards", "goal"});
    addTileRow(startSymbol, tr("Start"), {});
    for (const auto &[symbol, tile] : legend) {
        const QString sign = QString::fromUcs4(&symbol, 1);
        if (standardSymbols.find(symbol) == std::u32string_view::npos)
            addTileRow(symbol,
                       compose("%1 %2", choices(grid::Kind())[static_cast<std::size_t>(tile.kind)], sign),
                       {"tiles", sign, "reward"});
    }
    (m_tiles->button(chosen) ? m_tiles->button(chosen) : m_tiles->buttons().first())->setChecked(true);
    ui::orderTabs(window());
}

void TilePanel::addOwnTile(grid::Kind kind)
{
    constexpr std::u32string_view spare = U"abcdefhijkmnpqrtuvwxz";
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
