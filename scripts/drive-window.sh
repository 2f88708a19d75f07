# shellcheck shell=bash
# Opens the window on a 1280x720 display of its own, with fresh settings, and operates it by widget name.
# Source it after setup.sh. It sets `work`, a folder that is removed on exit.

work=$(mktemp -d)
mkfifo "$work/display"
Xvfb -displayfd 1 -screen 0 1280x720x24 -nolisten tcp -noreset -fbdir "$work" >"$work/display" 2>/dev/null &
server=$!
program=""
clean_up() {
  # shellcheck disable=SC2086  # the program may have ended
  kill $program $server 2>/dev/null || true
  wait
  rm -r "$work"
}
trap clean_up EXIT
read -r number <"$work/display"
unset WAYLAND_DISPLAY
export DISPLAY=":$number" SOMBRERO_REPORT="$work/report"
export XDG_CONFIG_HOME="$work/config" XDG_DATA_HOME="$work/data" XDG_STATE_HOME="$work/state"

reported() { awk -F '\t' -v name="$1" '$1 == name { value = $2 } END { print value }' "$SOMBRERO_REPORT"; }

# Takes a command to repeat until it succeeds.
wait_until() {
  until "$@"; do
    kill -0 "$program" || { say "The program has ended."; exit 1; }
    sleep 0.05
  done
}

has_reached() { (($(reported "$1") >= $2)); }
is_idle() { [[ $(reported busy) == false ]]; }
has_taken_input() { [[ $(reported "input waiting") == false ]]; }

# Takes a frame's number and a deadline.
has_drawn() {
  ((SECONDS < $2)) || { say "The window has been frozen for five minutes."; exit 1; }
  has_reached frame "$1"
}
pass_frames() { wait_until has_drawn $(($(reported frame) + $1)) $((SECONDS + 300)); }

settle() {
  pass_frames 2
  wait_until has_taken_input
  pass_frames 1
}

# Takes the quality, then the program's arguments.
open_window() {
  mkdir -p "$XDG_CONFIG_HOME/sombrero"
  printf 'quality = "%s"\nhint_seen = true\n' "$1" >"$XDG_CONFIG_HOME/sombrero/settings.toml"
  # shellcheck disable=SC2154  # setup.sh sets it
  "$build/sombrero" "${@:2}" --size 1280x720 &
  program=$!
  wait_until grep -qs '^title' "$SOMBRERO_REPORT"
  xdotool search --name Sombrero windowmove 0 0 windowfocus
  settle
}

close_window() {
  kill -KILL "$program"  # a gentler signal would save the run
  wait "$program" 2>/dev/null || true
  program=""
  rm -rf "$SOMBRERO_REPORT" "$XDG_STATE_HOME"
}

act() {
  xdotool "$@"
  settle
}

press() {
  local x y
  [[ -n $(reported "@$1") ]] || settle # a list takes a frame or two to open
  read -r x y <<<"$(reported "@$1")"
  [[ -n $y ]] || { say "The window shows no widget named $1."; exit 1; }
  act mousemove "$x" "$y"
  act click 1
}

# Presses each widget, and waits for its effect.
click() {
  local widget
  for widget in "$@"; do
    press "$widget"
    settle
    wait_until is_idle
  done
}
