envstudio_layer(openapp_browser
    SOURCES
        axtree.cpp browser.cpp browserprogram.cpp context.cpp devtools.cpp keyboard.cpp page.cpp pageactions.cpp
        pageview.cpp pythonliteral.cpp reach.cpp settling.cpp
    LINKS es_base
)
envstudio_embed(es_openapp_browser pagescripts ${CMAKE_CURRENT_SOURCE_DIR}/scripts agent.js timers.js)
