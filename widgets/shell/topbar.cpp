#include "topbar.h"

#include "core/base/text.h"

namespace es {
namespace {

QString kindCaption(const Target &target, const std::optional<Project> &project)
{
    return !project                                  ? QString(target.traits().caption)
           : project->kind == Project::Kind::Python  ? "Python"
           : project->kind == Project::Kind::Cpp     ? "C++"
           : project->kind == Project::Kind::OpenApp ? TopBar::tr("Browser project")
                                                     : TopBar::tr("Grid project");
}

} // namespace

TopBar::TopBar(Opener &opener, const Actions &actions)
    : m_opener(opener),
      m_target(ui::button(tr("Target"), tr("Switch to another environment"), "flat")),
      m_menu(new QMenu(this)),
      m_kind(ui::label({}, ui::Tone::Quiet)),
      m_status(ui::label()),
      m_url(ui::label({}, ui::Tone::Quiet, theme::Font::Code)),
      m_fromCode(ui::menuButton(tr("Use from code"), tr("Copy client code, or write a training script"),
                                [listed = actions.fromCode](QMenu &menu) { menu.addActions(listed); })),
      m_ship(ui::button(actions.ship, tr("Ship")))
{
    ui::setSurface(this, "bar");
    setFixedHeight(theme::topBarHeight);
    m_target->setFont(theme::font(theme::Font::Title));
    m_target->setMenu(m_menu);
    m_status->setProperty("pill", true);
    m_status->setAccessibleName(tr("Status"));
    m_url->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_url->setFocusPolicy(Qt::NoFocus);
    m_url->setMinimumWidth(1);
    ui::describe(m_url, tr("URL"), tr("Where OpenEnv clients reach this environment"));
    QPushButton *search = ui::button(actions.palette, tr("Search commands"), "search");
    search->setText(
        tr("Search commands     %1").arg(actions.palette->shortcut().toString(QKeySequence::NativeText)));

    auto *layout = new QHBoxLayout(this);
    layout->setContentsMargins(3 * theme::unit, 0, theme::margin, 1);
    layout->setSpacing(3 * theme::unit);
    for (QWidget *widget :
         std::initializer_list<QWidget *>{m_target, m_kind, m_status, m_url, m_fromCode, search, m_ship})
        layout->addWidget(widget, 0, Qt::AlignVCenter);
    layout->insertStretch(layout->indexOf(search));

    connect(m_menu, &QMenu::aboutToShow, this, [this, extra = actions.inMenu] { fillMenu(extra); });
    ui::connectEach(&m_openTarget, this, &TopBar::refresh, &OpenTarget::statusChanged,
                    &OpenTarget::projectChanged, &OpenTarget::urlChanged);
    refresh();
}

void TopBar::fillMenu(const QList<QAction *> &extra)
{
    m_menu->clear();
    for (const QStringList &targets :
         {namesOf(m_openTarget.user().builtIns), m_openTarget.user().settings.recentTargets()}) {
        for (const QString &target : targets)
            m_menu->addAction(ui::withoutMnemonic(target), this, [this, target] { m_opener.open(target); });
        m_menu->addSeparator();
    }
    m_menu->addActions(extra);
}

void TopBar::refresh()
{
    constexpr qsizetype longestTitle = 32;
    const std::optional<Target> &target = m_openTarget.target();
    m_target->setText(
        ui::withoutMnemonic(target ? shortened(m_openTarget.title(), longestTitle) : "EnvStudio") + " ▾");
    m_kind->setText(target ? kindCaption(*target, m_openTarget.project()) : QString());
    m_url->setText(m_openTarget.url().toString());
    m_fromCode->setVisible(target.has_value());

    const OpenTarget::Status status = m_openTarget.status();
    const auto [text, tone] =
        status == OpenTarget::Status::Running     ? std::pair(tr("● Running"), ui::Tone::Good)
        : status == OpenTarget::Status::Failed    ? std::pair(tr("● Stopped"), ui::Tone::Bad)
        : status == OpenTarget::Status::Untrusted ? std::pair(tr("● Not trusted"), ui::Tone::Warning)
                                                  : std::pair(tr("● Starting"), ui::Tone::Warning);
    m_status->setText(text);
    m_status->setVisible(target.has_value());
    ui::setTone(m_status, tone);
}

} // namespace es
