/* One creature, as the compiler makes it and a GLB holds it. Lengths are metres, and every index is in range or
 * NONE. */
#ifndef SINEW_ASSET_ASSET_H
#define SINEW_ASSET_ASSET_H

#include "asset/skeleton.h"

enum { FRAMES_A_SECOND = 30, MOST_FRAMES = 18000 };
static const float FARTHEST_BONE = 1e5f; /* metres from its parent or its skin, so that nothing overflows */
enum { MOST_STRIDES = 8 };               /* more steps than this in one loop are a shuffle, and no gait's */

typedef enum channel_path { PATH_TRANSLATION, PATH_ROTATION, PATH_SCALE } channel_path;
typedef enum interpolation { KEYS_LINEAR, KEYS_STEP, KEYS_CUBIC } interpolation;

typedef struct asset_channel {
    uint32_t node; /* in an asset, a bone */
    channel_path path;
    interpolation between;
    uint32_t key_count;  /* at least 1 */
    const float *times;  /* never falling; channels may share one array */
    const float *values; /* 3 floats a key (4 for a rotation); cubic keys hold in-tangent, value, out-tangent */
} asset_channel;

/* Rows of a time and then some values, joined by straight lines. The first and the last hold. */
typedef struct asset_curve {
    const float *rows;
    uint32_t count;
} asset_curve;

typedef struct asset_clip {
    const char *name;
    float start, seconds; /* the first key's time, and how long after it the last comes */
    asset_channel *channels;
    uint32_t channel_count;
    bool loop, root_motion;
    sinew_contact contact;
    bool states_loop, states_contact; /* or else the file is another maker's, and its name decided */
    float speed;                      /* along +Z, if it has no rows of travel */
    asset_curve travel, jaw;          /* x, y and z; and one value */
    asset_curve turn;                 /* degrees to the left, which leave the travel in the first frame's axes */
    asset_curve face;                 /* each face_value, for a head that is a file of its own; or no rows */
    const char *from, *to;            /* the clips that it starts in and runs into, or NULL */
    bool is_pose;                     /* nothing in it moves */
    bool is_own;                      /* it came with a user's own model */
    sinew_event *events;
    uint32_t event_count;
} asset_clip;

/* When a foot leaves the floor and for how long, as shares of the clip. A swing of 0 means that it takes no step. */
typedef struct asset_swing {
    float lift, swing;
} asset_swing;

/* A loop that travels on legs. */
typedef struct asset_gait {
    uint32_t clip, strides;
    asset_swing *swings; /* for each limb; in a clip of several strides, its longest */
} asset_gait;

typedef struct asset_mesh {
    const char *name;
    uint32_t vertex_count, triangle_count;
    const vec3 *positions, *normals; /* all but the positions, weights and indices may be NULL */
    const float *tangents, *colours; /* 4 a vertex; colours are linear */
    const vec2 *uvs;
    const struct weights *weights; /* as written, so another maker's may not sum to 1 */
    const uint32_t *indices;
    uint32_t material;
    bool skinned;          /* or else one bone carries it */
    bool has_more_weights; /* the file has a second set, which is not read */
} asset_mesh;

/* Zeroed, it is glTF's default. */
typedef struct asset_sampler {
    sinew_wrap wrap_u, wrap_v;
    bool nearest_magnified, nearest_minified;
} asset_sampler;

static inline bool asset_same_sampler(asset_sampler a, asset_sampler b)
{
    return a.wrap_u == b.wrap_u && a.wrap_v == b.wrap_v && a.nearest_magnified == b.nearest_magnified &&
           a.nearest_minified == b.nearest_minified;
}

typedef struct asset_material {
    const char *name;
    float base_colour[4], metallic, roughness, normal_scale, occlusion_strength;
    vec3 emissive;
    uint32_t colour_image, metallic_roughness_image, normal_image, occlusion_image, emissive_image; /* or NONE */
    asset_sampler colour_sampler, metallic_roughness_sampler, normal_sampler, occlusion_sampler, emissive_sampler;
    bool double_sided;
    sinew_alpha alpha_mode;
    float alpha_cutoff;
} asset_material;

typedef struct asset_image {
    const char *name, *mime_type; /* "" if not given */
    bytes data;                   /* still encoded; empty if the image is a file of its own */
} asset_image;

/* A capsule for hit tests and ragdolls, in its bone's space. */
typedef struct ragdoll_part {
    uint32_t bone, parent; /* bones; the parent is the nearest that has a part, or NONE */
    vec3 from, to;         /* the centres of its caps */
    float radius;
    float mass; /* kilograms, at the density of water */
    /* Degrees from the bind pose. A turn is a twist about y, then a swing: x and z are the parts of the swing's axis
     * times its angle. They hold every frame of every clip. */
    vec3 least, most;
} ragdoll_part;

typedef struct asset {
    const char *path;     /* that it was read from, or NULL */
    struct skeleton rig;  /* its sockets are the bones of that kind */
    float *inverse_binds; /* 16 for each bone */
    uint32_t *joints;     /* the bones that its skins list, each once */
    uint32_t joint_count;
    LIST(asset_mesh) meshes;
    LIST(asset_material) materials;
    LIST(asset_image) images;
    LIST(asset_clip) clips;
    LIST(asset_gait) gaits;
    LIST(ragdoll_part) ragdoll; /* parents first */
    LIST(spring) springs;       /* in the order of their bones */
    bool rigged;                /* one root, no scale but squash, and bones of known kinds. Else it only plays clips */
    bool is_own_mesh;           /* its meshes are a user's, and of any make */
    bool states_gaits;          /* and its bones' sizes, which a file of release 0.1.0 does not */
    sinew_finding shortfall;    /* of a file that was read, what a game should know that it lacks; else no code */
} asset;

/* As extras and creature files spell them; ends with NULL. */
extern const char *const contact_names[];

/* An asset's bones at one moment. anim/sample.h fills it. */
typedef struct sampled_pose {
    struct pose pose;
    float *worlds; /* 16 for each bone, and then as many again for scratch */
    affine *skin;
} sampled_pose;

/* In scratch memory. */
sampled_pose sampled_pose_make(context *ctx, const struct skeleton *of);

/* Works out what follows from the bind pose in glTF's spaces: hinges, the way that heads face, and the limbs' lists. */
void asset_finish_rig(context *ctx, asset *of);
/* The first of that name, or NONE. */
uint32_t asset_find_clip(const asset *in, const char *name);
/* `held` says, for each limb and then for each of the clip's steps from frame to frame, whether its foot holds
 * still. */
asset_gait asset_gait_of_contacts(context *ctx, const struct skeleton *of, uint32_t clip, const bool *held,
                                  uint32_t steps);

/* The steps between a clip's frames. Posing and checking share this, so that half a frame rounds one way. */
static inline uint32_t clip_steps(float seconds)
{
    return (uint32_t)clamp(roundf(seconds * FRAMES_A_SECOND), 1, MOST_FRAMES);
}

static inline void asset_size_bone(struct bone *of, float length, float radius, float end_radius)
{
    of->start = v3(0, 0, 0);
    of->end = v3(0, length, 0);
    of->radius = (vec2){radius, radius};
    of->end_radius = (vec2){end_radius, end_radius};
}

#endif
