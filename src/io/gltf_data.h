/* Inside the glTF reader: the container, buffers and accessors. */
#ifndef SINEW_IO_GLTF_DATA_H
#define SINEW_IO_GLTF_DATA_H

#include "io/gltf.h"
#include "io/gltf_skim.h"

typedef struct gltf_file {
    context *ctx;
    const char *path;
    const json *root;
    skimmed_list lists[SKIMMED_LISTS]; /* the parts of the document that `root` leaves out */
    bool is_binary;
    bytes chunk;           /* a GLB's own buffer */
    bytes *buffers;        /* each is read when it is first used */
    const void **unpacked; /* for each accessor, in each way that it can be read */
    uint64_t numbers_left; /* so that a small file cannot ask for unbounded memory or time */
    gltf_parts parts;
    uint32_t repaired_vertices;
} gltf_file;

/* Only a GLB is skimmed, as the errors in a text file need their lines. */
gltf_file gltf_open(context *ctx, bytes whole, const char *path, bool skim);

/* The message follows the file's name, and `at` may be NULL. */
_Noreturn void gltf_fail(const gltf_file *file, const json *at, const char *code, const char *format, ...)
    PRINTF_LIKE(4, 5);
void gltf_spend(gltf_file *file, const json *at, uint64_t numbers);

/* For a loop over numbers, vertices or nodes: asks the host now and then, some tenths of a millisecond apart. */
static inline void gltf_heed_cancel(const gltf_file *file, size_t step)
{
    if (step % 8192 == 0)
        context_heed_cancel(file->ctx);
}

/* The length of the list `key`, or 0 if there is none. */
uint32_t gltf_count(const gltf_file *file, const json *object, const char *key);
/* `value` as an index into the top-level list `list`, or NONE if it is NULL. */
uint32_t gltf_index(const gltf_file *file, const json *value, const char *list);
/* The same for a member that must be there. */
uint32_t gltf_needed_index(const gltf_file *file, const json *object, const char *key, const char *list);
const json *gltf_item(const gltf_file *file, const char *list, uint32_t index);
/* An item's name, or "", without parsing the rest of it. */
const char *gltf_item_name(const gltf_file *file, const char *list, uint32_t index);
/* Reads a list of exactly `count` numbers. False, leaving `into` alone, if there is no such member. */
bool gltf_numbers(const gltf_file *file, const json *object, const char *key, uint32_t count, float *into);

/* The content of a file that lies beside this one, or of a "data:" address. `what` is a noun for the messages. */
bytes gltf_addressed(gltf_file *file, const json *uri, const char *what);
bytes gltf_view(gltf_file *file, uint32_t index);
/* The content of a "data:" address. */
bytes gltf_embedded(const gltf_file *file, const json *uri);

/* The numbers in one element of the accessor. */
uint32_t gltf_width(const gltf_file *file, uint32_t accessor);
/* An accessor's elements, which must be `width` wide, tightly packed and all finite. */
const float *gltf_floats(gltf_file *file, uint32_t accessor, uint32_t width, uint32_t *count);
/* The same, with any NaN or infinity left in. */
const float *gltf_raw_floats(gltf_file *file, uint32_t accessor, uint32_t width, uint32_t *count);
const uint32_t *gltf_wholes(gltf_file *file, uint32_t accessor, uint32_t width, uint32_t *count);

/* Where a material's maps lie on a mesh: u' = dot(u_row, (u, v, 1)), and so for v. */
typedef struct gltf_mapping {
    uint32_t set; /* the n of TEXCOORD_n */
    vec3 u_row, v_row;
} gltf_mapping;

#define GLTF_PLAIN_MAPPING ((gltf_mapping){0, {1, 0, 0}, {0, 1, 0}})

static inline bool gltf_same_mapping(const gltf_mapping *a, const gltf_mapping *b)
{
    return a->set == b->set && v3_distance(a->u_row, b->u_row) + v3_distance(a->v_row, b->v_row) == 0;
}

/* The steps that follow the nodes, skins and animations, in their order. */

/* Materials and images. Gives each material's mapping. */
const gltf_mapping *gltf_read_materials(gltf_file *file, scene *into);
void gltf_read_meshes(gltf_file *file, const gltf_mapping *mappings, scene *into);
void gltf_repair_weights(gltf_file *file, const json *attributes, scene_primitive *of);
/* Leaves out the nodes that the default scene does not show or need, with their skins and animations. With
 * `keeps_every_clip`, an animation that moves only such nodes keeps them. */
void gltf_choose_scene(const gltf_file *file, bool keeps_every_clip, scene *in);
/* Moves mirrors and the scale of quantized positions out of the skins and nodes, and into the vertices. */
void gltf_bake_transforms(gltf_file *file, scene *in);

/* Whether the top-level list of names, such as "extensionsUsed", holds this one. */
bool gltf_lists(const gltf_file *file, const char *list, const char *name);
/* Fails with "gltf.not_finite" if a transform has made any of them overflow. */
void gltf_require_finite(const gltf_file *file, const void *floats, size_t count);

#endif
