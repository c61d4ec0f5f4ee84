.PHONY: play figures-relight

# Starts Debian's client with Minetest Game relit.
play: all
	@tools/need play
	$(BUILD)/lumat relight minetest_game --play

figures-relight: all
	@tools/need test test-all
	$(PYTHON) bench/village.py docs/images/relight.jpg
