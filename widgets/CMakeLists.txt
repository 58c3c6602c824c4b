find_package(QCustomPlotQt6 REQUIRED)
find_path(BOOTSTRAP_ICONS_DIR house-door.svg PATHS /usr/share/bootstrap-icons/svg REQUIRED)

envstudio_layer(widgets
    SOURCES
        theme/icons.cpp theme/theme.cpp theme/themeswitch.cpp
        controls/commands.cpp controls/controls.cpp controls/notice.cpp
        forms/actionpanel.cpp forms/schemaform.cpp
        views/gridpainter.cpp views/gridview.cpp views/rewardplot.cpp views/steptable.cpp views/summaryview.cpp
        views/valuetree.cpp views/valuetreemodel.cpp
        home/builtincard.cpp home/homemode.cpp home/newprojectdialog.cpp
        play/episodepanel.cpp play/playmode.cpp play/stage.cpp
        ship/destinationpanel.cpp ship/planview.cpp ship/shipmode.cpp ship/stagelist.cpp
        shell/commandpalette.cpp shell/mainwindow.cpp shell/moderail.cpp shell/topbar.cpp
    LINKS es_studio Qt6::Widgets Qt6::Svg Qt6::DBus QCustomPlotQt6::QCustomPlotQt6
)
target_compile_definitions(es_widgets PRIVATE QCUSTOMPLOT_USE_LIBRARY)

set(icons
    box-arrow-up check-circle check2 chevron-down circle circle-fill dash exclamation-triangle flag-fill
    house-door info-circle play slash-circle x-lg
)
list(TRANSFORM icons APPEND .svg)
envstudio_embed(es_widgets icons ${BOOTSTRAP_ICONS_DIR} ${icons})
