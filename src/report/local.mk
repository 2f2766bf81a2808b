libinternal_la_SOURCES += \
	src/report/json.c src/report/json.h \
	src/report/page.c \
	src/report/printable.c src/report/printable.h \
	src/report/report.c src/report/report.h \
	src/report/standings.c src/report/standings.h \
	src/report/t4.c \
	src/report/table.c \
	src/report/trial.c src/report/trial.h \
	src/report/wording.c src/report/wording.h
