noinst_LTLIBRARIES += libptx.la
libptx_la_SOURCES = \
	src/ptx/body.c src/ptx/body.h \
	src/ptx/constant.c src/ptx/constant.h \
	src/ptx/declaration.c \
	src/ptx/extract.c src/ptx/extract.h \
	src/ptx/fat_binary.c src/ptx/fat_binary.h \
	src/ptx/grammar.h \
	src/ptx/join.c \
	src/ptx/lexer.c src/ptx/lexer.h \
	src/ptx/link.c src/ptx/link.h \
	src/ptx/mentions.c \
	src/ptx/module.c src/ptx/module.h \
	src/ptx/type.c src/ptx/type.h
