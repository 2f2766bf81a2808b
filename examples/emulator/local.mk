# tests/emulator builds and runs these as a user would.
EXTRA_DIST += \
	examples/emulator/off_by_one.cu \
	examples/emulator/project/CMakeLists.txt \
	examples/emulator/project/Makefile \
	examples/emulator/project/apply.cu \
	examples/emulator/project/apply.h \
	examples/emulator/project/main.cpp \
	examples/emulator/project/maths.cu
