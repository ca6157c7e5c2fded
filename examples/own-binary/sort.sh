#!/bin/sh
# Times a sort. Parameters arrive as NAME=VALUE.
lines=${1#lines=}
start=$(date +%s%N)
last=$(seq "$lines" -1 1 | sort -n | tail -n 1)
micros=$((($(date +%s%N) - start) / 1000))
if [ "$last" = "$lines" ]; then check=pass; else check=fail; fi
echo "{\"knowngood\":\"result\",\"check\":\"$check\",\"samples\":{\"latency_us\":[$micros]}}"
echo '{"knowngood":"done"}'
