libinternal_la_SOURCES += \
	src/tune/candidate.c src/tune/candidate.h \
	src/tune/choices.c \
	src/tune/crew.c src/tune/crew.h \
	src/tune/finals.c \
	src/tune/journal.c \
	src/tune/ledger.c src/tune/ledger.h \
	src/tune/loop.c \
	src/tune/protocol.c src/tune/protocol.h \
	src/tune/result.c \
	src/tune/rig.c src/tune/rig.h \
	src/tune/session.h \
	src/tune/space.c src/tune/space.h \
	src/tune/team.c \
	src/tune/tune.c

# It goes beside the library, which looks for it there.
helperdir = $(pkglibdir)
helper_PROGRAMS = gpuspec-worker
gpuspec_worker_LDADD = libinternal.la
gpuspec_worker_SOURCES = \
	src/tune/worker/check.c \
	src/tune/worker/image.c \
	src/tune/worker/main.c \
	src/tune/worker/timing.c \
	src/tune/worker/worker.h
