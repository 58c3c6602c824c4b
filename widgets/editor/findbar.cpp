#include "findbar.h"

#include <QGuiApplication>
#include <QKeyEvent>

namespace es {
namespace {

/// Scintilla counts bytes.
qsizetype selectionStartIn(const CodeEditor &editor)
{
    return editor.text(0, static_cast<int>(editor.SendScintilla(CodeEditor::SCI_GETSELECTIONSTART))).size();
}

} // namespace

FindBar::FindBar()
    : m_query(new QueryField(tr("Find"))),
      m_count(ui::label({}, ui::Tone::Quiet)),
      m_replacement(ui::lineEdit(tr("Replace with"), tr("Replace with"),
                                 tr("With a regular expression, \\1 is its first group"))),
      m_replaceRow(new QWidget)
{
    const auto flatButton = [this](const QString &name, const QString &toolTip, std::function<void()> run) {
        QPushButton *button = ui::button(name, toolTip, "flat");
        connect(button, &QPushButton::clicked, this, std::move(run));
        return button;
    };
    m_count->setAccessibleName(tr("Matches"));
    m_count->setMinimumWidth(theme::numberColumnWidth);
    m_replacement->setProperty("look", "compact");
    m_replaceRow->setLayout(ui::row(
        {m_replacement, flatButton(tr("Replace"), tr("Replace this match (Enter)"), [this] { replaceOne(); }),
         flatButton(tr("Replace all"), tr("Replace every match in this file"), [this] { replaceAll(); })}));
    QVBoxLayout *column =
        ui::panel(this, "footer", {theme::margin, theme::unit + 1, theme::gap, theme::unit}, theme::unit);
    column->addLayout(
        ui::row({m_query, m_count,
                 flatButton(tr("Previous"), tr("The match before (Shift+F3)"), [this] { find(-1); }),
                 flatButton(tr("Next"), tr("The next match (F3)"), [this] { find(1); }),
                 flatButton(tr("Done"), tr("Close this bar (Esc)"), [this] { hide(); })}));
    column->addWidget(m_replaceRow);
    connect(m_query, &QueryField::edited, this, [this] { find(0); });
    connect(m_query, &QueryField::submitted, this,
            [this] { find(QGuiApplication::keyboardModifiers().testFlag(Qt::ShiftModifier) ? -1 : 1); });
    connect(m_replacement, &QLineEdit::returnPressed, this, &FindBar::replaceOne);
    hide();
}

void FindBar::setEditor(CodeEditor *editor)
{
    if (std::exchange(m_editor, editor) != editor)
        m_count->clear();
    if (!editor)
        hide();
}

void FindBar::open(bool withReplace)
{
    m_replaceRow->setVisible(withReplace);
    show();
    m_query->begin(m_editor->selectedText());
}

void FindBar::find(int direction)
{
    if (!m_editor)
        return;
    const QString text = m_editor->text();
    const TextQuery query = m_query->query();
    const QList<QRegularExpressionMatch> matches = query.matchesIn(text);
    if (matches.isEmpty()) {
        return m_count->setText(query.text.isEmpty()        ? QString()
                                : query.pattern().isValid() ? tr("No match")
                                                            : tr("Bad pattern"));
    }
    const qsizetype from =
        selectionStartIn(*m_editor) + (direction > 0 && m_editor->hasSelectedText() ? 1 : 0);
    const qsizetype next =
        std::ranges::find_if(matches, [from](const auto &match) { return match.capturedStart() >= from; })
        - matches.begin();
    const qsizetype index = (next + matches.size() + std::min(direction, 0)) % matches.size();
    const qsizetype start = QStringView(text).left(matches[index].capturedStart()).toUtf8().size();
    m_editor->SendScintilla(CodeEditor::SCI_SETSEL, start,
                            start + matches[index].capturedView().toUtf8().size());
    m_count->setText(tr("%1 of %2").arg(index + 1).arg(matches.size()));
}

void FindBar::keyPressEvent(QKeyEvent *event)
{
    if (event->key() != Qt::Key_Escape || !m_editor)
        return QWidget::keyPressEvent(event);
    m_editor->setFocus();
    hide();
}

// Tab goes from the query straight to the replacement. Shift+Tab reaches the switches between the two.
bool FindBar::focusNextPrevChild(bool next)
{
    if (!next || !m_replacement->isVisible() || !m_query->findChild<QLineEdit *>()->hasFocus())
        return QWidget::focusNextPrevChild(next);
    m_replacement->setFocus(Qt::TabFocusReason);
    return true;
}

void FindBar::replaceOne()
{
    const TextQuery query = m_query->query();
    const qsizetype start = selectionStartIn(*m_editor);
    for (const QRegularExpressionMatch &match : query.matchesIn(m_editor->text())) {
        if (match.capturedStart() == start && match.captured() == m_editor->selectedText())
            m_editor->replaceSelectedText(query.replacementFor(match, m_replacement->text()));
    }
    find(0);
}

void FindBar::replaceAll()
{
    const TextQuery::Replaced replaced =
        m_query->query().replaceAllIn(m_editor->text(), m_replacement->text());
    m_editor->replaceText(replaced.text);
    m_count->setText(tr("%1 replaced").arg(replaced.count));
}

} // namespace es
