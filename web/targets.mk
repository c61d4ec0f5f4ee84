# The studio: the library as WebAssembly, and one page around it. docs/studio.md describes it.
WASM = $(BUILD)/wasm
# The linker keeps only what the studio reaches. native/ stands in for the codecs. Calls on disks,
# zips and scans stay undefined, since trees over memory and a callback sink never make them.
WASM_FOLDERS = src/core src/core/kernels src/derive src/base src/store src/pack src/pack/import \
	web/studio/native
WASM_SOURCES = $(filter-out %/json.c %_zip.c %_folder.c,$(wildcard $(WASM_FOLDERS:=/*.c))) \
	$(wildcard src/game/deriv*.c) src/image/decode.c src/image/tga_read.c src/preview/settings.c \
	src/preview/tiles.c
WASM_OBJECTS = $(WASM_SOURCES:%.c=$(WASM)/%.o)
# An instance has one thread, so what is local to a thread is simply static.
WASM_CC = clang --target=wasm32-wasi -O2 -msimd128 -mbulk-memory -mnontrapping-fptoint -msign-ext \
	-D_Thread_local=

.PHONY: studio

test-full bench: studio

studio: all node_modules
	@tools/need studio
	@cmake --build $(BUILD) --target sample_pack
	@$(MAKE) -s $(WASM)/lumat.wasm
	@rm -rf $(WASM)/sample && $(BUILD)/sample_pack $(WASM)/sample
	@$(BUILD)/lumat preview -q '[fill:1x1:white' --pack $(WASM)/sample -o $(WASM)/page.html
	@node web/studio/build.mjs $(WASM) $(BUILD)/studio.html

$(WASM)/%.o: %.c web/targets.mk
	@mkdir -p $(@D)
	$(WASM_CC) -std=c11 -D_GNU_SOURCE -DNDEBUG -ffp-contract=off -fno-math-errno -Wall \
		-Werror=implicit-function-declaration -Iinclude -Isrc -I$(BUILD)/generated \
		$$(pkg-config --cflags json-c) -MMD -MP -c $< -o $@

# The stack lies first, so that overrunning it traps. It has room for the deepest expression.
$(WASM)/lumat.wasm: $(WASM_OBJECTS)
	$(WASM_CC) -mexec-model=reactor -Wl,--stack-first,-z,stack-size=4194304,--strip-all \
		-Wl,--allow-undefined $^ -o $@

-include $(wildcard $(WASM_OBJECTS:.o=.d))
