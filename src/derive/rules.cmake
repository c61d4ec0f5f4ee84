foreach(name builtin minetest_game voxelibre)
  lumat_embed(rules_${name} ${CMAKE_CURRENT_LIST_DIR}/rules/${name}.rules)
endforeach()
