#include "webpageview.h"

#include "imageview.h"
#include "pagefield.h"
#include "pagepicture.h"
#include "pagetree.h"

#include "core/base/text.h"
#include "core/shapes/field.h"
#include "widgets/controls/controls.h"
#include "widgets/controls/notice.h"

#include <QMenu>
#include <QPushButton>
#include <QSplitter>

namespace es {

WebPageView::WebPageView(Timeline &timeline)
    : TurnView(timeline, tr("Page")),
      m_page(std::make_shared<const WebPage>()),
      m_status(ui::label({}, ui::Tone::Quiet, theme::Font::Heading)),
      m_goal(ui::paragraph({}, ui::Tone::Normal, theme::Font::Strong)),
      m_address(ui::lineEdit(tr("Address of the page"), {}, tr("Enter goes to this address (Alt+D)"))),
      m_tabs(ui::menuButton(tr("Open tabs"), tr("The browser's tabs. Choosing one goes to its address."),
                            std::bind_front(&WebPageView::listTabs, this))),
      m_outlines(
          ui::button(tr("Outlines"), tr("Outline what takes an action, with its bid (Alt+O)"), "flat")),
      m_toolbar(ui::row({m_address, m_tabs, m_outlines})),
      m_picture(new PagePicture),
      m_tree(new PageTree),
      m_noPicture(new Notice(tr("No picture"))),
      m_problem(new Notice(tr("Page problem")))
{
    m_address->setProperty("look", "compact");
    m_address->setReadOnly(true);
    m_outlines->setCheckable(true);
    m_outlines->setChecked(true);
    m_toolbar->setSpacing(theme::unit);
    QVBoxLayout *column = ui::column(this);
    ui::add(column, {createGoalRow(), m_toolbar, m_noPicture, ui::growing(createBody())});
    connectParts();
}

QLayout *WebPageView::createGoalRow()
{
    m_status->setAccessibleName(tr("Status of the goal"));
    m_status->setProperty("pill", true);
    m_goal->setAccessibleName(tr("Goal"));
    m_goal->setTextInteractionFlags(Qt::TextSelectableByMouse);
    QHBoxLayout *row = ui::row({});
    ui::add(row, {ui::growing(m_goal), ui::aligned(m_status, Qt::AlignTop)});
    return row;
}

QWidget *WebPageView::createBody()
{
    // A problem takes its room from the tree, so that the picture stays where it is being clicked.
    auto *side = new QWidget;
    auto *column = new QVBoxLayout(side);
    column->setContentsMargins(theme::gap, 0, 0, 0);
    ui::add(column, {m_problem, ui::growing(m_tree)});
    auto *framed = new QWidget;
    framed->setLayout(ui::row({m_picture}));
    framed->layout()->setContentsMargins(0, 0, theme::gap, 0);
    QSplitter *body = ui::splitter({}, Qt::Horizontal, {framed, side});
    body->setSizes({theme::windowWidth * 7 / 10, theme::windowWidth * 3 / 10});
    return body;
}

void WebPageView::connectParts()
{
    connect(m_outlines, &QPushButton::toggled, m_picture, &PagePicture::setOutlined);
    connect(m_picture, &PagePicture::hoveredOver, this, [this](int index) {
        m_picture->setHovered(index);
        // The pointer crosses the page's large boxes all the time, and the tree would never be still.
        m_tree->setHovered(index, index >= 0 && m_page->elements[index].takes != PageElement::Takes::Nothing);
    });
    connect(m_tree, &PageTree::hoveredOver, this, [this](int index) {
        m_picture->setHovered(index);
        m_tree->setHovered(index, false);
    });
    connect(m_tree, &PageTree::selectedElement, m_picture, &PagePicture::setSelected);
    connect(m_picture, &PagePicture::pressed, this, [this](int index, bool acts) {
        m_tree->select(index);
        if (acts)
            actOn(index, m_picture);
    });
    connect(m_tree, &PageTree::chosen, this, [this](int index) { actOn(index, m_tree); });
}

void WebPageView::makePlayable(PagePlay &play, QAction *enlarge)
{
    m_play = &play;
    m_field = new PageField(play, this);
    QPushButton *button = ui::button(enlarge, tr("Enlarge"), "flat");
    button->setCheckable(true);
    m_toolbar->addWidget(button);
    connect(enlarge, &QAction::toggled, button, &QPushButton::setChecked);

    connect(m_address, &QLineEdit::returnPressed, this, [this] {
        m_address->setModified(false);
        m_play->goTo(m_address->text());
        focusPicture();
    });
    // The field is finished first, so that actions come in the order in which they were made.
    connect(m_picture, &PagePicture::wheelTurned, m_field, [this] { m_field->commit(); });
    connect(m_picture, &PagePicture::wheelTurned, &play, &PagePlay::turnWheel);
    // By now another element may lie under the pointer, such as the next row's Delete.
    connect(m_picture, &PagePicture::pressedAgain, this, [this] {
        if (m_clicked.page)
            m_play->click(m_clicked);
    });
    connect(m_picture, &PagePicture::paged, &play, &PagePlay::scroll);
    connect(m_picture, &PagePicture::typed, &play, &PagePlay::type);
    connect(m_field, &PageField::passedOn, this, [this](const SeenElement &field, QWidget *origin) {
        if (const int next = field.page == m_page ? m_page->fieldAfter(field.index) : -1; next >= 0) {
            m_tree->select(next);
            actOn(next, origin);
        }
    });
    connect(&play, &PagePlay::dropped, this, [this](const QString &reason, qint64 step) {
        m_droppedAt = step;
        m_problem->display(ui::Tone::Warning, tr("Not sent"), reason);
    });
    connect(&timeline, &Timeline::episodeReplaced, m_field, &PageField::cancel);
}

void WebPageView::display(const View & /*view*/)
{
    const Turn &turn = timeline.shown();
    if (std::exchange(m_result, turn.result) == turn.result)
        return;
    // The picture and the tree arrive together, so that a click always means what is on screen.
    conversion.run(
        true,
        [turn] {
            return std::pair(std::make_shared<const WebPage>(WebPage::of(turn.observation())),
                             imagesOf(ObservedField::of(turn, "/observation/screenshot"), {}).value(0));
        },
        [this, turn](const auto &read) { showPage(turn, read.first, read.second); });
}

void WebPageView::showPage(const Turn &turn, std::shared_ptr<const WebPage> page, const QImage &image)
{
    const bool isSamePlace = page->url == m_page->url;
    const int selected = isSamePlace && turn.step > 0 ? page->counterpartOf(*m_page, m_tree->selected()) : -1;
    m_page = std::move(page);
    m_tree->setPage(*m_page, isSamePlace);
    m_picture->setPage(m_page, image,
                       m_page->error.isEmpty() ? -1 : m_page->withBid(textOf(member(turn.input, "bid"))));
    m_picture->setPlayable(canAct());
    m_picture->parentWidget()->setVisible(!image.isNull());
    m_tree->select(selected);
    if (const int index = m_field ? m_field->follow(m_page) : -1; index >= 0)
        m_field->setGeometry(placeOf(index));

    showGoal();
    if (!m_address->hasFocus() || !m_address->isModified()) {
        m_address->setText(m_page->url);
        m_address->setCursorPosition(0);
    }
    m_address->setReadOnly(!canAct());
    m_tabs->setText((m_page->tabs.size() == 1
                         ? tr("1 tab")
                         : tr("Tab %1 of %2").arg(m_page->activeTab + 1).arg(m_page->tabs.size()))
                    + " ▾");
    m_outlines->setEnabled(!image.isNull());
    if (image.isNull())
        m_noPicture->display(ui::Tone::Quiet, tr("This step has no picture"),
                             !pictureFlagsOf(timeline.episode()->header().description.schemas).empty()
                                 ? tr("To get pictures, add {\"screenshot\": true} to the reset's arguments.")
                                 : tr("The environment sent none in its screenshot field."));
    else
        m_noPicture->hide();
    if (!m_page->reason.isEmpty())
        m_problem->display(ui::Tone::Bad, tr("The task failed"), m_page->reason);
    else if (!m_page->error.isEmpty())
        m_problem->display(ui::Tone::Bad, tr("The action failed"), m_page->error);
    else if (turn.step != m_droppedAt)
        m_problem->hide();
    m_droppedAt = -1;
    setAccessibleDescription(tr("Step %1, at %2").arg(turn.step).arg(m_page->url));
}

void WebPageView::showGoal()
{
    constexpr qsizetype longest = 400;
    const bool hasGoal = !m_page->goal.isEmpty();
    const bool isReached = m_page->status == "reached";
    const bool hasFailed = m_page->status == "failed";
    m_goal->setText(hasGoal ? shortened(m_page->goal.simplified(), longest)
                            : tr("No task was chosen, so there is no goal."));
    m_goal->setFont(theme::font(hasGoal ? theme::Font::Strong : theme::Font::Body));
    ui::setTone(m_goal, hasGoal ? ui::Tone::Normal : ui::Tone::Quiet);
    m_status->setText(isReached ? tr("Reached") : hasFailed ? tr("Failed") : tr("Not reached yet"));
    ui::setTone(m_status, isReached ? ui::Tone::Good : hasFailed ? ui::Tone::Bad : ui::Tone::Warning);
    m_status->setVisible(!m_page->status.isEmpty());
}

void WebPageView::listTabs(QMenu &menu)
{
    constexpr qsizetype longest = 80;
    for (int index = 0; index < m_page->tabs.size(); ++index) {
        const QString url = m_page->tabs[index];
        QAction *action = menu.addAction(ui::withoutMnemonic(shortened(url, longest)), this,
                                         [this, url] { m_play->goTo(url); });
        action->setCheckable(true);
        action->setChecked(index == m_page->activeTab);
        action->setEnabled(canAct());
    }
}

bool WebPageView::canAct() const
{
    return m_play && m_play->canAct();
}

void WebPageView::actOn(int index, QWidget *origin)
{
    if (!canAct())
        return;
    m_field->commit();
    const PageElement::Takes takes = index < 0 ? PageElement::Takes::Nothing : m_page->elements[index].takes;
    m_clicked = takes == PageElement::Takes::Click ? SeenElement{m_page, index} : SeenElement();
    if (m_clicked.page) {
        m_play->click(m_clicked);
    } else if (takes == PageElement::Takes::Option) {
        offerOptions(index);
    } else if (takes == PageElement::Takes::Fill) {
        m_field->setGeometry(placeOf(index));
        m_field->open({m_page, index}, origin);
    }
}

QRect WebPageView::placeOf(int index) const
{
    const QRect inPicture = m_picture->boundsOf(index).toRect();
    const QRect element = inPicture.isEmpty()
                              ? m_tree->boundsOf(index).translated(m_tree->viewport()->mapTo(this, QPoint()))
                              : inPicture.translated(m_picture->mapTo(this, QPoint()));
    // However small the picture is, there is room to type.
    QRect place(element.topLeft(), element.size().expandedTo({theme::narrowestPanel / 2, theme::rowHeight}));
    place.translate(std::min(0, width() - 1 - place.right()), (element.height() - place.height()) / 2);
    return place;
}

void WebPageView::offerOptions(int index)
{
    const SeenElement list{m_page, index};
    auto *menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->setAccessibleName(tr("Options"));
    for (const QString &option : m_page->optionsOf(index)) {
        QAction *action = menu->addAction(ui::withoutMnemonic(option.isEmpty() ? tr("(empty)") : option),
                                          this, [this, list, option] { m_play->select(list, option); });
        if (option == list.element().value)
            menu->setActiveAction(action);
    }
    if (menu->isEmpty())
        menu->addAction(tr("The tree lists no options"))->setEnabled(false);
    menu->popup(mapToGlobal(placeOf(index).bottomLeft()));
}

void WebPageView::focusAddress()
{
    m_address->setFocus();
    m_address->selectAll();
}

void WebPageView::focusPicture()
{
    if (m_picture->isVisible())
        m_picture->setFocus();
    else
        focusTree();
}

void WebPageView::focusTree()
{
    m_tree->setFocus();
}

void WebPageView::toggleOutlines()
{
    m_outlines->toggle();
}

} // namespace es
