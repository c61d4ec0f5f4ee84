-- Builds the scene in scene.json, then shows whatever view.json asks for. A patch in the corner of
-- the screen has the view's number in its green, and counts time in its blue, so that a picture is
-- known to be of the right view, from a client that has not stalled.
local world = minetest.get_worldpath()

local function read_json(name)
    local file = io.open(world .. "/" .. name)
    if not file then return nil end
    local text = file:read("*a")
    file:close()
    return minetest.parse_json(text)
end

local scene = read_json("scene.json")
local low = vector.new(-scene.reach, -scene.reach, -scene.reach)
local high = vector.subtract(vector.multiply(low, -1), 1)
local patch, shown
local ticks = 0

minetest.send_join_message = function() end
minetest.get_server_status = function() end

local function build()
    for _, box in ipairs(scene.boxes or {}) do
        local places = {}
        for x = box.from[1], box.to[1] do
            for y = box.from[2], box.to[2] do
                for z = box.from[3], box.to[3] do
                    places[#places + 1] = {x = x, y = y, z = z}
                end
            end
        end
        minetest.bulk_set_node(places, {name = box.node, param2 = box.param2})
    end
    minetest.fix_light(low, high)
    minetest.safe_file_write(world .. "/built", "")
end

minetest.after(0, minetest.emerge_area, low, high,
    function(_, _, remaining)
        if remaining == 0 then minetest.after(0, build) end
    end)

local function show(player, view)
    player:set_physics_override({speed = 0})
    player:set_pos({x = view.eye[1], y = view.eye[2] - player:get_properties().eye_height,
        z = view.eye[3]})
    player:set_fov(view.fov)
    player:set_look_horizontal(view.yaw)
    player:set_look_vertical(view.pitch)
    player:hud_set_flags({hotbar = false, healthbar = false, crosshair = false, wielditem = false,
        breathbar = false, minimap = false, chat = false})
    player:set_lighting({shadows = {intensity = view.shadows}})
    if scene.black_sky then
        player:set_sky({type = "plain", base_color = "#000000", clouds = false})
        player:set_sun({texture = "blank.png", sunrise_visible = false}) -- A hidden one casts no shadow.
        player:set_moon({visible = false})
        player:set_stars({visible = false})
    end
    if view.number ~= shown then minetest.set_timeofday(view.time) end
    shown, ticks = view.number, ticks + 1
    local text = ("lumat_director_white.png^[multiply:#ff%02x%02x"):format(shown * 4 % 256,
        ticks % 8 * 32)
    local type_field = minetest.features.hud_def_type_field and "type" or "hud_elem_type"
    patch = patch or player:hud_add({[type_field] = "image", position = {x = 0, y = 1},
        scale = {x = 4, y = 4}, z_index = 999, text = text})
    player:hud_change(patch, "text", text)
end

local function step()
    local player, view = minetest.get_connected_players()[1], read_json("view.json")
    if player and view then show(player, view) end
    minetest.after(0.1, step)
end

minetest.after(0, step)
minetest.register_on_joinplayer(function() patch, shown = nil, nil end)
minetest.register_on_player_hpchange(function() return 0 end, true)
