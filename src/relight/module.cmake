lumat_embed(relight_lumat_glsl ${PROJECT_SOURCE_DIR}/shaders/lumat.glsl)
foreach(part hook carrier surface light shade water main)
  lumat_embed(relight_${part}_glsl ${CMAKE_CURRENT_LIST_DIR}/glsl/${part}.glsl)
endforeach()
