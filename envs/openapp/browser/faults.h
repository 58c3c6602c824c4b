#pragma once

#include <QString>

#include <stdexcept>

namespace es::openapp {

// Driving a page takes many calls, any of which can fail. As in every environment, failures are thrown.

struct Fault : std::runtime_error
{
    explicit Fault(const QString &message) : std::runtime_error(message.toStdString()) {}
};

/// An operation on the page failed, but the episode can continue.
struct PageFault : Fault
{
    using Fault::Fault;
};

/// The browser or its page has crashed or hangs, or never started.
struct BrowserFault : Fault
{
    using Fault::Fault;
};

} // namespace es::openapp
