// Each script asks `quorate completion SHELL -- WORD...` for the words that fit, and falls back to file names.
export const SCRIPTS = {
  bash: `_quorate() {
  local IFS=$'\\n'
  COMPREPLY=($(quorate completion bash -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null))
}
complete -o default -F _quorate quorate`,
  zsh: `#compdef quorate
_quorate() {
  local -a found
  found=(\${(f)"$(quorate completion zsh -- "\${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#found )); then compadd -- $found; else _files; fi
}
if [[ $funcstack[1] == _quorate ]]; then _quorate; else compdef _quorate quorate; fi`,
  fish: `function __quorate_complete
  set -l current (commandline -ct)
  set -l found (quorate completion fish -- (commandline -opc)[2..] "$current" 2>/dev/null)
  if set -q found[1]; printf '%s\\n' $found; else; __fish_complete_path "$current"; end
end
complete -c quorate -f -a '(__quorate_complete)'`,
} as const;
