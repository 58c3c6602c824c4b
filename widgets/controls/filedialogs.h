#pragma once

#include <QWidget>

#include <functional>

namespace es::ui {

/// Asks without a nested event loop. `chosen` is not called if the user cancels.
void chooseFolder(QWidget *parent, const QString &title, const QString &start,
                  std::function<void(const QString &)> chosen);

/// Like chooseFolder(), for a file that matches `filter`.
void chooseFileToRead(QWidget *parent, const QString &title, const QString &filter, const QString &start,
                      std::function<void(const QString &)> chosen);
void chooseFileToWrite(QWidget *parent, const QString &title, const QString &filter,
                       const QString &suggestion, std::function<void(const QString &)> chosen);

} // namespace es::ui
