#!/bin/sh
# usage: tests/sanitize.sh address|thread [CONFIGURE-ARGUMENT...]
# Runs the C test programs and the command line's tests on the emulator, under AddressSanitizer with
# UBSan or under ThreadSanitizer, in build/sanitize-KIND. TESTS='tests/launch.test' runs fewer.
set -eu

case ${1:-} in
    address) flags='-fsanitize=address,undefined -fno-sanitize-recover=all' ;;
    thread) flags='-fsanitize=thread' ;;
    *) sed -n 's/^# usage/usage/p' "$0" >&2; exit 2 ;;
esac
root=$(CDPATH='' cd "$(dirname "$0")/.." && pwd)
build=$root/build/sanitize-$1
shift

[ -f "$root/configure" ] || autoreconf --install "$root"
mkdir -p "$build"
cd "$build"
[ -f Makefile ] ||
    "$root/configure" --quiet --disable-static CFLAGS="-O1 -g1 -fno-omit-frame-pointer $flags" "$@"

# Reports go to files, since nobody reads what a tuning worker or a forked child prints.
rm -rf reports
mkdir reports
options="log_path=$build/reports/report:allocator_may_return_null=1"
# The leak check of GCC 12 can crash on the thread-local storage of a library that dlopen loaded.
export ASAN_OPTIONS="$options:intercept_tls_get_addr=0" UBSAN_OPTIONS="$options:print_stacktrace=1"
export TSAN_OPTIONS="$options:suppressions=$root/tests/support/races.supp"
export LSAN_OPTIONS="suppressions=$root/tests/support/leaks.supp:print_suppressions=0"
export GPUSPEC_DEVICE=cpu

# shellcheck disable=SC2016 # for make
all_tests='$(filter %.test,$(check_PROGRAMS)) $(CLI_TESTS)'
status=0
make --no-print-directory -j"${JOBS:-$(nproc)}" check TESTS="${TESTS:-$all_tests}" || status=1
if grep -rlE 'ERROR|WARNING: Thread|runtime error' "$build/reports"; then
    echo "sanitize.sh: the files above hold the sanitizer's reports" >&2
    status=1
fi
exit $status
