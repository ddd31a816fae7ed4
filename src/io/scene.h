/* What a glTF, BVH, FBX or OBJ file holds, as plain arrays in the file's own units and axes.
 * The readers promise that every index is in range or NONE, every number is finite and the nodes form a forest. */
#ifndef SINEW_IO_SCENE_H
#define SINEW_IO_SCENE_H

#include "asset/asset.h"

struct json; /* codec/json.h; json_get and its kin accept NULL */

typedef struct scene_node {
    const char *name; /* "" if it has none */
    uint32_t parent;  /* or NONE; may come later in the list */
    transform local;
    uint32_t mesh, skin; /* or NONE */
    bool is_tip;         /* only marks where its parent ends, as a BVH End Site does */
    const struct json *extras;
    const struct json *written; /* here and below: its entry in a glTF's document, or NULL */
} scene_node;

typedef struct scene_skin {
    uint32_t *joints;      /* nodes */
    affine *inverse_binds; /* one a joint; NULL if the file gives none, which means the identity */
    uint32_t joint_count;
} scene_skin;

typedef struct scene_animation {
    const char *name; /* "" if it has none */
    float start, end; /* the times of the first and last keys */
    asset_channel *channels;
    uint32_t channel_count;
    const struct json *extras, *written;
} scene_animation;

/* Triangles. An attribute that the file lacks is NULL. Primitives that share an accessor may share its array. */
typedef struct scene_primitive {
    uint32_t vertex_count, index_count;
    const vec3 *positions, *normals;
    const float *tangents;   /* 4 a vertex */
    const vec2 *uvs;         /* the set that its material uses, with any texture transform applied */
    const float *colours;    /* 4 a vertex, linear */
    const uint32_t *joints;  /* 4 a vertex; within the skin of every node that shows this mesh */
    const float *weights;    /* 4 a vertex, as written; present exactly when `joints` is */
    bool has_more_weights;   /* the file has a second set, which is not read */
    const uint32_t *indices; /* 3 a triangle, anticlockwise even under a mirrored node; never NULL */
    uint32_t material;       /* or NONE */
    bool has_repaired_weights;
    const struct json *written;
    affine baked; /* with `written`: what its positions have been moved by since */
} scene_primitive;

typedef struct scene_mesh {
    const char *name;
    scene_primitive *primitives; /* points and lines are left out */
    uint32_t primitive_count;
    const struct json *extras, *written;
} scene_mesh;

typedef enum scene_format { FORMAT_GLTF, FORMAT_BVH, FORMAT_FBX, FORMAT_OBJ } scene_format;

typedef struct scene {
    const char *path;
    scene_format format;
    scene_node *nodes; /* in the file's order */
    uint32_t *order;   /* every node, parents before their children */
    uint32_t node_count;
    scene_skin *skins;
    uint32_t skin_count;
    scene_animation *animations;
    uint32_t animation_count;
    scene_mesh *meshes; /* these three are empty unless they were asked for, and each node's `mesh` is then NONE */
    asset_material *materials;
    asset_image *images;
    uint32_t mesh_count, material_count, image_count;
    const struct json *document; /* the whole of a glTF's JSON; NULL for other formats */
} scene;

/* Fills `order` from the nodes' parents. Returns a node that is its own ancestor or under one, or else NONE. */
uint32_t scene_sort_nodes(context *ctx, scene *of);

/* Sets `start` and `end` from the channels. */
void scene_find_span(scene_animation *of);

/* The first of that name, or NONE. */
uint32_t scene_find_node(const scene *in, const char *name);
uint32_t scene_find_animation(const scene *in, const char *name);

/* Each node's own transform at `time`; a NULL animation gives the nodes' pose. `locals` holds node_count items. */
void scene_sample(const scene *in, const scene_animation *animation, float time, transform *locals);
/* Each node's matrix in the world, from scene_sample's result. */
void scene_place(const scene *in, const transform *locals, affine *worlds);

#endif
