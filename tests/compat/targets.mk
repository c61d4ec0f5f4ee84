.PHONY: test-compat

# abidiff needs the debugging information.
test-compat: development release
	@tools/need compat
	@$(call cmake,$(BUILD)-abi,lumat_shared,-DCMAKE_BUILD_TYPE=Debug -DLUMAT_TESTS=OFF)
	LUMAT_DEBUG_LIBRARY=$(BUILD)-abi/liblumat.so $(PYTHON) -m pytest tests/compat
