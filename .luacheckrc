std = "luajit"
max_line_length = 110
globals = {"lumat"}
read_globals = {
	table = {fields = {"copy"}},
	core = {
		other_fields = true,
		fields = {
			register_item = {read_only = false},
			override_item = {read_only = false},
			register_entity = {read_only = false},
			dynamic_add_media = {read_only = false},
			lumat_scan_has_begun = {read_only = false},
			nodedef_default = {read_only = false, other_fields = true},
			set_last_run_mod = {read_only = false},
			registered_on_mods_loaded = {read_only = false, other_fields = true},
			callback_origins = {read_only = false, other_fields = true},
		},
	},
}
files["bench/director.lua"] = {globals = {"minetest"}, read_globals = {"vector"}}
