#include "owned.h"

namespace es {
namespace {

/// Kept as a child of the object that it describes.
class ObjectLifetime : public QObject
{
public:
    using QObject::QObject;
    ~ObjectLifetime() override { source.request_stop(); }

    std::stop_source source;
};

std::stop_source &lifetimeSourceOf(QObject *object)
{
    for (QObject *child : object->children()) {
        if (auto *lifetime = dynamic_cast<ObjectLifetime *>(child))
            return lifetime->source;
    }
    return (new ObjectLifetime(object))->source;
}

} // namespace

std::stop_token lifetimeOf(QObject *object)
{
    return lifetimeSourceOf(object).get_token();
}

void RetireObject::operator()(QObject *object) const
{
    lifetimeSourceOf(object).request_stop();
    object->blockSignals(true);
    object->deleteLater();
}

} // namespace es
