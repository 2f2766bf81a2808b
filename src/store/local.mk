libinternal_la_SOURCES += \
	src/store/bundle.c src/store/bundle.h \
	src/store/cache.c src/store/cache.h \
	src/store/lease.c src/store/lease.h \
	src/store/results.c src/store/results.h \
	src/store/upkeep.c
