#!/usr/bin/env bash
# Calls the completion function as Bash does when Tab is pressed.
set -uo pipefail
fpmkit=$1
eval "$("$fpmkit" --completion bash)"
status=0

# Takes the words that should be offered, then the words typed so far.
expect() {
  COMP_WORDS=(fpmkit "${@:2}")
  COMP_CWORD=$(($# - 1))
  _fpmkit
  [[ ${COMPREPLY[*]} == "$1" ]] && return
  echo "\"${COMP_WORDS[*]}\" offers \"${COMPREPLY[*]}\", not \"$1\""
  status=1
}

expect reconstruct rec
expect --iterations reconstruct stack.h5 --ite
expect '' simulate --ite
expect 'auto cpu cuda' reconstruct --device ''
expect 'cpu cuda' reconstruct --device = c
expect 'auto cpu cuda' reconstruct --device =
expect auto reconstruct --upsample ''
expect tissue simulate --phantom t
expect '' reconstruct -o '' # Bash then offers files

flags=$("$fpmkit" reconstruct --help | grep -oP '^  (-\w,)?\K--[\w-]+') || status=1
for flag in $flags; do
  COMP_WORDS=(fpmkit reconstruct "$flag")
  COMP_CWORD=2
  _fpmkit
  [[ " ${COMPREPLY[*]} " == *" $flag "* ]] || { echo "$flag is in the help, but is not offered" && status=1; }
done
exit $status
