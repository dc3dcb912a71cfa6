#!/bin/bash
# Arguments: NAME [ARGUMENTS OF ctr run]. Clears away an earlier container of that name, and becomes the new one.
ctr=(ctr -n k8s.io)
timeout 10 "${ctr[@]}" tasks rm --force "$1" &>/dev/null
timeout 10 "${ctr[@]}" containers rm "$1" &>/dev/null
timeout 10 "${ctr[@]}" snapshots rm "$1" &>/dev/null
(($# == 1)) || exec "${ctr[@]}" run --rm --net-host "${@:2}"
