noinst_LTLIBRARIES += libbase.la
libbase_la_LIBADD = $(XXHASH_LIBS)
libbase_la_SOURCES = \
	src/base/arena.c src/base/arena.h \
	src/base/buffer.c src/base/buffer.h \
	src/base/c_locale.c src/base/c_locale.h \
	src/base/cancel.h \
	src/base/clock.c src/base/clock.h \
	src/base/common.h \
	src/base/demangle.c src/base/demangle.h \
	src/base/digest.c src/base/digest.h \
	src/base/embedded.c src/base/embedded.h \
	src/base/error.c src/base/error.h \
	src/base/file.c src/base/file.h \
	src/base/fork.c src/base/fork.h \
	src/base/helper.c src/base/helper.h \
	src/base/log.c src/base/log.h \
	src/base/map.c src/base/map.h \
	src/base/message.c src/base/message.h \
	src/base/narrow_float.h \
	src/base/neutral.h \
	src/base/options.c src/base/options.h \
	src/base/pack.c src/base/pack.h \
	src/base/pool.c src/base/pool.h \
	src/base/process.c src/base/process.h \
	src/base/scratch_dir.c src/base/scratch_dir.h \
	src/base/spin_lock.h \
	src/base/text.c src/base/text.h \
	src/base/thread.c src/base/thread.h
EXTRA_DIST += src/base/embed.sh
