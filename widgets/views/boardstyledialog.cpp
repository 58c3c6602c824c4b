#include "boardstyledialog.h"

#include "cellcolors.h"

#include "widgets/controls/controls.h"

#include <QColorDialog>
#include <QGridLayout>
#include <QIntValidator>

namespace es {

BoardStyleDialog::BoardStyleDialog(Preferences &preferences, const View &view, QMap<QString, QColor> colors,
                                   QWidget *parent)
    : QDialog(parent),
      m_preferences(preferences),
      m_path(view.path),
      m_style(preferences.boardStyle(view.path))
{
    constexpr qsizetype mostValues = 12;
    setWindowTitle(tr("Style of %1").arg(viewCatalogue().titleOf(view)));
    setAttribute(Qt::WA_DeleteOnClose);
    auto *grid = new QGridLayout;
    grid->setSpacing(theme::gap);
    if (view.kind == viewkind::chess) {
        addAxis(grid, tr("At the bottom"), tr("Black"), tr("White"), &BoardStyle::countsUpward);
    } else {
        addSize(grid, tr("Rows"), &BoardStyle::rows);
        addSize(grid, tr("Columns"), &BoardStyle::columns);
        if (view.kind != viewkind::map)
            grid->addWidget(ui::paragraph(tr("For a flat list. Nested rows keep their own size.")),
                            grid->rowCount(), 1, 1, 2);
    }
    if (view.kind == viewkind::board || view.kind == viewkind::map) {
        addAxis(grid, view.kind == viewkind::board ? tr("The first index is") : tr("The first number is"),
                tr("the row"), tr("the column"), &BoardStyle::firstIsRow);
        addAxis(grid, tr("Row 0 is"), tr("at the bottom"), tr("at the top"), &BoardStyle::countsUpward);
    }
    for (const auto &[value, look] : m_style.looks)
        colors.insert(value, colors.value(value, usualCellColor(value)));
    for (const QString &value : colors.keys().mid(0, mostValues))
        addLook(grid, value, colors[value]);

    QPushButton *forget = ui::button(tr("Back to automatic"), tr("Forget everything that was set here"));
    QPushButton *done = ui::button(tr("Done"), tr("Keep these choices for this environment"), "primary");
    done->setDefault(true);
    QHBoxLayout *buttons = ui::row({forget, done});
    buttons->insertStretch(1);
    QVBoxLayout *layout = ui::panel(this, "panel");
    layout->setSizeConstraint(QLayout::SetFixedSize);
    layout->addStrut(theme::widePanelWidth);
    ui::add(layout,
            {ui::label(shortened(windowTitle(), 48), ui::Tone::Normal, theme::Font::Title), grid, buttons});
    ui::orderTabs(this);
    connect(done, &QPushButton::clicked, this, &QDialog::accept);
    connect(forget, &QPushButton::clicked, this, [this] {
        m_style = {};
        apply();
        accept();
    });
}

void BoardStyleDialog::addSize(QGridLayout *grid, const QString &name, int BoardStyle::*side)
{
    QLineEdit *line = ui::lineEdit(name, tr("automatic"),
                                   tr("For a map, or a board or image that is sent as one flat list"));
    line->setValidator(new QIntValidator(0, BoardStyle::largestSide, line));
    line->setText(m_style.*side > 0 ? QString::number(m_style.*side) : QString());
    const int row = grid->rowCount();
    grid->addWidget(ui::label(name), row, 0);
    grid->addWidget(line, row, 1, 1, 2);
    connect(line, &QLineEdit::textChanged, this, [this, side](const QString &text) {
        m_style.*side = std::min(text.toInt(), BoardStyle::largestSide);
        apply();
    });
}

void BoardStyleDialog::addAxis(QGridLayout *grid, const QString &name, const QString &yes, const QString &no,
                               std::optional<bool> BoardStyle::*flag)
{
    QComboBox *list = ui::comboBox(name, compose("%1 %2, or %3", name, yes, no));
    list->addItems({tr("automatic"), yes, no});
    list->setCurrentIndex(!(m_style.*flag) ? 0 : *(m_style.*flag) ? 1 : 2);
    const int row = grid->rowCount();
    grid->addWidget(ui::label(name), row, 0);
    grid->addWidget(list, row, 1, 1, 2);
    connect(list, &QComboBox::currentIndexChanged, this, [this, flag](int index) {
        m_style.*flag = index == 0 ? std::nullopt : std::optional(index == 1);
        apply();
    });
}

void BoardStyleDialog::addLook(QGridLayout *grid, const QString &value, const QColor &usual)
{
    const BoardStyle::Look look =
        m_style.looks.contains(value) ? m_style.looks.at(value) : BoardStyle::Look();
    QLineEdit *color =
        ui::lineEdit(tr("Colour of %1").arg(value), usual.name(), tr("A name such as orange, or #rrggbb"));
    QLineEdit *symbol = ui::lineEdit(tr("Symbol of %1").arg(value), tr("symbol"),
                                     tr("What is shown instead of the value or the id"));
    QAction *swatch = color->addAction(QIcon(), QLineEdit::LeadingPosition);
    swatch->setToolTip(tr("Pick a colour"));
    const auto shownColor = [color] {
        return QColor(color->text().trimmed().isEmpty() ? color->placeholderText() : color->text().trimmed());
    };
    const auto update = [=, this] {
        QPixmap sample(theme::iconSize, theme::iconSize);
        sample.fill(shownColor().isValid() ? shownColor() : Qt::transparent);
        swatch->setIcon(sample);
        ui::setStyleProperty(color, "invalid", !shownColor().isValid());
        const BoardStyle::Look set{color->text().trimmed(), symbol->text()};
        if (set == BoardStyle::Look())
            m_style.looks.erase(value);
        else
            m_style.looks[value] = set;
        apply();
    };
    color->setText(look.color);
    symbol->setText(look.symbol);
    symbol->setMaxLength(8);
    update();
    const int row = grid->rowCount();
    grid->addWidget(ui::label(value.isEmpty() ? tr("(empty)") : value, ui::Tone::Normal, theme::Font::Code),
                    row, 0);
    grid->addWidget(color, row, 1);
    grid->addWidget(symbol, row, 2);
    connect(color, &QLineEdit::textChanged, this, update);
    connect(symbol, &QLineEdit::textChanged, this, update);
    connect(swatch, &QAction::triggered, this, [this, color, shownColor] {
        auto *picker = new QColorDialog(shownColor(), this);
        picker->setAttribute(Qt::WA_DeleteOnClose);
        connect(picker, &QColorDialog::colorSelected, color,
                [color](const QColor &picked) { color->setText(picked.name()); });
        picker->open();
    });
}

void BoardStyleDialog::apply()
{
    if (m_style != m_preferences.boardStyle(m_path))
        m_preferences.setBoardStyle(m_path, m_style);
}

} // namespace es
