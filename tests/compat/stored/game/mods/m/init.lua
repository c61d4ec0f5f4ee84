core.register_node("m:rock", {tiles = {"rock.png^[transformFX", "rock.png"}, groups = {cracky = 3}})
core.register_node("m:lamp", {tiles = {{name = "rock.png", color = "red"}}, light_source = 9})
core.register_craftitem("m:chip", {inventory_image = "rock.png^[brighten"})
