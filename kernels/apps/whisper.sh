#!/bin/sh
# Usage: sh whisper.sh BACKEND MODEL CLIPS [FLASH-ATTENTION]

here=$(dirname "$0")
backend=$1 model=$2 clips=$3 attention=${4:-}
# shellcheck source=steps.sh
. "$here/steps.sh"

step speak espeak-ng -v en-us -s 150 -f "$here/speech.txt" -w "$scratch/speech.wav"

# Greedy, with no second try at a higher temperature: that would hide garbage, and vary the work.
set -- -m "$model" -l en --beam-size 1 --best-of 1 --no-fallback
if [ "$backend" = cpu ]; then set -- "$@" --no-gpu; fi
# Before 1.8, it was off unless asked for.
if [ "$attention" = on ]; then
  set -- "$@" --flash-attn
elif [ "$attention" = off ] && whisper-cli --help 2>&1 | grep -q -e --no-flash-attn; then
  set -- "$@" --no-flash-attn
fi
while [ "$clips" -gt 0 ]; do
  set -- "$@" -f "$scratch/speech.wav"
  clips=$((clips - 1))
done
step transcribe whisper-cli "$@"
mark end
