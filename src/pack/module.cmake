lumat_embed(minetest_game_names ${CMAKE_CURRENT_LIST_DIR}/minetest_game_names.csv)
lumat_embed(fitted_names ${CMAKE_CURRENT_LIST_DIR}/fitted_names.csv)
lumat_embed(former_names ${CMAKE_CURRENT_LIST_DIR}/former_names.csv)
