# shellcheck shell=bash disable=SC2317 # traps call these functions
# Runs the script $0, with the same commands and the same exit code as it has alone, and leaves in the folder $1:
#   failed-*   for each command that failed, its text
#   cut-off    the first command that never ran, because a failure ended the script
#   finished   unless the script got out of the trace, as with exec or an ERR trap of its own
archgrid_trace=$1
archgrid_exit_code=
archgrid_failure_count=0
set --

archgrid_finish() {
  trap - DEBUG ERR
  unset -f exit
  if ((BASHPID == $$)); then : >|"$archgrid_trace/finished"; fi
  builtin exit "$1"
}

# The script does not end at once, but just before its next command, which shows whether there is one.
archgrid_end_soon() {
  trap - ERR
  set +e
  archgrid_exit_code=$1
}

archgrid_on_error() {
  if [[ $- == *e* ]]; then archgrid_end_soon "$1"; fi
}

exit() {
  local code=${1:-$?}
  if [[ $code == 0 ]]; then archgrid_finish 0; fi
  archgrid_end_soon "$code"
  return "$code"
}

# Usage: archgrid_before_command LAST_EXIT_CODE COMMAND LAST_ARGUMENT   The last is only there to keep $_ as it is.
archgrid_before_command() {
  if [[ ${FUNCNAME[1]-} == archgrid_* || ${FUNCNAME[1]-} == exit ]]; then return; fi
  if [[ -n $archgrid_exit_code ]]; then
    if [[ $2 != archgrid_* ]]; then printf '%s\n' "$2" >>"$archgrid_trace/cut-off"; fi
    archgrid_finish "$archgrid_exit_code"
  fi
  if (($1 != 0)); then
    archgrid_failure_count=$((archgrid_failure_count + 1))
    printf %s "$(<"$archgrid_trace/running")" >|"$archgrid_trace/failed-$BASHPID-$archgrid_failure_count"
  fi
  printf %s "$2" >|"$archgrid_trace/running"
}

set -o errtrace -o functrace
trap '{ archgrid_on_error "$?"; } 2>/dev/null' ERR
trap '{ archgrid_before_command "$?" "$BASH_COMMAND" "$_"; } 2>/dev/null' DEBUG
# shellcheck source=/dev/null
source "$0"
archgrid_finish "$?"
