#!/bin/sh
# usage: run.sh FUZZER SEEDS WORK SECONDS [READER...]
# Fuzzes each reader, by default all. WORK keeps their inputs, logs and findings between runs.
set -eu
fuzzer=$1 seeds=$2 work=$3 seconds=$4
shift 4
if [ $# = 0 ]; then
    for words in "$seeds"/*.dict; do set -- "$@" "$(basename "$words" .dict)"; done
fi

status=0
for reader; do
    mkdir -p "$work/$reader/corpus"
    cd "$work/$reader"
    if FUZZ_READER=$reader "$fuzzer" -max_total_time="$seconds" -timeout=10 -max_len=16384 \
        -malloc_limit_mb=256 -close_fd_mask=3 -dict="$seeds/$reader.dict" \
        corpus "$seeds/$reader" >log 2>&1; then
        echo "$reader: $(tail -n 1 log)"
    else
        echo "$reader: FAILED; see $PWD/log"
        status=1
    fi
done
exit $status
