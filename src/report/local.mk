libinternal_la_SOURCES += \
	src/report/effect.c src/report/effect.h \
	src/report/json.c src/report/json.h \
	src/report/page.c src/report/page.h \
	src/report/page_effects.c \
	src/report/page_failures.c \
	src/report/page_progress.c \
	src/report/page_spread.c \
	src/report/page_style.c \
	src/report/plot.c src/report/plot.h \
	src/report/printable.c src/report/printable.h \
	src/report/report.c src/report/report.h \
	src/report/standings.c src/report/standings.h \
	src/report/t4.c \
	src/report/table.c \
	src/report/trial.c src/report/trial.h \
	src/report/wording.c src/report/wording.h
