libinternal_la_SOURCES += \
	src/device/arguments.c src/device/arguments.h \
	src/device/device.c src/device/device.h \
	src/device/driver.c src/device/driver.h \
	src/device/function.c src/device/function.h \
	src/device/geometry.c src/device/geometry.h \
	src/device/image.c src/device/image.h \
	src/device/launch.c \
	src/device/memory.c \
	src/device/module.c src/device/module.h \
	src/device/variables.c src/device/variables.h
