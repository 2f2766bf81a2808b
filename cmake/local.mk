cmakedir = $(libdir)/cmake/gpuspec
cmake_DATA = gpuspec-config.cmake gpuspec-config-version.cmake
CLEANFILES += $(cmake_DATA)
EXTRA_DIST += cmake/gpuspec-config.cmake.in cmake/gpuspec-config-version.cmake.in

CMAKE_SUBSTITUTIONS = cmakedir bindir libdir includedir templatedir STATIC_LIBS VERSION
$(cmake_DATA): %: $(srcdir)/cmake/%.in Makefile
	$(AM_V_GEN)$(call SUBSTITUTE,$(CMAKE_SUBSTITUTIONS)) $< >$@
