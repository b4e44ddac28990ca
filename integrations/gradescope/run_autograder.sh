#!/usr/bin/env bash
# Gradescope copies this out of source/ and runs it for each upload.
root="$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)"
[ -d "$root/source" ] || root="$(dirname "$root")"

# Stands if Python cannot start, or is stopped.
mkdir -p "$root/results"
cp "$root/source/failed.json" "$root/results/results.json"

# Well within Gradescope's own ten minutes, after which it would give a zero with no explanation.
PYTHONPATH="$root/source/lib" timeout 300 "$root/stepmark-tools/env/bin/python" -P -m stepmark.integrations.gradescope grade "$root"
exit 0
