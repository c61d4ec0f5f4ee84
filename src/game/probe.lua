-- The mod that `lumat scan` adds to its temporary world. It writes the definitions as game.json
-- has them; the scanner adds the media folders and applies override.txt.

-- A game's first_mod has run this file already.
if core.lumat_scan_has_begun then
	return
end
core.lumat_scan_has_begun = true

local function keep_private()
	core.settings:set_bool("server_announce", false)
	assert(core.settings:get("bind_address") == "127.0.0.1",
		"the server is not bound to loopback: it ignored --config, or a mod changed bind_address")
end
keep_private()

local engine = core.get_version().project .. " " .. core.get_version().string
core.log("info", "lumat_scan: running in " .. engine)

-- Once the mods have loaded, the engine only tracks whose callback it last began. The log gets that
-- too, so that a hang can be put down to a mod.
local log, set_last_run_mod = core.log, core.set_last_run_mod
local this_mod, called_mod = "lumat_scan", nil
function core.set_last_run_mod(name)
	called_mod = type(name) == "string" and name ~= this_mod and core.get_modpath(name) and name or nil
	log("info", "lumat_scan: calling " .. (called_mod or "-"))
	return set_last_run_mod(name)
end

local function acting_mod()
	local loading = core.get_current_modname()
	return loading ~= "" and loading or called_mod
end

-- core.write_json cannot tell an empty list from an empty object, and mods may replace it.
local function text(value)
	if type(value) == "string" or type(value) == "number" then
		return '"' .. tostring(value):gsub('[%z\1-\31"\\]', function(character)
			return ("\\u%04x"):format(character:byte())
		end) .. '"'
	end
end

local function finite(value)
	value = tonumber(value)
	return value and value - value == 0 and value or nil
end

local function truncated(value)
	return (math.modf(finite(value) or 0))
end

local function number(value)
	return finite(value) and ("%.14g"):format(value)
end

local function whole(value)
	return finite(value) and ("%d"):format(math.max(0, math.min(truncated(value), 65535)))
end

local function colour(value)
	local ok, name = pcall(core.colorspec_to_colorstring, value)
	return value and ok and text(name) or nil
end

-- The members are JSON already.
local function object(members)
	local parts = {}
	for key, value in pairs(members) do
		parts[#parts + 1] = text(key) .. ":" .. value
	end
	return "{" .. table.concat(parts, ",") .. "}"
end

local function list(values, encode)
	if type(values) ~= "table" then
		return nil
	end
	local parts = {}
	for i, value in ipairs(values) do
		parts[i] = encode(value) or '""'
	end
	return "[" .. table.concat(parts, ",") .. "]"
end

local function animation(value)
	if type(value) == "table" and (value.type == "vertical_frames" or value.type == "sheet_2d") then
		return object({
			type = text(value.type),
			aspect_w = whole(value.aspect_w),
			aspect_h = whole(value.aspect_h),
			length = number(value.length),
			frames_w = whole(value.frames_w),
			frames_h = whole(value.frames_h),
			frame_length = number(value.frame_length),
		})
	end
end

local function switch(value)
	return type(value) == "boolean" and tostring(value) or nil
end

local function tile(value)
	if type(value) ~= "table" then
		return text(value)
	end
	return object({
		name = text(value.image) or text(value.name) or '""',
		color = colour(value.color),
		animation = animation(value.animation),
		align_style = text(value.align_style),
		scale = whole(value.scale),
		backface_culling = switch(value.backface_culling),
		tileable_horizontal = switch(value.tileable_horizontal),
		tileable_vertical = switch(value.tileable_vertical),
	})
end

local function is_at_least(major, minor)
	local its_major, its_minor = core.get_version().string:match("(%d+)%.(%d+)")
	return (tonumber(its_major) or major) * 1000 + (tonumber(its_minor) or minor) >= major * 1000 + minor
end

-- A table, with an animation, is taken from 5.15 on.
local function item_image(value)
	if type(value) ~= "table" then
		return text(value)
	end
	return is_at_least(5, 15) and tile({name = value.name, animation = value.animation}) or nil
end

-- Older servers take every value of a list of tiles, whatever its key; newer ones stop at the first
-- gap. Watching the engine read one tells which this is.
local function reads_every_tile()
	local was_read = false
	core.nodedef_default.special_tiles = {stray = setmetatable({}, {__index = function()
		was_read = true
	end})}
	core.override_item("air", {})
	core.nodedef_default.special_tiles = nil
	core.override_item("air", {})
	return was_read
end
local each_tile = reads_every_tile() and pairs or ipairs

local function tile_list(values)
	if type(values) ~= "table" then
		return nil
	end
	local taken = {}
	for _, value in each_tile(values) do
		if #taken < 6 then
			taken[#taken + 1] = value
		end
	end
	return list(taken, tile)
end

-- Ratings travel as signed 16-bit integers.
local function groups(values)
	local ratings = {}
	for name, value in pairs(type(values) == "table" and values or {}) do
		local rating = (truncated(value) + 32768) % 65536 - 32768
		if rating ~= 0 and text(name) then
			ratings[tostring(name)] = number(rating)
		end
	end
	return object(ratings)
end

local function box(value)
	local corners = {}
	for i = 1, 6 do
		corners[i] = type(value) == "table" and number(value[i]) or "0"
	end
	return "[" .. table.concat(corners, ",") .. "]"
end

-- One box, or a list of them.
local function boxes(value)
	if type(value) == "table" and #value == 6 and tonumber(value[1]) then
		value = {value}
	end
	return list(value, box)
end

local box_fields = {
	fixed = {"fixed"},
	leveled = {"fixed"},
	wallmounted = {"wall_top", "wall_bottom", "wall_side"},
	connected = {"fixed", "disconnected", "disconnected_sides"},
}
for _, side in ipairs({"top", "bottom", "right", "left", "back", "front"}) do
	table.insert(box_fields.connected, "connect_" .. side)
	table.insert(box_fields.connected, "disconnected_" .. side)
end

local function node_box(value)
	if type(value) ~= "table" or not box_fields[value.type] then
		return nil
	end
	local members = {type = text(value.type)}
	for _, field in ipairs(box_fields[value.type]) do
		if type(value[field]) == "table" then
			members[field] = boxes(value.type == "wallmounted" and {value[field]} or value[field])
		end
	end
	return object(members)
end

local function byte(value)
	return finite(value) and number(truncated(value) % 256)
end

local function names(value)
	return list(type(value) == "string" and {value} or value, text)
end

local function sounds(values)
	local members = {}
	for _, event in ipairs(type(values) == "table" and {"footstep", "dig", "dug", "place"} or {}) do
		local name = values[event]
		if type(name) == "table" then
			name = name.name
		end
		members[event] = name ~= "" and name ~= "__group" and text(name) or nil
	end
	return object(members)
end

local function set_of(words)
	local set = {}
	for word in words:gmatch("%S+") do
		set[word] = word
	end
	return set
end

-- The engine takes any other word as "normal", and as "none".
local drawtypes = set_of([[normal airlike liquid flowingliquid glasslike glasslike_framed
	glasslike_framed_optional allfaces allfaces_optional torchlike signlike plantlike firelike fencelike
	raillike nodebox mesh plantlike_rooted]])
local paramtypes = set_of([[none full flowingliquid facedir wallmounted leveled degrotate meshoptions color
	colorfacedir colorwallmounted glasslikeliquidlevel colordegrotate ]]
	.. (core.dir_to_fourdir and "4dir color4dir" or ""))
local alpha_modes = set_of("opaque clip blend")

local solid = {normal = true, liquid = true, flowingliquid = true}
solid.nodebox = is_at_least(5, 9)
solid.mesh = solid.nodebox

local function texture_alpha(node)
	local mode, drawtype = node.use_texture_alpha, drawtypes[node.drawtype] or "normal"
	if alpha_modes[mode] then
		return mode
	elseif mode == true then
		return drawtype == "normal" and "clip" or "blend"
	elseif finite(node.alpha) and truncated(node.alpha) ~= 255 then
		return "blend"
	end
	return solid[drawtype] and "opaque" or "clip"
end

local tile_lists = {"tiles", "overlay_tiles", "special_tiles"}
local animation_types = {none = true, vertical_frames = true, sheet_2d = true}

local function check_colour(value, place, note)
	if type(value) == "string" and value ~= "" and not colour(value) then
		note("%s has the unknown color %q", place, value)
	end
end

local function check_tile(value, place, note)
	if not (value.name or value.image) and value[1] then
		note("%s is a table with no name, so it is empty", place)
	end
	local kind = type(value.animation) == "table" and tostring(value.animation.type)
	if kind and not animation_types[kind] then
		note("%s stands still: its animation's type is %s, not vertical_frames or sheet_2d", place, kind)
	end
	check_colour(value.color, place, note)
end

local function check_words(node, note)
	local choices = {drawtype = drawtypes, paramtype2 = paramtypes, use_texture_alpha = alpha_modes}
	for field, known in pairs(choices) do
		if type(node[field]) == "string" and not known[node[field]] then
			note("this server knows no %s %q", field, node[field])
		end
	end
	local kind = node.drawtype == "nodebox" and type(node.node_box) == "table" and node.node_box.type
	if kind ~= false and kind ~= "regular" and not box_fields[kind] then
		note("node_box has the unknown type %s, so it is a whole cube", tostring(kind))
	end
	for old, new in pairs({tile_images = "tiles", special_materials = "special_tiles"}) do
		if node[old] and not node[new] then
			note("%s is no longer read; call it %s", old, new)
		end
	end
end

local function check_properties(node, note)
	for name, value in pairs(type(node.groups) == "table" and node.groups or {}) do
		if tostring(name):find("^lumat_") and finite(value) ~= truncated(value) then
			note("the group %s = %s is not a whole number; lengths are in thousandths", name, tostring(value))
		end
	end
	local material = node._material
	if type(material) == "table" and not core.get_modpath("lumat") then
		for _, name in ipairs({"chamfer", "chamfer_profile", "motes", "wave", "displace"}) do
			if material[name] ~= nil then
				return note("_material does nothing without the mod lumat")
			end
		end
	end
end

-- What the engine drops without a word, and so leaves no other trace in the scan.
local function mistakes(node)
	local found = {}
	local function note(message, ...)
		found[#found + 1] = message:format(...)
	end
	for _, field in ipairs(tile_lists) do
		local tiles = node[field]
		if type(tiles) == "table" and not tiles.name then
			local count = 0
			for i, value in ipairs(tiles) do
				if type(value) == "table" then
					check_tile(value, ("%s[%d]"):format(field, i), note)
				end
				count = i
			end
			if table.maxn(tiles) > count and count < 6 then
				note("%s[%d] is nil, so Luanti ignores or misplaces the tiles after it", field, count + 1)
			end
		elseif tiles and tiles ~= "" then
			note("%s is one tile, not a list, so Luanti ignores it or misreads it; put it in braces", field)
		end
	end
	check_colour(node.color, "the node", note)
	check_words(node, note)
	check_properties(node, note)
	table.sort(found)
	return found[1] and list(found, text)
end

-- The mod that first registered each definition. The engine gives "??" for one that a callback
-- registers, and credits a mod that merely wraps another's definition and registers it again.
local registrars = {}
local function note_registrar(definition)
	if type(definition) == "table" then
		registrars[definition] = registrars[definition] or acting_mod()
	end
end

local function origin(definition)
	return registrars[definition] or definition.mod_origin
end

local function item(definition, changed_by)
	local members = {
		type = text(definition.type),
		mod = text(origin(definition)),
		changed_by = text(changed_by),
		groups = groups(definition.groups),
		color = colour(definition.color),
		palette = text(definition.palette),
		inventory_image = item_image(definition.inventory_image),
		inventory_overlay = item_image(definition.inventory_overlay),
		wield_image = item_image(definition.wield_image),
		wield_overlay = item_image(definition.wield_overlay),
	}
	if definition.type == "node" then
		members.mistakes = mistakes(definition)
		members.drawtype = text(drawtypes[definition.drawtype])
		members.paramtype2 = text(paramtypes[definition.paramtype2])
		members.use_texture_alpha = text(texture_alpha(definition))
		members.waving = whole(definition.waving)
		members.light_source = whole(definition.light_source)
		members.tiles = tile_list(definition.tiles)
		members.overlay_tiles = tile_list(definition.overlay_tiles)
		members.special_tiles = tile_list(definition.special_tiles)
		members.node_box = definition.drawtype == "nodebox" and node_box(definition.node_box) or nil
		members.mesh = definition.drawtype == "mesh" and text(definition.mesh) or nil
		members.visual_scale = number(definition.visual_scale)
		members.leveled = byte(definition.leveled)
		members.leveled_max = byte(definition.leveled_max)
		members.place_param2 = byte(definition.place_param2)
		members.connects_to = names(definition.connects_to)
		members.connect_sides = names(definition.connect_sides)
		members.sounds = sounds(definition.sounds)
	end
	return object(members)
end

local function entity(definition)
	local initial = type(definition.initial_properties) == "table" and definition.initial_properties or {}
	local visual = initial.visual or definition.visual or "sprite"
	-- These visuals show an item, and have no texture of their own.
	local is_item = visual == "item" or visual == "wielditem" or visual == "node"
	return object({
		mod = text(origin(definition)),
		visual = text(visual),
		textures = not is_item and list(initial.textures or definition.textures, text) or nil,
	})
end

-- The engine copies a definition when it is registered or overridden. Mods often change or reuse
-- the tables afterwards, which no client sees, so the record is taken at the same moments.
local recorded, changers = {}, {}
local function record(definition, changed_by)
	changers[definition.name] = changed_by
	recorded[definition.name] = item(definition, changed_by)
end

for _, definition in pairs(core.registered_items) do
	registrars[definition] = definition.mod_origin
	record(definition)
end
for _, definition in pairs(core.registered_entities) do
	registrars[definition] = definition.mod_origin
end

local register_item, override_item = core.register_item, core.override_item

function core.register_item(name, definition, ...)
	register_item(name, definition, ...)
	definition = core.registered_items[tostring(name):gsub("^:", "")] or definition
	note_registrar(definition)
	record(definition)
end

local register_entity = core.register_entity

function core.register_entity(name, definition, ...)
	note_registrar(definition)
	return register_entity(name, definition, ...)
end

local function has_textures(changes)
	return changes.tiles or changes.overlay_tiles or changes.special_tiles or changes.palette
		or changes.inventory_image or changes.inventory_overlay or changes.wield_image or changes.wield_overlay
end

function core.override_item(name, changes, ...)
	-- The engine's refusal blames its caller, and a tail call keeps that from being this file.
	if not core.registered_items[name] then
		return override_item(name, changes, ...)
	end
	override_item(name, changes, ...)
	local definition, mod = core.registered_items[name], acting_mod()
	local retextures = has_textures(changes) and mod ~= origin(definition)
	record(definition, retextures and mod or changers[definition.name])
end

-- Media that every client will get. Its file may lie in this world, so the scan keeps the bytes.
local added_media, dynamic_add_media = {}, core.dynamic_add_media
local encode_base64, open = core.encode_base64, io.open

local function record_media(options)
	local name = options.filename or tostring(options.filepath):match("[^/\\]*$")
	if options.ephemeral or options.to_player or not name:find("^[%w_.-]+$") or name:find("%.ogg$") then
		return
	end
	local data = options.filedata
	local file = not data and open(options.filepath, "rb")
	if file then
		data = file:read("*a")
		file:close()
	end
	local digits = data and encode_base64(data)
	added_media[name] = digits and text(digits .. ("="):rep(-#digits % 4))
end

function core.dynamic_add_media(options, ...)
	local accepted = dynamic_add_media(options, ...)
	if accepted then
		record_media(type(options) == "table" and options or {filepath = options})
	end
	return accepted
end

local function write_scan()
	local items, entities, mods, aliases = {}, {}, {}, {}
	for name, definition in pairs(core.registered_items) do
		items[name] = recorded[name] or item(definition)
	end
	for name, definition in pairs(core.registered_entities) do
		entities[name] = entity(definition)
	end
	for name, target in pairs(core.registered_aliases) do
		aliases[tostring(name)] = target ~= "" and text(target) or nil
	end
	for _, name in ipairs(core.get_modnames()) do
		mods[#mods + 1] = object({name = text(name), path = text(core.get_modpath(name))})
	end
	assert(core.safe_file_write(core.get_worldpath() .. "/scan.json", object({
		format = text("lumat-game"),
		version = 1,
		shapes = "true",
		engine = text(engine),
		base = text(core.get_builtin_path() .. "/../textures/base/pack"),
		mods = list(mods, tostring),
		items = object(items),
		entities = object(entities),
		aliases = object(aliases),
		added_media = object(added_media),
	})), "cannot write the scan")
	log("action", "lumat_scan: finished")
	core.request_shutdown()
end

-- Some mods finish their definitions in the server's first steps, before any player can join. The
-- server steps on for a moment after a mod's error, so every step so far must have run to its end.
local function scan_after_first_steps()
	local begun, ended = 0, 0
	core.register_globalstep(function()
		begun = begun + 1
	end)
	table.insert(core.registered_globalsteps, 1, table.remove(core.registered_globalsteps))
	core.register_globalstep(function()
		ended = ended + 1
		if begun == 2 and ended == 2 then
			write_scan()
		end
	end)
end

-- The other mods' callbacks are still to come, and may change settings or add steps too.
local function on_mods_loaded()
	keep_private()
	local callbacks = core.registered_on_mods_loaded
	local last = callbacks[#callbacks]
	if last == on_mods_loaded then
		return scan_after_first_steps()
	end
	local function last_then_scan(...)
		last(...)
		keep_private()
		scan_after_first_steps()
	end
	core.callback_origins[last_then_scan] = core.callback_origins[last]
	callbacks[#callbacks] = last_then_scan
end
core.register_on_mods_loaded(on_mods_loaded)
