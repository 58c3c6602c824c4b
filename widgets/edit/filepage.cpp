#include "filepage.h"

#include <QDesktopServices>
#include <QDir>
#include <QUrl>

namespace es {

namespace {

CodeEditor *createEditorFor(Document &file)
{
    auto *editor = new CodeEditor;
    const auto showText = [editor, &file](const QString &text, bool isModified) {
        editor->replaceText(text);
        if (!isModified)
            editor->setModified(false);
        editor->adoptHabits(file.lineEnd());
    };
    const auto chooseLanguage = [editor](const QString &path) { editor->setLanguage(Language::of(path)); };
    chooseLanguage(file.path());
    showText(file.text(), file.isDirty());
    editor->SendScintilla(CodeEditor::SCI_EMPTYUNDOBUFFER);
    file.setEditor([editor] { return editor->text(); });
    QObject::connect(&file, &Document::pathChanged, editor, chooseLanguage);
    QObject::connect(&file, &Document::textReplaced, editor, showText);
    QObject::connect(editor, &CodeEditor::textChanged, &file, &Document::noteEdit);
    QObject::connect(editor, &CodeEditor::modificationChanged, &file, &Document::setModified);
    return editor;
}

} // namespace

FilePage::FilePage(Document &file, const CreateView &createView)
    : m_file(file),
      m_editor(createEditorFor(file)),
      m_other(createView ? createView(*m_editor) : nullptr),
      m_columns(ui::splitter({}, Qt::Horizontal)),
      m_notice(new Notice(tr("File problem"))),
      m_takeTheirs(offer(tr("Load from disk"), tr("Replace your changes. Undo brings them back."),
                         [this] { m_file.takeFromDisk(); })),
      m_keepMine(
          offer(tr("Save mine"), tr("Write your text over what is on disk"), [this] { m_file.keepMine(); })),
      m_toUtf8(offer(tr("Save as UTF-8"), tr("Change the file's encoding"), [this] { m_file.saveAsUtf8(); })),
      m_saveCopy(offer(tr("Save a copy…"), tr("Write your text to another file"),
                       [this] {
                           ui::chooseFileToWrite(this, tr("Save a copy"), {},
                                                 QDir::home().filePath(m_file.path().section('/', -1)),
                                                 [this](const QString &copy) { m_file.saveCopy(copy); });
                       })),
      m_openElsewhere(offer(tr("Show the folder"), tr("Open its folder in the file manager"), [this] {
          QDesktopServices::openUrl(QUrl::fromLocalFile(QFileInfo(m_file.path()).path()));
      }))
{
    auto *above = new QVBoxLayout;
    above->setContentsMargins(theme::margin, 0, theme::margin, theme::unit);
    above->addWidget(m_notice);
    if (m_other) {
        m_views = ui::tabBar(tr("Way to edit"), {m_other->accessibleName(), tr("Text"), tr("Both")});
        above->addWidget(m_views);
        m_columns->addWidget(m_other);
        connect(m_views, &QTabBar::currentChanged, this, &FilePage::showViews);
    }
    m_columns->addWidget(m_editor);
    QVBoxLayout *column = ui::column(this, 0);
    ui::add(column, {above, ui::growing(m_columns), ui::stretch()});
    connect(&m_file, &Document::stateChanged, this, &FilePage::refresh);
    showViews();
    refresh();
}

void FilePage::revealText()
{
    if (m_views && m_views->currentIndex() == Other)
        m_views->setCurrentIndex(Text);
}

void FilePage::switchView()
{
    if (m_views)
        m_views->setCurrentIndex((m_views->currentIndex() + 1) % m_views->count());
    takeFocus();
}

void FilePage::takeFocus()
{
    QWidget *wanted = m_views && m_views->currentIndex() == Other ? m_other : m_editor;
    const QWidgetList stops = ui::tabStopsOf(editor() ? wanted : this);
    const auto main =
        std::ranges::find(stops, true, [](const QWidget *stop) { return stop->property("isMain").toBool(); });
    if (!stops.isEmpty())
        (main == stops.end() ? stops.first() : *main)->setFocus();
}

void FilePage::focusRemedies()
{
    takeFocus();
    if (QWidget *first = ui::tabStopsOf(m_notice).value(0))
        first->setFocus();
}

QPushButton *FilePage::offer(const QString &text, const QString &toolTip, std::function<void()> run)
{
    QPushButton *button = m_notice->addButton(ui::button(text, toolTip));
    connect(button, &QPushButton::clicked, this, std::move(run));
    return button;
}

void FilePage::showViews()
{
    if (!m_views)
        return;
    m_other->setVisible(m_views->currentIndex() != Text);
    m_editor->setVisible(m_views->currentIndex() != Other);
    m_columns->setSizes({3 * width() / 5, 2 * width() / 5});
}

void FilePage::refresh()
{
    using Conflict = Document::Conflict;
    const Conflict conflict = m_file.conflict();
    const std::optional<Error> &problem = m_file.problem();
    const bool isEditable = editor() != nullptr;
    m_columns->setVisible(isEditable);
    m_openElsewhere->setVisible(!isEditable);
    m_takeTheirs->setVisible(
        isEditable && !problem
        && (conflict == Conflict::Changed || (conflict == Conflict::None && m_file.isRestored())));
    m_keepMine->setVisible(isEditable && conflict != Conflict::None);
    m_toUtf8->setVisible(problem && problem->code == ErrorCode::Unsupported);
    m_saveCopy->setVisible(problem && problem->code != ErrorCode::Unsupported);
    if (!isEditable)
        m_notice->display(ui::Tone::Quiet, m_file.unreadable()->message);
    else if (conflict == Conflict::Changed)
        m_notice->display(ui::Tone::Warning,
                          tr("The file has changed on disk, and you have changes of your own."),
                          tr("Nothing is saved until you choose."));
    else if (!problem && conflict == Conflict::Deleted)
        m_notice->display(ui::Tone::Warning, tr("The file is gone from the disk."),
                          tr("Its text is still here."));
    else if (!problem && m_file.isRestored())
        m_notice->display(ui::Tone::Quiet, tr("Your unsaved changes from last time are back."));
    else
        m_notice->display(problem);
}

} // namespace es
