"""Bringing a file of metrics into a trial's output, with no sidecar and nothing added to the image."""

from collections.abc import Sequence

MARKER = "@meshtune-file "
"""Opens each line that was copied from the file. Where it is used, other output is only a log."""

# Pods have a file each, but processes on one machine may share it: they take turns, and start afresh.
_PREPARE = """\
mkdir -p "$(dirname "$0")"; exec 9>"$0.lock"
if command -v flock >/dev/null; then flock 9; fi
if [ -s "$0" ]; then mv "$0" "$0.$$"; fi
"""
_AT_END = f"""\
"$@"; status=$?
sed 's/^/{MARKER}/' "$0"; exit $status
"""
_LIVE = f"""\
: >"$0"; "$@" & job=$!
until [ "$ended" ]; do
  kill -0 $job 2>/dev/null && sleep 1 || ended=yes
  while IFS= read -r rest; do printf '{MARKER}%s\\n' "$start$rest"; start=; done
  start=$start$rest
done <"$0"
printf '{MARKER}%s\\n' "$start"; wait $job
"""


def copying(path: str, command: Sequence[str], *, live: bool) -> list[str]:
    """The command, with the file's lines printed as they are appended, or else once it has ended."""
    return ["sh", "-c", _PREPARE + (_LIVE if live else _AT_END), path, *command]


def copies(command: Sequence[str]) -> bool:
    return any(MARKER in argument for argument in command)
