libinternal_la_SOURCES += \
	src/config/config.c src/config/config.h \
	src/config/fields.c src/config/fields.h \
	src/config/fields_write.c \
	src/config/json.c src/config/json.h \
	src/config/number.c src/config/number.h \
	src/config/shape.c src/config/shape.h \
	src/config/size_limit.c src/config/size_limit.h \
	src/config/target.c src/config/target.h \
	src/config/value.c src/config/value.h
