check_PROGRAMS += tests/report.test
TESTS += tests/report.test
tests_report_test_LDADD = tests/libsupport.la
tests_report_test_SOURCES = \
	tests/report/formats.c \
	tests/report/page.c \
	tests/report/t4.c \
	tests/report/table.c \
	tests/report/tunings.c tests/report/tunings.h
