envstudio_layer(policy
    SOURCES
        actionmaker.cpp agentview.cpp conversation.cpp functions.cpp modelclient.cpp modelcontext.cpp modelpolicy.cpp
        modelwire.cpp policy.cpp policysettings.cpp policytypes.cpp programpolicy.cpp recording.cpp sentrequest.cpp
        simplepolicies.cpp
    LINKS es_grid es_shapes
)
