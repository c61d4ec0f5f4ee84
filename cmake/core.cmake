# lumat::core: the evaluator and the deriver. They need only the C runtime and the system's lock.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/core/*.c src/derive/*.c)
add_library(lumat_core_objects OBJECT ${core_sources})
lumat_target(lumat_core_objects)
include(src/derive/rules.cmake OPTIONAL)

if(NOT MSVC)
  # The float kernels count on the vectoriser, whatever the host's build type.
  set_property(SOURCE src/core/kernels/sse2.c src/core/kernels/avx2.c src/core/kernels/neon.c
    PROPERTY COMPILE_OPTIONS -O3)
endif()
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$" AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  set_property(SOURCE src/core/kernels/avx2.c APPEND PROPERTY COMPILE_OPTIONS
    $<IF:$<BOOL:${MSVC}>,/arch:AVX2,-mavx2>)
  if(MINGW AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
    # GCC does not align the Windows stack for AVX, yet spills to it with aligned moves.
    set_property(SOURCE src/core/kernels/avx2.c APPEND PROPERTY COMPILE_OPTIONS
      -Wa,-muse-unaligned-vector-move)
  endif()
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(i.86|x86_64)$" AND NOT MSVC)
  # The x87 keeps extra precision, which would change Luanti's roundings.
  target_compile_options(lumat_core_objects PRIVATE -msse2 -mfpmath=sse)
endif()

set(core_libraries Threads::Threads)
if(UNIX)
  list(APPEND core_libraries m)
endif()

add_library(lumat_core STATIC $<TARGET_OBJECTS:lumat_core_objects>)
add_library(lumat::core ALIAS lumat_core)
set_target_properties(lumat_core PROPERTIES EXPORT_NAME core)
target_include_directories(lumat_core PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(lumat_core PUBLIC ${core_libraries})

# lumat::core_dll: the same as a DLL. Its objects are its own, as they carry export marks.
if(WIN32)
  add_library(lumat_core_dll SHARED EXCLUDE_FROM_ALL ${core_sources})
  add_library(lumat::core_dll ALIAS lumat_core_dll)
  lumat_target(lumat_core_dll)
  target_compile_definitions(lumat_core_dll PRIVATE LUMAT_BUILDING_DLL INTERFACE LUMAT_USING_DLL)
  target_include_directories(lumat_core_dll PUBLIC ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(lumat_core_dll PRIVATE $<$<BOOL:${MINGW}>:-static-libgcc>)
endif()
