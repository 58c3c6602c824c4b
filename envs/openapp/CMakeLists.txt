add_subdirectory(apps)
add_subdirectory(browser)
add_subdirectory(tasks)

envstudio_layer(openapp
    SOURCES description.cpp openapp.cpp outsideapps.cpp webepisode.cpp
    LINKS es_openapp_apps es_openapp_browser es_openapp_tasks Qt6::Network
)
