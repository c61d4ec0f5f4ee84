/* What the studio's WebAssembly asks of worker/engine.js. A call's result is an object, which
 * these fill in. Any text may be NULL, and is then left out. */
#ifndef LUMAT_STUDIO_HOST_H
#define LUMAT_STUDIO_HOST_H

#include <lumat/media.h>

#ifdef __wasm__
#define IMPORTED(name) __attribute__((import_module("host"), import_name(#name))) host_##name
#define EXPORTED(name) __attribute__((export_name(#name))) studio_##name
#else
#define IMPORTED(name) host_##name
#define EXPORTED(name) studio_##name
#endif

void IMPORTED(text)(const char *key, const char *text);
void IMPORTED(number)(const char *key, double number);
void IMPORTED(image)(const char *key, const uint8_t *rgba, uint32_t width, uint32_t height);
/* Appends an object to the list `key`, and fills that until host_end(). */
void IMPORTED(begin)(const char *key);
void IMPORTED(end)(void);

/* A file that a job has made. */
void IMPORTED(file)(const char *path, const uint8_t *data, size_t size);
void IMPORTED(progress)(size_t done, size_t total);

/* These fail unless the image has that size. */
bool IMPORTED(decode_png)(const uint8_t *data, size_t size, uint8_t *rgba, size_t rgba_size);
bool IMPORTED(decode_deep_png)(const uint8_t *data, size_t size, uint8_t *rgba, size_t rgba_size);
bool IMPORTED(decode_jpeg)(const uint8_t *data, size_t size, uint8_t *rgba, size_t rgba_size);
/* Returns a block from studio_allocate(), or NULL. */
uint8_t *IMPORTED(encode_png)(const uint8_t *rgba, uint32_t width, uint32_t height, size_t *size);

#endif
