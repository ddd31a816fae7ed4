/* The renderer's own state, and the small OpenGL chores that its files share. */
#ifndef SINEW_FILM_PAINTER_H
#define SINEW_FILM_PAINTER_H

#include "film/gl.h"
#include "film/renderer.h"

enum { SHADOW_UNIT = MAP_KINDS, GROUND_UNIT, WEAR_UNIT }; /* texture units, after those of a material's maps */

typedef struct known_program {
    const char *file, *defines;
    GLuint name;
} known_program;

typedef struct known_texture {
    const void *source; /* a sinew_texture or an image */
    GLuint name;
} known_texture;

struct renderer {
    LIST(known_program) programs;
    LIST(known_texture) textures;
    GLuint program; /* the one in use */
    GLuint vertices, indices, shadow_map, ground_map;
    GLuint shadow_frame, frames[2], colours[2], depth; /* multisampled, then resolved */
    uint32_t width, height, shadow_size;
    image wear;
    /* Of the tableau being drawn: */
    float to_screen[16];
    vec3 eye, to_key;
};

/* Builds the program if it is new, and gives it the camera. */
void painter_use(context *ctx, renderer *with, const char *file, const char *defines);
void painter_set3(const renderer *with, const char *name, vec3 value);
void painter_set4(const renderer *with, const char *name, vec3 value, float last);
void painter_set_matrix(const renderer *with, const char *name, const float matrix[16]);
void painter_bind(const renderer *with, const char *sampler, GLuint unit, GLuint texture);
/* These two upload what is new. */
void painter_bind_map(context *ctx, renderer *with, const char *sampler, GLuint unit, const sinew_texture *map);
void painter_bind_image(context *ctx, renderer *with, const char *sampler, GLuint unit, const image *source);
/* Smooth, without smaller copies, and held at its edges. It is left bound. */
GLuint painter_new_texture(void);

/* OpenGL takes an offset into a buffer as a pointer. */
static inline const void *painter_offset(size_t offset)
{
    return (const void *)offset; /* NOLINT(performance-no-int-to-ptr) */
}

/* The colour on screen where nothing is drawn. */
#define HAZE ((vec3){0.125f, 0.137f, 0.16f})

void room_draw(context *ctx, renderer *with, const tableau *what, float reach);
void terrain_draw(context *ctx, renderer *with, const tableau *what, const float to_shadow[16]);
/* Binds the stains and grit of a worn floor as "wear_map". */
void painter_bind_wear(context *ctx, renderer *with);

#endif
