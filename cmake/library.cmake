# liblumat, shared and static: the core and every folder of src/ above it, except the command.
find_package(PkgConfig REQUIRED)
set(dependencies libpng libjpeg libdeflate zlib libzip json-c)
pkg_check_modules(LUMAT_DEPENDENCIES REQUIRED IMPORTED_TARGET ${dependencies})

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} src/*.c)
list(FILTER library_sources EXCLUDE REGEX "^src/(core|derive|cli)/")
add_library(lumat_objects OBJECT ${library_sources})
lumat_target(lumat_objects)
target_compile_definitions(lumat_objects PRIVATE _GNU_SOURCE)
target_link_libraries(lumat_objects PRIVATE PkgConfig::LUMAT_DEPENDENCIES)

set(objects $<TARGET_OBJECTS:lumat_core_objects> $<TARGET_OBJECTS:lumat_objects>)
add_library(lumat_shared SHARED ${objects})
add_library(lumat_static STATIC ${objects})
add_library(lumat::lumat ALIAS lumat_shared)
add_library(lumat::static ALIAS lumat_static)
set_target_properties(lumat_shared PROPERTIES
  EXPORT_NAME lumat VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
set_target_properties(lumat_static PROPERTIES EXPORT_NAME static)
foreach(target lumat_shared lumat_static)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME lumat)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(${target} PRIVATE PkgConfig::LUMAT_DEPENDENCIES ${core_libraries})
endforeach()

# A program of the project's own, which may use the library's private headers.
function(lumat_program target)
  add_executable(${target} ${ARGN})
  lumat_target(${target})
  target_compile_definitions(${target} PRIVATE _GNU_SOURCE)
  target_link_libraries(${target} PRIVATE lumat_static PkgConfig::LUMAT_DEPENDENCIES)
endfunction()

# A module that embeds files or needs flags says so in its own module.cmake.
file(GLOB module_scripts CONFIGURE_DEPENDS src/*/module.cmake)
foreach(script ${module_scripts})
  include(${script})
endforeach()
