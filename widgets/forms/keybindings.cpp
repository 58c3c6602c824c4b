#include "keybindings.h"

#include "core/shapes/captions.h"

#include <QKeyEvent>

namespace es {

KeyBindings::KeyBindings(Preferences &preferences, const Commands &commands, QWidget *mode)
    : m_preferences(preferences),
      m_commands(commands),
      m_mode(mode),
      m_rows(new QVBoxLayout),
      m_notice(new Notice(tr("Key binding")))
{
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    ui::add(layout, {m_notice, m_rows});
    m_rows->setSpacing(0);
    // Queued, because the button that unbinds a key is among those that are replaced.
    connect(&preferences, &Preferences::changed, this, &KeyBindings::showKeys, Qt::QueuedConnection);
    hide();
}

void KeyBindings::bindNextKey(const Json &action)
{
    m_waiting = std::make_optional<Json>(action);
    show();
    m_notice->display(ui::Tone::Quiet, tr("Press a key for %1").arg(actionCaption(action)),
                      tr("Esc cancels."));
    setFocus();
}

bool KeyBindings::event(QEvent *event)
{
    if (!m_waiting)
        return QWidget::event(event);
    if (event->type() == QEvent::FocusOut)
        stopWaiting();
    if (event->type() != QEvent::ShortcutOverride && event->type() != QEvent::KeyPress)
        return QWidget::event(event);
    const auto *press = static_cast<QKeyEvent *>(event);
    const bool isModifier = press->key() >= Qt::Key_Shift && press->key() <= Qt::Key_ScrollLock;
    if (event->type() == QEvent::KeyPress && !isModifier)
        takeKey(
            QKeyCombination(press->modifiers() & ~Qt::KeypadModifier, static_cast<Qt::Key>(press->key())));
    event->accept();
    return true;
}

void KeyBindings::takeKey(const QKeySequence &key)
{
    const Qt::Key pressed = key[0].key();
    // The arrows belong to the studio only while it shows a pad of directions.
    const auto &entries = m_commands.entries();
    const auto holder = std::ranges::find_if(entries, [&](const Commands::Entry &entry) {
        return entry.action->shortcut() == key && entry.action->isVisible();
    });
    if (pressed != Qt::Key_Escape
        && (holder != entries.end() || (pressed >= Qt::Key_Tab && pressed <= Qt::Key_Enter))) {
        const QString use =
            holder != entries.end() ? holder->action->text() : tr("Moving between and editing fields");
        return m_notice->display(ui::Tone::Warning,
                                 tr("%1 is taken: %2").arg(key.toString(QKeySequence::NativeText), use),
                                 tr("Press another key, or Esc."));
    }
    if (pressed != Qt::Key_Escape)
        m_preferences.bindKey(key.toString(), *m_waiting);
    showKeys();
    stopWaiting();
    emit finished();
}

void KeyBindings::stopWaiting()
{
    m_waiting.reset();
    m_notice->hide();
    setVisible(hasKeys());
}

void KeyBindings::showKeys()
{
    if (m_shown == m_preferences.keys())
        return;
    m_shown = m_preferences.keys();
    ui::clearLayout(m_rows);
    for (const auto &binding : m_shown.items()) {
        const QString key = toQString(binding.key());
        QPushButton *unbind = ui::button(tr("Unbind %1").arg(key), tr("Free this key"), "flat");
        unbind->setText("×");
        QLabel *caption =
            ui::paragraph(shortened(actionCaption(binding.value()), 80), ui::Tone::Quiet, theme::Font::Code);
        QHBoxLayout *row = ui::row({ui::label(key, ui::Tone::Normal, theme::Font::Strong), caption, unbind});
        row->setStretch(1, 1);
        m_rows->addLayout(row);
        connect(unbind, &QPushButton::clicked, this, [this, key] { m_preferences.bindKey(key, nullptr); });

        auto *shortcut = new QAction(unbind);
        shortcut->setShortcut(QKeySequence(key));
        m_mode->addAction(shortcut);
        connect(shortcut, &QAction::triggered, this,
                [this, action = binding.value()] { emit pressed(action); });
    }
    setVisible(hasKeys() || m_waiting);
    ui::orderTabs(window());
    if (!m_waiting)
        emit finished();
}

} // namespace es
