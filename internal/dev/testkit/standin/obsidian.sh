#!/usr/bin/env bash
# The stand-in's command-line interface. It sends the app its arguments, each ended by a NUL,
# after their number. It prints the answer and exits 0, whatever that says.
read -r port <"${0%/*}/port"
exec 3<>"/dev/tcp/127.0.0.1/$port"
printf '%s\0' "$#" "$@" >&3
exec cat <&3
