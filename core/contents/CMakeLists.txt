find_package(LibArchive REQUIRED)

envstudio_layer(contents
    SOURCES
        archivereader.cpp contentscan.cpp git.cpp ignorefile.cpp leaks.cpp missingfiles.cpp selection.cpp servedapp.cpp
        spacecard.cpp
    LINKS es_edit es_runner
)
target_link_libraries(es_contents PRIVATE LibArchive::LibArchive)
