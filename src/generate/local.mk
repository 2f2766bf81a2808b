libinternal_la_SOURCES += \
	src/generate/declarations.c \
	src/generate/defines.c src/generate/defines.h \
	src/generate/emitting.c \
	src/generate/expressions.c \
	src/generate/generate.c src/generate/generate.h \
	src/generate/globals.c \
	src/generate/inputs.c \
	src/generate/literal.c src/generate/literal.h \
	src/generate/lua_value.c src/generate/lua_value.h \
	src/generate/origin.c src/generate/origin.h \
	src/generate/sandbox.c src/generate/sandbox.h \
	src/generate/shapes.c \
	src/generate/stable_library.c src/generate/stable_library.h \
	src/generate/struct_source.c \
	src/generate/template.c src/generate/template.h \
	src/generate/translate.c src/generate/translate.h \
	src/generate/writer.c src/generate/writer.h
