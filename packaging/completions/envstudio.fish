# Completes envstudio, envctl and envhost, which list their own words.

function __envstudio_words
    set -l typed (commandline -opc)
    set -l current (commandline -ct)
    $typed[1] __complete $typed[2..] "$current" 2>/dev/null
end

complete -c (path change-extension '' (status basename)) -a '(__envstudio_words)'
