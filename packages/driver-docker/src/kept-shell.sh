# shellcheck shell=bash
# Runs commands, one after another. A request is a line of sizes, and then words of those sizes: a trailer, an entry for
# the environment, the input in base64, and the command. Both outputs then end with the trailer and the exit status.
decode() { [[ ! $1 ]] || printf %s "$1" | base64 -d; }
run() { export "${1?}" && exec -- "${@:2}"; }

while read -ra sizes; do
  words=()
  for size in "${sizes[@]}"; do
    word=
    ((size == 0)) || LC_ALL=C read -rN "$size" word || exit
    words+=("$word")
  done
  # Each `cat` waits for whatever the command has left writing, which would otherwise end up in the next one's output.
  {
    decode "${words[2]}" 2>/dev/null 3>&- | run "${words[1]}" "${words[@]:3}" 2>&1 >&3 3>&- | cat >&2
    exit "${PIPESTATUS[1]}"
  } 3>&1 | cat
  printf -v trailer '%s%3d' "${words[0]}" "${PIPESTATUS[0]}"
  printf %s "$trailer"
  printf %s "$trailer" >&2
done
