#pragma once

#include "widgets/controls/rowtable.h"

#include <QDialog>
#include <QTextBrowser>

namespace es {

/// The manual, from our own resources: a list of pages that can be searched, and one page.
class ManualWindow : public QDialog
{
    Q_OBJECT

public:
    explicit ManualWindow(QWidget *parent);

    /// `link` is as in the manual, such as "editing.md#the-loop".
    void showPage(const QString &link);

private:
    void listPages();
    void follow(const QUrl &link);
    void scrollTo(const QString &anchor);

    /// The text of each page, by its file's name.
    QMap<QString, QString> m_texts;
    QStringList m_listed;
    QString m_shown;
    QLineEdit *m_search;
    RowTable *m_pages;
    QTextBrowser *m_page;
};

} // namespace es
