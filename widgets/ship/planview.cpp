#include "planview.h"

#include "core/base/text.h"
#include "core/ship/planrows.h"
#include "widgets/controls/dialogs.h"

#include <QHeaderView>

namespace es {
namespace {

enum PlanColumn { SignColumn, PathColumn, DetailColumn };
enum PlanRole { PathRole = Qt::UserRole, OverrideRole };

QTreeWidget *fileList(const QString &name)
{
    auto *list = new QTreeWidget;
    ui::styleRows(list, name);
    list->setColumnCount(3);
    list->setIndentation(0);
    list->setFont(theme::font(theme::Font::Code));
    list->setTextElideMode(Qt::ElideMiddle);
    list->header()->setMinimumSectionSize(1);
    list->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    list->header()->setSectionResizeMode(PathColumn, QHeaderView::Stretch);
    return list;
}

QTreeWidgetItem *addFileRow(QTreeWidgetItem *parent, QChar sign, ui::Tone tone, const QString &path,
                            const QString &detail)
{
    auto *item = new QTreeWidgetItem(parent, {sign, path, detail});
    item->setToolTip(PathColumn, ui::plainToolTip(path));
    item->setTextAlignment(DetailColumn, Qt::AlignRight | Qt::AlignVCenter);
    item->setData(SignColumn, ui::ToneRole, static_cast<int>(tone));
    item->setData(DetailColumn, ui::ToneRole, static_cast<int>(sign == '!' ? tone : ui::Tone::Quiet));
    return item;
}

void showFolding(QTreeWidgetItem *group)
{
    group->setText(SignColumn, group->isExpanded() ? "▾" : "▸");
}

} // namespace

PlanView::PlanView(ShipModel &shipping)
    : m_openTarget(shipping.openTarget()),
      m_shipping(shipping),
      m_heading(ui::heading(tr("What will be sent"))),
      m_summary(ui::paragraph(tr("Reading the project…"))),
      m_problem(new Notice(tr("Plan problem"))),
      m_warnings(new Notice(tr("Plan warnings"))),
      m_files(fileList(tr("Files to send"))),
      m_leftOutHeading(ui::heading(tr("Left out"))),
      m_leftOut(fileList(tr("Files left out"))),
      m_override(ui::button(tr("Include it"), tr("Override the rule for the chosen file alone")))
{
    m_summary->setAccessibleName(tr("Plan"));
    m_files->setSelectionMode(QAbstractItemView::NoSelection);
    m_files->setExpandsOnDoubleClick(false);
    QVBoxLayout *column = ui::panel(this, "panel");
    ui::add(column, {m_heading, m_summary, m_problem, m_warnings, ui::growing(m_files, 3),
                     ui::spacing(theme::sectionGap - theme::gap), m_leftOutHeading, ui::growing(m_leftOut, 2),
                     ui::aligned(m_override, Qt::AlignLeft), ui::stretch()});
    connect(m_files, &QTreeWidget::itemClicked, this,
            [](QTreeWidgetItem *item) { item->setExpanded(!item->isExpanded()); });
    for (const auto folded : {&QTreeWidget::itemExpanded, &QTreeWidget::itemCollapsed}) {
        connect(m_files, folded, this, [this](QTreeWidgetItem *item) {
            if (item->childCount() > 0)
                showFolding(item);
            fitLists();
        });
    }
    connect(m_leftOut, &QTreeWidget::itemSelectionChanged, this, &PlanView::showOverride);
    connect(m_override, &QPushButton::clicked, this, &PlanView::askToOverride);
    connect(&shipping, &ShipModel::planChanged, this, &PlanView::showPlan);
    connect(&shipping, &ShipModel::changed, this, &PlanView::showOverride);
    fitLists();
}

void PlanView::showPlan()
{
    const ShipJob *job = m_shipping.planner();
    const ShipPlan *plan = job ? job->plan() : nullptr;
    const SpacePlan *space = job && !job->spaces().empty() ? &job->spaces().front() : nullptr;
    m_files->clear();
    m_leftOut->clear();
    QStringList lines;
    if (!job)
        lines << tr("Reading the project…");
    if (space)
        lines << QString(space->summary() + ' ' + space->overwriting()).trimmed() << settingLines(*space)
              << space->notes;
    else if (plan && plan->isForSpace())
        lines << tr("Not compared with what the Space has now.");
    if (plan) {
        m_heading->setText(
            (plan->isForSpace() ? tr("What will be sent") : tr("What goes into the build")).toUpper());
        listFiles(*plan, space);
        listLeftOut(*plan);
    }
    m_summary->setText(lines.join('\n'));
    m_summary->setVisible(!lines.isEmpty());
    if (plan && !plan->notes.isEmpty())
        m_warnings->display(ui::Tone::Warning, plan->notes.first(), plan->notes.mid(1).join('\n'));
    else
        m_warnings->hide();
    const bool isUnsearched = plan && std::ranges::all_of(plan->leaks, &Leak::isUnsearched);
    if (plan && !plan->leaks.empty())
        m_problem->display(ui::Tone::Bad,
                           isUnsearched
                               ? tr("An archive cannot be searched for secrets, so nothing will be shipped.")
                               : tr("A file holds a token, so nothing will be shipped."),
                           isUnsearched ? tr("Leave it out, or allow it below.")
                                        : tr("Take it out and make it a secret, or allow it below."));
    else
        m_problem->display(job && job->request().isDryRun && !job->outcome()
                               ? std::optional(job->outcome().error())
                               : std::nullopt);
    fitLists();
}

void PlanView::listFiles(const ShipPlan &plan, const SpacePlan *space)
{
    using enum PlanRow::Kind;
    QMap<PlanRow::Kind, QTreeWidgetItem *> groups;
    QTreeWidgetItem *root = m_files->invisibleRootItem();
    for (const PlanRow &row : planRows(plan, space)) {
        if ((row.kind == Unchanged || row.kind == Kept) && !groups.contains(row.kind)) {
            const QString title = row.kind == Kept
                                      ? tr("%1 only in the Space").arg(counted(space->kept.size(), "file"))
                                      : counted(space->unchanged.size(), "unchanged file");
            groups[row.kind] = addFileRow(root, ' ', ui::Tone::Quiet, title, {});
            groups[row.kind]->setData(PathColumn, ui::ToneRole, static_cast<int>(ui::Tone::Quiet));
            showFolding(groups[row.kind]);
        }
        addFileRow(groups.value(row.kind, root), row.sign(),
                   row.kind == Added     ? ui::Tone::Good
                   : row.kind == Changed ? ui::Tone::Warning
                                         : ui::Tone::Bad,
                   row.path,
                   row.kind == Kept      ? QString()
                   : row.kind == Removed ? tr("removed")
                                         : row.detail);
    }
}

void PlanView::listLeftOut(const ShipPlan &plan)
{
    const auto add = [this](Override kind, const QString &path, const QString &shown, const QString &detail) {
        const ui::Tone tone = kind == Override::AllowToken ? ui::Tone::Bad
                              : kind == Override::Include  ? ui::Tone::Quiet
                                                           : ui::Tone::Warning;
        QTreeWidgetItem *item = addFileRow(m_leftOut->invisibleRootItem(),
                                           kind == Override::Include ? ' ' : '!', tone, shown, detail);
        item->setData(PathColumn, PathRole, path.endsWith('/') ? path.chopped(1) : path);
        item->setData(PathColumn, OverrideRole, static_cast<int>(kind));
    };
    for (const Leak &leak : plan.leaks)
        add(Override::AllowToken, leak.path, leak.place(), leak.kind);
    for (const QString &path : plan.request.allowedTokens)
        add(Override::Undo, path, path, tr("token allowed by you"));
    for (const QString &path : plan.request.included)
        add(Override::Undo, path, path, tr("included by you"));
    std::vector<LeftOut> leftOut = plan.leftOut;
    std::ranges::stable_partition(leftOut, &LeftOut::isSecret);
    for (const LeftOut &file : leftOut)
        add(file.isSecret ? Override::IncludeSecret : Override::Include, file.path, file.path, file.reason);
}

void PlanView::fitLists()
{
    for (QTreeWidget *list : {m_files, m_leftOut}) {
        int rows = list->topLevelItemCount();
        for (int index = 0; index < list->topLevelItemCount(); ++index)
            rows += list->topLevelItem(index)->isExpanded() ? list->topLevelItem(index)->childCount() : 0;
        list->setVisible(rows > 0);
        list->setMaximumHeight(rows * theme::rowHeight);
    }
    m_leftOutHeading->setVisible(m_leftOut->topLevelItemCount() > 0);
    showOverride();
}

void PlanView::showOverride()
{
    const QTreeWidgetItem *item = m_leftOut->selectedItems().value(0);
    const auto kind = static_cast<Override>(item ? item->data(PathColumn, OverrideRole).toInt() : 0);
    ui::setCaption(m_override, kind == Override::Undo         ? tr("Follow the rule again")
                               : kind == Override::AllowToken ? tr("Allow its token")
                                                              : tr("Include it"));
    m_override->setEnabled(item && m_openTarget.project() && !m_shipping.isBusy());
    m_override->setVisible(m_leftOut->topLevelItemCount() > 0);
}

void PlanView::askToOverride()
{
    const QTreeWidgetItem *item = m_leftOut->selectedItems().value(0);
    const auto kind = static_cast<Override>(item->data(PathColumn, OverrideRole).toInt());
    const QString path = item->data(PathColumn, PathRole).toString();
    if (kind == Override::Include || kind == Override::Undo)
        return applyOverride(kind, path);
    ui::askToChoose(
        this, tr("Ship a secret?"),
        tr("Whoever can see the Space or the image will be able to read %1. A Space keeps it in its history.")
            .arg(path),
        {{tr("Ship it anyway"), [this, kind, path] { applyOverride(kind, path); }, true}});
}

void PlanView::applyOverride(Override kind, const QString &path)
{
    if (!m_openTarget.project())
        return;
    ShipChoices choices = m_shipping.choices();
    if (kind == Override::Undo) {
        choices.included.removeAll(path);
        choices.allowedTokens.removeAll(path);
    } else {
        QStringList &paths = kind == Override::AllowToken ? choices.allowedTokens : choices.included;
        paths.append(path);
        paths.removeDuplicates();
    }
    m_shipping.setChoices(choices);
}

} // namespace es
