# Read after the build's Makefile. `make -n every-object` prints each compile command of every
# target, built or not.
every_object := $(foreach list,$(filter %_OBJECTS,$(.VARIABLES)),$($(list)))

.PHONY: built-sources every-object always
built-sources: Makefile $(BUILT_SOURCES)
every-object: $(every_object)
$(every_object): always
