libinternal_la_SOURCES += \
	src/search/evidence.c src/search/evidence.h \
	src/search/features.c src/search/features.h \
	src/search/fit.c src/search/fit.h \
	src/search/gaussian.c src/search/gaussian.h \
	src/search/grid.c src/search/grid.h \
	src/search/model.c src/search/model.h \
	src/search/random.c src/search/random.h \
	src/search/rows.h \
	src/search/scout.c src/search/scout.h \
	src/search/search.c \
	src/search/shortlist.c src/search/shortlist.h \
	src/search/trials.c src/search/trials.h \
	src/search/walk.c src/search/walk.h
