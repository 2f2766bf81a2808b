#!/bin/sh
# Prints C that holds files as a list of gpuspec_header: embed.sh LIST-NAME FILE...
set -eu
list=$1
shift
echo '#include "base/embedded.h"'
echo "const gpuspec_header ${list}[] = {"
for file; do
    test -r "$file"
    echo "{\"${file##*/}\", (const char *)(const unsigned char[]){"
    od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
    echo '0}},'
done
echo '{NULL, NULL}};'
