// Goes before the client's own node shader, whose text is not changed. Its main() becomes a
// function, whose parameters hide two of its inputs: it is handed a texel that is already relit,
// and goes on to apply its own light, shadows, cracks and fog.
// Where GLSL cannot read exact texels, none of this applies and nodes are drawn as usual.
#if !defined(GL_ES) && (__VERSION__ >= 130 || defined(GL_EXT_gpu_shader4))
#define LUMAT_RELIT
#if __VERSION__ < 130
#extension GL_EXT_gpu_shader4 : require
#endif

vec4 lumat_look_up(sampler2D map, vec2 at) { return texture2D(map, at); }
vec4 lumat_look_up(vec4 given, vec2 at) { return given; }
vec4 lumat_look_up(vec4 given, vec3 at) { return given; }

#undef texture2D
#undef texture
#define texture2D(map, at) lumat_look_up(map, at)
#define texture(map, at) lumat_look_up(map, at)
#define main(nothing) lumat_client_main(vec4 baseTexture, float nightRatio)
#endif
