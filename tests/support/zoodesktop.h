#pragma once

#include "desktop.h"
#include "zoo.h"

#include <QTemporaryDir>

namespace es::testing {

/// For a test class whose window plays servers of the zoo, one after another with the same settings.
struct ZooDesktop
{
    Desktop &open(const QString &server)
    {
        m_desktop.emplace(m_folder->path(), zoo(server));
        std::ignore = QTest::qWaitFor([this] { return m_desktop->isReady(); }, timeout);
        return *m_desktop;
    }

    std::optional<QTemporaryDir> m_folder;
    std::optional<Desktop> m_desktop;
};

} // namespace es::testing
