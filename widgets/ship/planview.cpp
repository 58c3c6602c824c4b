#include "planview.h"

#include "core/base/text.h"

#include <QHeaderView>

namespace es {
namespace {

QTreeWidget *fileList(const QString &name)
{
    auto *list = new QTreeWidget;
    ui::styleRows(list, name);
    list->setColumnCount(2);
    list->setFont(theme::font(theme::Font::Code));
    list->setSelectionMode(QAbstractItemView::NoSelection);
    list->setTextElideMode(Qt::ElideMiddle);
    list->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    list->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
    return list;
}

void addFileRow(QTreeWidget *list, const QString &path, const QString &detail)
{
    auto *item = new QTreeWidgetItem(list, {path, detail});
    item->setToolTip(0, ui::plainToolTip(path));
    item->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
    item->setData(1, ui::ToneRole, static_cast<int>(ui::Tone::Quiet));
}

QString fileSize(qint64 bytes)
{
    return bytes < 1000 ? compose("%1 B", bytes)
                        : QLocale().formattedDataSize(bytes, 1, QLocale::DataSizeSIFormat);
}

} // namespace

PlanView::PlanView(QWidget *parent)
    : QWidget(parent),
      m_problem(ui::paragraph({}, ui::Tone::Bad)),
      m_files(fileList(tr("Files in the build"))),
      m_leftOutHeading(ui::heading(tr("Left out"))),
      m_leftOut(fileList(tr("Files left out")))
{
    QVBoxLayout *column = ui::panel(this, "panel");
    column->addWidget(ui::heading(tr("What goes into the build")));
    column->addWidget(m_problem);
    column->addWidget(m_files, 1);
    column->addSpacing(theme::sectionGap - theme::gap);
    column->addWidget(m_leftOutHeading);
    column->addWidget(m_leftOut, 1);
    column->addStretch();
}

void PlanView::setPlan(const Result<ShipPlan> &plan)
{
    m_files->clear();
    m_leftOut->clear();
    m_problem->setText(plan ? QString() : plan.error().summary());
    m_problem->setVisible(!plan);
    if (plan) {
        for (const ShipPlan::File &file : plan->projectFiles)
            addFileRow(m_files, file.path, fileSize(file.size));
        if (!plan->runtimeFiles.empty()) {
            addFileRow(m_files, compose("%1/", ShipPlan::runtimeFolder),
                       tr("the server, %1").arg(counted(std::ssize(plan->runtimeFiles), "file")));
        }
        for (const ShipPlan::LeftOut &file : plan->leftOut)
            addFileRow(m_leftOut, file.path, file.reason);
    }
    for (QTreeWidget *list : {m_files, m_leftOut}) {
        list->setVisible(list->topLevelItemCount() > 0);
        list->setMaximumHeight(list->topLevelItemCount() * theme::rowHeight);
    }
    m_leftOutHeading->setVisible(m_leftOut->topLevelItemCount() > 0);
}

} // namespace es
