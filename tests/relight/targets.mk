.PHONY: play

# Starts Debian's client with Minetest Game relit.
play: all
	@tools/need play
	$(BUILD)/lumat relight minetest_game --play
