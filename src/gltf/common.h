/* Names and options, for all of the glTF module. */
#ifndef LUMAT_GLTF_COMMON_H
#define LUMAT_GLTF_COMMON_H

#include "base/json.h"
#include "base/notes.h"
#include "base/ordered.h"

#include <lumat/gltf.h>

#define EXT_RMO "OE_materials_roughnessMetallicOcclusion"
#define EXT_RMO_TEXTURE "roughnessMetallicOcclusionTexture"
#define EXT_LABPBR "LUMAT_materials_labpbr"
#define EXT_COMPANIONS "LUMAT_materials_companions"
#define EXT_SPECULAR "KHR_materials_specular"
#define EXT_SCATTERING "KHR_materials_diffuse_transmission"
#define EXT_SPEC_GLOSS "KHR_materials_pbrSpecularGlossiness"
#define EXT_TRANSFORM "KHR_texture_transform"
#define EXT_IOR "KHR_materials_ior"
#define EXT_STRENGTH "KHR_materials_emissive_strength"
#define EXT_TRANSMISSION "KHR_materials_transmission"
#define EXT_VOLUME "KHR_materials_volume"

#define GLTF_ASSET "{\"version\":\"2.0\",\"generator\":\"lumat " LUMAT_VERSION "\"}"

enum { GL_UNSIGNED_INT = 5125, GL_FLOAT = 5126, GL_VERTICES = 34962, GL_INDICES = 34963 };
enum { GL_NEAREST = 9728, GL_LINEAR = 9729, GL_NEAREST_MIPMAP = 9986, GL_LINEAR_MIPMAP = 9987 };
enum { GL_REPEAT = 10497 };

/* "albedo", "normal" or "specular", as the two LUMAT_ extensions name a plane. */
const char *lumat_gltf_plane_key(int plane);

/* Copies the caller's options and fills in the defaults. */
lumat_status lumat_gltf_settle(const lumat_gltf_options *given, lumat_gltf_options *out,
                               lumat_error *error);
/* Encodes and frees the bitmap. */
lumat_status lumat_gltf_encode(const lumat_gltf_options *options, lumat_bitmap *bitmap,
                               lumat_bytes *png, lumat_error *error);
/* Uninitialised texels, unless they would pass a limit. */
lumat_status lumat_gltf_bitmap(const lumat_gltf_options *options, uint64_t width, uint64_t height,
                               lumat_bitmap *out, lumat_error *error);
/* Warns of a file that is too large for a Luanti server to send. */
void lumat_gltf_check_media_size(const lumat_gltf_options *options, const char *file,
                                 uint64_t size);
void lumat_gltf_warn_of_rmo(const lumat_gltf_options *options, const char *file);

/* Whether the path ends in .glb, in either case of letters. */
bool lumat_gltf_is_binary_path(const char *path);
/* The last part of a path, and the length of that without its ending. */
const char *lumat_gltf_file_name(const char *path, size_t *stem_length);

#endif
