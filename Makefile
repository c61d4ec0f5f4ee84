# A short front for CMake. docs/development.md describes each target.
BUILD ?= build
PREFIX ?= /usr/local
SHARED ?= ../shared
WERROR ?= OFF
FUZZ_SECONDS ?= 0
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
# Debian's Python packages are for its own interpreter, which may not be the first on the path.
PYTHON ?= $(shell command -v /usr/bin/python3 || echo python3)
RELEASE = build-release
export BUILD SHARED PYTHON

MAKEFLAGS += --no-print-directory
SANITIZE = -fno-sanitize-recover=all -fsanitize=address,undefined
# A sanitizer's own exit code is 1, which a test of bad input would take for a pass.
SANITIZER_EXIT = ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99
# Address randomisation stops older ThreadSanitizers from starting, and varies a seeded fuzzer's run.
NO_ASLR = $(shell setarch -R true 2>/dev/null && echo setarch -R)

# $(call cmake,FOLDER,TARGETS,OPTIONS)
cmake = cmake -S . -B $(1) --log-level=WARNING -DCMAKE_RULE_MESSAGES=OFF -DCMAKE_TARGET_MESSAGES=OFF \
	-DLUMAT_WERROR=$(WERROR) $(3) >/dev/null && cmake --build $(1) -j $(JOBS) --target $(2)
# $(call clang,FLAGS) gives OPTIONS.
clang = -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=Debug -DLUMAT_WERROR=OFF \
	-DCMAKE_C_FLAGS='-O1 -fno-omit-frame-pointer $(1)'
# $(call cross,NAME,SYSTEM,PROCESSOR,COMPILER) builds the core's checks.
cross = $(call cmake,$(BUILD)-$(1),development,-DLUMAT_CORE_ONLY=ON -DCMAKE_SYSTEM_NAME=$(2) \
	-DCMAKE_SYSTEM_PROCESSOR=$(3) -DCMAKE_C_COMPILER=$(4) -DCMAKE_EXE_LINKER_FLAGS=-static)

.PHONY: all demo development test test-all test-full test-sanitizers test-aarch64 test-windows \
	fuzz lint bench install package figures release clean
.NOTPARALLEL:

all:
	@tools/need build
	@echo "Building $(BUILD)/lumat"
	@$(call cmake,$(BUILD),all)

demo: all
	@cmake --build $(BUILD) --target sample_pack
	@tools/demo $(BUILD)

development: all
	@tools/need test
	@$(call cmake,$(BUILD),development)

test: development
	ctest --test-dir $(BUILD) -j $(JOBS) --output-on-failure
	$(PYTHON) -m pytest -m 'not full'

test-all: test test-full test-compat test-sanitizers test-aarch64 test-windows fuzz

test-full: development node_modules
	@tools/need test-all package
	$(PYTHON) -m pytest -m full

test-sanitizers:
	@tools/need build test sanitizers
	@$(call cmake,$(BUILD)-asan,all development,$(call clang,$(SANITIZE)))
	$(SANITIZER_EXIT) ctest --test-dir $(BUILD)-asan -j $(JOBS) --output-on-failure
	$(SANITIZER_EXIT) BUILD=$(BUILD)-asan $(PYTHON) -m pytest -m 'not full'
	@$(call cmake,$(BUILD)-tsan,lumat threads_test memory_test,$(call clang,-fsanitize=thread))
	$(NO_ASLR) $(BUILD)-tsan/threads_test
	$(NO_ASLR) $(BUILD)-tsan/memory_test
	$(NO_ASLR) $(BUILD)-tsan/lumat bake --all --pack conformance/sources/pbr -j 4 -o $(BUILD)-tsan/baked

test-aarch64: development
	@tools/need aarch64
	@$(call cross,aarch64,Linux,aarch64,aarch64-linux-gnu-gcc)
	LUMAT_FOREIGN='$(BUILD)-aarch64:qemu-aarch64:scalar neon' $(PYTHON) -m pytest tests/portable

test-windows: development
	@tools/need windows
	@$(call cross,windows,Windows,x86_64,x86_64-w64-mingw32-gcc)
	WINEPREFIX='$(abspath $(BUILD)-windows/wine)' WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' \
		LUMAT_FOREIGN='$(BUILD)-windows:wine:scalar sse2 avx2' $(PYTHON) -m pytest tests/portable

fuzz:
	@tools/need build sanitizers
	@$(call cmake,$(BUILD)-fuzz,fuzzers,-DLUMAT_FUZZ=ON $(call clang,$(SANITIZE) -fsanitize=fuzzer-no-link))
	$(NO_ASLR) tools/fuzz $(BUILD)-fuzz $(FUZZ_SECONDS) $(FUZZERS)

lint: WERROR = ON
lint: development node_modules
	@tools/need lint
	tools/lint $(FILES)

bench: development node_modules release
	@tools/need bench test-all
	$(PYTHON) bench/run.py $(BENCH)

node_modules: package-lock.json
	@tools/need test-all
	npm ci --no-audit --no-fund
	@touch $@

install: all
	cmake --install $(BUILD) --prefix '$(PREFIX)'
	@[ -n '$(DESTDIR)' ] || [ "$$(id -u)" != 0 ] || ldconfig || true

package: all
	@tools/need package
	cd $(BUILD) && cpack

figures: development
	$(PYTHON) tools/spec_figures.py $(BUILD)/lumat spec/figures

# Release 0.1.0, built from git for the compatibility tests and the benchmarks.
release:
	@tools/need build
	@tools/release $(RELEASE)

clean:
	rm -rf $(BUILD) $(BUILD)-*

# A part of the project with targets of its own keeps them in a file beside it.
-include $(wildcard */targets.mk tests/*/targets.mk)
