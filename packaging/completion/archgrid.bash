# shellcheck shell=bash
_archgrid() {
  local word=${COMP_WORDS[COMP_CWORD]} candidate
  COMPREPLY=()
  while read -r candidate; do
    # Options are offered only after a dash, so that file names are otherwise.
    if [[ $candidate == "$word"* && ($candidate != -* || -n $word) ]]; then COMPREPLY+=("$candidate"); fi
  done < <(archgrid complete -- "${COMP_WORDS[@]:0:COMP_CWORD}")
}
complete -o default -F _archgrid archgrid
