# shellcheck shell=bash
# Completes envstudio, envctl and envhost, which list their own words.

_envstudio() {
    local folders=()
    mapfile -t COMPREPLY < <("$1" __complete "${COMP_WORDS[@]:1:COMP_CWORD-1}" "$2" 2>/dev/null)
    # Wherever a built-in fits, so does a project.
    if [[ $2 != -* && $("$1" __complete "${COMP_WORDS[@]:1:COMP_CWORD-1}" "" 2>/dev/null) == *grid_world* ]]; then
        mapfile -t folders < <(compgen -d -- "$2")
        [[ ${#COMPREPLY[@]} -eq 0 ]] || COMPREPLY+=("${folders[@]}")
    fi
}
complete -o default -o filenames -F _envstudio envstudio envctl envhost
