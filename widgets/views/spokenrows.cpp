#include "spokenrows.h"

#include "core/base/text.h"

#include <QAccessibleWidget>

namespace es {
namespace {

class SpokenRows : public QObject
{
public:
    static constexpr const char *name = "spokenRows";

    SpokenRows(QWidget *widget, std::function<QStringList()> rows) : QObject(widget), m_read(std::move(rows))
    {
        setObjectName(name);
    }

    /// Nothing if the widget has none.
    static std::optional<QStringList> of(const QObject *widget)
    {
        const auto *found =
            static_cast<SpokenRows *>(widget->findChild<QObject *>(name, Qt::FindDirectChildrenOnly));
        return found ? std::optional(found->m_read()) : std::nullopt;
    }

private:
    const std::function<QStringList()> m_read;
};

class SpokenRow : public QAccessibleInterface
{
public:
    SpokenRow(QAccessibleInterface *picture, int index) : m_picture(picture), m_index(index) {}

    QString text(QAccessible::Text kind) const override
    {
        return kind == QAccessible::Name
                   ? SpokenRows::of(m_picture->object()).value_or(QStringList()).value(m_index)
                   : QString();
    }
    bool isValid() const override { return m_picture->isValid(); }
    QObject *object() const override { return nullptr; }
    QAccessibleInterface *childAt(int /*x*/, int /*y*/) const override { return nullptr; }
    QAccessibleInterface *parent() const override { return m_picture; }
    QAccessibleInterface *child(int /*index*/) const override { return nullptr; }
    int childCount() const override { return 0; }
    int indexOfChild(const QAccessibleInterface * /*child*/) const override { return -1; }
    void setText(QAccessible::Text /*kind*/, const QString & /*text*/) override {}
    QRect rect() const override { return m_picture->rect(); }
    QAccessible::Role role() const override { return QAccessible::ListItem; }
    QAccessible::State state() const override { return {}; }

private:
    QAccessibleInterface *const m_picture;
    const int m_index;
};

class SpokenPicture : public QAccessibleWidget
{
public:
    explicit SpokenPicture(QWidget *widget) : QAccessibleWidget(widget, QAccessible::List) {}
    ~SpokenPicture() override { std::ranges::for_each(m_rows, QAccessible::deleteAccessibleInterface); }
    Q_DISABLE_COPY_MOVE(SpokenPicture)

    int childCount() const override
    {
        return static_cast<int>(SpokenRows::of(object()).value_or(QStringList()).size());
    }
    QAccessibleInterface *childAt(int /*x*/, int /*y*/) const override { return nullptr; }
    int indexOfChild(const QAccessibleInterface *child) const override
    {
        const auto found = std::ranges::find(m_rows, child, QAccessible::accessibleInterface);
        return found == m_rows.end() ? -1 : static_cast<int>(found - m_rows.begin());
    }
    QAccessibleInterface *child(int index) const override
    {
        if (index < 0 || index >= childCount())
            return nullptr;
        while (std::ssize(m_rows) <= index)
            m_rows.push_back(QAccessible::registerAccessibleInterface(new SpokenRow(
                QAccessible::queryAccessibleInterface(object()), static_cast<int>(m_rows.size()))));
        return QAccessible::accessibleInterface(m_rows[index]);
    }

private:
    mutable std::vector<QAccessible::Id> m_rows;
};

QAccessibleInterface *spokenPictureFor(const QString & /*className*/, QObject *object)
{
    return object->isWidgetType() && SpokenRows::of(object)
               ? new SpokenPicture(static_cast<QWidget *>(object))
               : nullptr;
}

} // namespace

void setSpokenRows(QWidget *widget, std::function<QStringList()> rows)
{
    // Setting the widget's name has already made a plain interface.
    QAccessible::deleteAccessibleInterface(
        QAccessible::uniqueId(QAccessible::queryAccessibleInterface(widget)));
    QAccessible::installFactory(spokenPictureFor);
    new SpokenRows(widget, std::move(rows));
}

QStringList spokenCells(int rows, int columns, const std::function<QString(int, int)> &textAt)
{
    constexpr int most = 200;
    QStringList sentences;
    for (int row = 0; row < std::min(rows, most); ++row) {
        QStringList runs;
        for (int first = 0, end = 0; first < std::min(columns, most); first = end) {
            const QString text = textAt(row, first);
            while (end < std::min(columns, most) && textAt(row, end) == text)
                ++end;
            const QString word = text.trimmed().isEmpty() ? QObject::tr("empty") : text;
            runs << (end - first == 1 ? word : compose("%1 × %2", word, end - first));
        }
        sentences << QObject::tr("Row %1: %2").arg(row).arg(runs.join(", "));
    }
    return sentences;
}

} // namespace es
