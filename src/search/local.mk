libinternal_la_SOURCES += \
	src/search/grid.c src/search/grid.h \
	src/search/random.c src/search/random.h \
	src/search/search.c \
	src/search/trials.c src/search/trials.h \
	src/search/walk.c src/search/walk.h
