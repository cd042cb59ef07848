# Completion for rulec. It asks the program's own help, so it knows the names in your rule file too.

_rulec() {
    local rulec=${COMP_WORDS[0]} command=${COMP_WORDS[1]} file=${COMP_WORDS[2]-} word=${COMP_WORDS[COMP_CWORD]}
    local words
    if ((COMP_CWORD == 1)); then
        words="--help --version $("$rulec" --help | sed -n 's/^  rulec \([a-z]*\) .*/\1/p')"
    elif [[ $word == -* ]]; then
        words=$("$rulec" "$command" --help 2>/dev/null | sed -n 's/^  \(--*[a-z][a-z-]*\) .*/\1/p')
    elif ((COMP_CWORD == 3)) && [[ $command =~ ^(run|odds|sim|tune|describe)$ && -f $file ]]; then
        words=$("$rulec" describe "$file" 2>/dev/null | sed -n '/^Types:/q; s/^  \([A-Za-z_][A-Za-z0-9_]*\)(.*/\1/p')
    elif ((COMP_CWORD > 3)) && [[ $command =~ ^(run|odds|sim|tune)$ && -f $file ]]; then
        words=$("$rulec" describe "$file" "${COMP_WORDS[3]}" 2>/dev/null |
            sed -n '/^Arguments:/,/^$/s/^  \(var \)\{0,1\}\([A-Za-z_][A-Za-z0-9_]*\):.*/\2=/p')
        compopt -o nospace 2>/dev/null
    fi
    # With no match, the shell offers the names of files.
    mapfile -t COMPREPLY < <(compgen -W "${words-}" -- "$word")
}

complete -o default -F _rulec rulec
