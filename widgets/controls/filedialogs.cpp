#include "filedialogs.h"

#include <QFileDialog>

namespace es::ui {
namespace {

void openFileDialog(QFileDialog *dialog, QFileDialog::FileMode mode,
                    std::function<void(const QString &)> chosen)
{
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(mode);
    dialog->setOption(QFileDialog::ShowDirsOnly, mode == QFileDialog::Directory);
    QObject::connect(dialog, &QFileDialog::fileSelected, dialog->parent(), std::move(chosen));
    dialog->open();
}

} // namespace

void chooseFolder(QWidget *parent, const QString &title, const QString &start,
                  std::function<void(const QString &)> chosen)
{
    openFileDialog(new QFileDialog(parent, title, start), QFileDialog::Directory, std::move(chosen));
}

void chooseFileToRead(QWidget *parent, const QString &title, const QString &filter, const QString &start,
                      std::function<void(const QString &)> chosen)
{
    openFileDialog(new QFileDialog(parent, title, start, filter), QFileDialog::ExistingFile,
                   std::move(chosen));
}

void chooseFileToWrite(QWidget *parent, const QString &title, const QString &filter,
                       const QString &suggestion, std::function<void(const QString &)> chosen)
{
    auto *dialog = new QFileDialog(parent, title, suggestion, filter);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix(QFileInfo(suggestion).suffix());
    openFileDialog(dialog, QFileDialog::AnyFile, std::move(chosen));
}

} // namespace es::ui
