find_package(QCustomPlotQt6 REQUIRED)
find_package(GIF REQUIRED)
find_library(QSCINTILLA_LIBRARY qscintilla2_qt6 REQUIRED)
find_path(BOOTSTRAP_ICONS_DIR house-door.svg PATHS /usr/share/bootstrap-icons/svg REQUIRED)

envstudio_layer(widgets
    SOURCES
        theme/icons.cpp theme/studiostyle.cpp theme/theme.cpp theme/themeswitch.cpp
        controls/commands.cpp controls/controls.cpp controls/dialogs.cpp controls/filedialogs.cpp
        controls/layouts.cpp controls/notice.cpp controls/picker.cpp controls/rowtable.cpp controls/taborder.cpp
        controls/textbox.cpp controls/variabletable.cpp
        forms/actionpanel.cpp forms/directionpad.cpp forms/fieldeditor.cpp forms/formbinding.cpp
        forms/groupeditors.cpp forms/keybindings.cpp forms/legalmoves.cpp forms/scalareditors.cpp
        forms/schemaform.cpp forms/fieldslot.cpp forms/tasklist.cpp
        views/boardstyledialog.cpp views/boardview.cpp views/cellgeometry.cpp views/chessview.cpp
        views/documentview.cpp views/gridpainter.cpp views/gridview.cpp views/imageview.cpp views/mapview.cpp
        views/page.cpp views/recordsview.cpp views/summaryview.cpp views/turnview.cpp views/valuetree.cpp
        views/valuetreemodel.cpp views/vectorview.cpp views/viewdeck.cpp views/viewtable.cpp
        views/jsonview.cpp views/plot.cpp
        play/rewardplot.cpp play/comparepage.cpp play/episodelist.cpp play/episodepanel.cpp play/historypanel.cpp
        play/playmode.cpp play/plotpanel.cpp play/secretsdialog.cpp play/sessionlist.cpp play/stage.cpp
        play/steptable.cpp play/valuepanel.cpp play/wireview.cpp
        home/builtincard.cpp home/connectpanel.cpp home/doctorpanel.cpp home/fieldtable.cpp home/homemode.cpp
        home/newprojectdialog.cpp home/taskfilefields.cpp
        hub/accountrow.cpp hub/signindialog.cpp hub/spacepanel.cpp
        check/answerpairview.cpp check/probetable.cpp check/checklist.cpp check/checkmode.cpp check/findingview.cpp
        inspect/inspectform.cpp inspect/inspectpage.cpp inspect/sampleview.cpp
        ship/deploydialog.cpp ship/destinationpanel.cpp ship/planview.cpp ship/shipmode.cpp ship/snippetview.cpp
        ship/stagelist.cpp
        shell/codecommands.cpp shell/mainwindow.cpp shell/moderail.cpp shell/projectcommands.cpp shell/quitguard.cpp shell/statusbar.cpp
        shell/startguard.cpp shell/topbar.cpp
        editor/codeeditor.cpp editor/findbar.cpp editor/languages.cpp
        editor/queryfield.cpp
        painter/levelcanvas.cpp painter/levelpainter.cpp painter/tilepanel.cpp
        edit/editmode.cpp edit/editorarea.cpp edit/editorcommands.cpp edit/filepage.cpp edit/filetree.cpp
        edit/livepanel.cpp edit/manifestform.cpp edit/outputpanel.cpp edit/problemview.cpp edit/runnotice.cpp
        edit/runsettingsdialog.cpp
        controls/parameterfields.cpp policy/modeldialog.cpp policy/policybar.cpp policy/policyform.cpp
        eval/evalmode.cpp eval/heatmap.cpp eval/histogram.cpp eval/outcometable.cpp eval/rolloutdialog.cpp
        eval/resetfields.cpp eval/runactions.cpp eval/runform.cpp eval/runpanel.cpp eval/runview.cpp eval/scorestrip.cpp eval/successdialog.cpp
        views/pagefield.cpp views/pagepicture.cpp views/pagetree.cpp views/webpageview.cpp play/pagecommands.cpp
        play/taskchoice.cpp play/rewardtree.cpp play/taskpanel.cpp views/transcriptview.cpp
        controls/followzoom.cpp controls/twolinerows.cpp
        views/passagewriter.cpp views/sentrequestview.cpp play/acceptquestion.cpp play/rolloutstepper.cpp
        views/cellcolors.cpp views/drawingview.cpp views/gifwriter.cpp views/legend.cpp views/levelview.cpp
        views/mappainter.cpp views/viewexport.cpp play/goalpanel.cpp forms/realtimebar.cpp
        eval/breakdownview.cpp eval/signalbar.cpp eval/tasktable.cpp
        debug/breakpointgutter.cpp debug/debugcommands.cpp debug/debugpanel.cpp debug/variabletree.cpp
        edit/editorassistant.cpp edit/recordtable.cpp editor/editormarks.cpp editor/editorpopups.cpp
        help/helpdialogs.cpp help/manualwindow.cpp shell/menubar.cpp shell/preferencesdialog.cpp
        shell/programcommands.cpp views/spokenrows.cpp
    LINKS es_studio Qt6::Widgets Qt6::Svg Qt6::DBus QCustomPlotQt6::QCustomPlotQt6 ${QSCINTILLA_LIBRARY} GIF::GIF
)
target_compile_definitions(es_widgets PRIVATE QCUSTOMPLOT_USE_LIBRARY)

set(icons
    arrow-left arrow-right arrow-up bar-chart box-arrow-up check-circle check2 chevron-down circle circle-fill
    code-slash dash exclamation-triangle file-earmark flag-fill folder folder-plus folder-symlink hdd house-door
    info-circle list list-columns pc-display play slash-circle x-lg brush eraser key-fill lock-fill paint-bucket square
    caret-right-fill question-circle-fill
)
list(TRANSFORM icons APPEND .svg)
envstudio_embed(es_widgets icons ${BOOTSTRAP_ICONS_DIR} ${icons})

file(GLOB manual_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md ${PROJECT_SOURCE_DIR}/docs/*.png)
envstudio_embed(es_widgets manual ${PROJECT_SOURCE_DIR}/docs ${manual_files})
