/* Sinew, a creature compiler. The library keeps no global state, never prints and never exits:
 * every call gives a result that holds its outputs and findings, and calls may run on several threads at once. */
#ifndef SINEW_H
#define SINEW_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SINEW_VERSION "0.2.0"

/* Marks what the shared library exports. On Windows a caller of the DLL may define SINEW_DLL, to save a jump in each
 * call; with nothing defined, either library links. */
#if defined(_WIN32) && defined(SINEW_BUILDING_DLL)
#define SINEW_API __declspec(dllexport)
#elif defined(_WIN32) && defined(SINEW_DLL)
#define SINEW_API __declspec(dllimport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define SINEW_API __attribute__((visibility("default")))
#else
#define SINEW_API
#endif

/* The first four are also the command's exit statuses. */
typedef enum sinew_status {
    SINEW_OK = 0,
    SINEW_CHECK_FAILED = 1,
    SINEW_BAD_INPUT = 2,
    SINEW_MACHINE_FAILED = 3,
    SINEW_CANCELLED = 4
} sinew_status;

typedef enum sinew_severity {
    SINEW_SEVERITY_ERROR,
    SINEW_SEVERITY_CHECK,
    SINEW_SEVERITY_WARNING,
    SINEW_SEVERITY_NOTE
} sinew_severity;

/* One thing that the user should know. Strings that do not apply are NULL; all live as long as the result. */
typedef struct sinew_finding {
    sinew_severity severity;
    const char *code;    /* stable, such as "piece.gap" */
    const char *message; /* the cause and the mend */
    const char *file;
    uint32_t line, column; /* from 1; 0 when unknown */
    const char *part;
    const char *clip;
    uint32_t frame; /* at 30 a second */
    double measured, limit;
    uint32_t has_position;
    float position[3]; /* metres, in that frame */
} sinew_finding;

/* Hooks through which a host lends its own services. Any may be NULL. All but `progress` and `run_jobs` may be called
 * from several threads at once. */
typedef struct sinew_host {
    uint32_t size; /* sizeof(sinew_host) */
    void *user;
    /* Both or neither. Memory must be aligned as malloc's is; NULL means that there is none. */
    void *(*allocate)(void *user, size_t bytes);
    void (*release)(void *user, void *memory);
    /* Gives a file's bytes, or NULL if there is no such file. With this set, the library opens no file itself.
     * It copies the bytes and then hands them to `release_file`. */
    const void *(*read_file)(void *user, const char *path, size_t *size);
    void (*release_file)(void *user, const void *data);
    /* Calls job(data, i) once for each i below `count`, in any order and on any threads, and returns when all have.
     * No job waits for another or calls this again. With this set, the library starts no thread itself. */
    void (*run_jobs)(void *user, uint32_t count, void (*job)(void *data, uint32_t index), void *data);
    /* Told on the calling thread as each stage of a build ends. `share` rises to 1, roughly with the time taken. */
    void (*progress)(void *user, const char *stage, float share);
    /* Asked often. Once it gives other than 0, the call ends with SINEW_CANCELLED. */
    int (*cancelled)(void *user);
} sinew_host;

typedef enum sinew_vectors { SINEW_VECTORS_BEST, SINEW_VECTORS_PORTABLE, SINEW_VECTORS_AVX2 } sinew_vectors;

/* The limits for a creature that is read from `path`. They allow the largest budgets. */
#define SINEW_FILE_MILLISECONDS 60000
#define SINEW_FILE_MEBIBYTES 2048

/* Zero means the default in every field but `size`. */
typedef struct sinew_options {
    uint32_t size;    /* sizeof(sinew_options) */
    const char *path; /* UTF-8; names the input in findings, and files it refers to are found beside it */
    const void *data; /* the input itself; when NULL it is read from `path` */
    size_t data_size;
    const char *const *sets; /* "KEY.PATH=VALUE" overrides */
    uint32_t set_count;
    const char *const *clips; /* "NAME=PATH[#CLIP]" */
    uint32_t clip_count;
    uint32_t threads;
    uint32_t triangles, texture;
    uint32_t draft;        /* coarse mesh, rig and vertex colours only */
    sinew_vectors vectors; /* the widest path to use; all give the same bytes */
    const sinew_host *host;
    /* The folder in and below which the input may name other files, once links are followed; "/" allows any. By default
     * it is the folder of `path`, and input with no `path` may name none. A host's `read_file` decides for itself,
     * unless this is set too. */
    const char *root;
    /* A build is refused at once if its plan shows more work than this, in milliseconds of a desktop's core; and any
     * call stops if it comes to need more memory than that. For a build the defaults are 3,000 and 256 with `data`, and
     * else those above. SINEW_NONE lifts a limit. */
    uint32_t most_milliseconds, most_mebibytes;
} sinew_options;

typedef enum sinew_output {
    SINEW_OUTPUT_GLB,
    SINEW_OUTPUT_MANIFEST, /* JSON */
    SINEW_OUTPUT_REPORT,   /* JSON: findings, files read, measures and seconds by stage */
    SINEW_OUTPUT_TEXT,     /* for people to read */
    SINEW_OUTPUT_OUTLINE   /* JSON for an editor: values and shapes, as far as the build got */
} sinew_output;

typedef struct sinew_result sinew_result;

/* Each of these returns a result to free, or NULL if even that could not be allocated. */

/* Compiles a creature file. A failed check still gives the GLB and the manifest. */
SINEW_API sinew_result *sinew_build(const sinew_options *options);
/* The same for a model of the user's own: a glTF, a GLB or an OBJ. It gets the game set, and a rig if it has none.
 * `sets` may hold "mesh.rig=new" and "mesh.plan=PLAN". */
SINEW_API sinew_result *sinew_animate(const sinew_options *options);
/* The creature file that sinew_animate works from, as text. It names the model as "mesh.file=PATH" in `sets` says, and
 * else as lying beside it. */
SINEW_API sinew_result *sinew_describe_model(const sinew_options *options);
/* Runs the checks that apply on any skinned GLB. */
SINEW_API sinew_result *sinew_check(const sinew_options *options);
/* Lists a clip file's clips and how its skeleton is understood, as text. */
SINEW_API sinew_result *sinew_describe_clips(const sinew_options *options);
/* The creature file's keys as text: a JSON Schema, or a Markdown reference. */
SINEW_API sinew_result *sinew_describe_schema(void);
SINEW_API sinew_result *sinew_describe_keys(void);
/* A short, commented creature file for a body plan, as text. Here and below, `host` may be NULL. */
SINEW_API sinew_result *sinew_starter(const char *plan, const sinew_host *host);
/* A creature file drawn by lot, as text; one seed gives the same bytes everywhere. `plan` may be NULL for any. */
SINEW_API sinew_result *sinew_random(uint32_t seed, const char *plan, const sinew_host *host);

/* All of these accept NULL, which reads as a result that ran out of memory. */
SINEW_API sinew_status sinew_result_status(const sinew_result *result);
/* NULL if the call gave no such output. A zero byte follows the data, and `size` may be NULL. */
SINEW_API const void *sinew_result_output(const sinew_result *result, sinew_output which, size_t *size);
SINEW_API uint32_t sinew_result_finding_count(const sinew_result *result);
SINEW_API const sinew_finding *sinew_result_finding(const sinew_result *result, uint32_t index);
SINEW_API void sinew_result_free(sinew_result *result);

/* Creatures at run time: a GLB as plain arrays, and poses of it.
 * Lengths are metres, +Y is up, and a creature faces +Z with its left at +X. Points are 3 floats, and matrices
 * are 16, column by column.
 * Every call accepts NULL handles, indices out of range and numbers that are not finite, and then changes nothing. */

/* In place of an index. */
#define SINEW_NONE 0xffffffffu

/* Never changes once loaded, so threads may share it. All that it gives lives as long as it does. */
typedef struct sinew_creature sinew_creature;

/* Reads the GLB that `options` holds or names, or gives NULL. `findings` may be NULL, or receives a result to free. */
SINEW_API sinew_creature *sinew_creature_load(const sinew_options *options, sinew_result **findings);
/* The same for the GLB of a build, with that build's memory hooks. The build may be freed afterwards. */
SINEW_API sinew_creature *sinew_creature_from(const sinew_result *build, sinew_result **findings);
/* Free its poses first. */
SINEW_API void sinew_creature_free(sinew_creature *creature);

/* This struct never grows. */
typedef struct sinew_transform {
    float translation[3];
    float rotation[4]; /* x, y, z, w */
    float scale[3];
} sinew_transform;

/* Triangles in the bind pose. An attribute that the file lacks is NULL, but for positions, bones and weights. */
typedef struct sinew_mesh {
    const char *name;
    uint32_t vertex_count, triangle_count;
    const float *positions, *normals; /* 3 a vertex */
    const float *tangents;            /* 4 a vertex */
    const float *uvs;                 /* 2 a vertex, from the texture's top left */
    const float *colours;             /* 4 a vertex, linear; a draft has these in place of textures */
    const uint16_t *bones;            /* 4 a vertex */
    const float *weights;             /* 4 a vertex, summing to 1 */
    const uint32_t *indices;          /* 3 a triangle, anticlockwise from outside */
    uint32_t material;                /* or SINEW_NONE */
} sinew_mesh;

/* What alpha means: nothing; that a surface is cut out where it is under the cutoff; or how much it covers. */
typedef enum sinew_alpha { SINEW_ALPHA_OPAQUE, SINEW_ALPHA_MASK, SINEW_ALPHA_BLEND } sinew_alpha;

/* As in glTF: factors multiply their textures, and any texture may be SINEW_NONE. */
typedef struct sinew_material {
    const char *name;
    float colour[4], emissive[3];
    float roughness, metallic, normal_scale, occlusion_strength;
    uint32_t colour_texture, emissive_texture, normal_texture;
    uint32_t occlusion_texture; /* in red */
    uint32_t roughness_texture; /* in green, with metallic in blue */
    uint32_t double_sided;
    sinew_alpha alpha_mode; /* alpha is that of `colour`, times the texture's and the vertex's */
    float alpha_cutoff;
} sinew_material;

typedef enum sinew_wrap { SINEW_WRAP_REPEAT, SINEW_WRAP_CLAMP, SINEW_WRAP_MIRROR } sinew_wrap;

/* An image and how to sample it. Textures that sample one image in different ways share their pixels. */
typedef struct sinew_texture {
    const char *name;
    uint32_t width, height;
    const uint8_t *pixels; /* red, green, blue and alpha, which is not multiplied in; top row first */
    uint32_t srgb;         /* or else linear */
    sinew_wrap wrap_u, wrap_v;
    uint32_t nearest_magnified, nearest_minified; /* take the nearest texel, or else blend */
} sinew_texture;

/* A bone's +Y runs to its child, and its +X is its hinge. */
typedef struct sinew_bone {
    const char *name;
    uint32_t parent;      /* an earlier bone, or SINEW_NONE */
    sinew_transform bind; /* against its parent */
    float inverse_bind[16];
    /* For hit tests and ragdolls. All but the main bones have a radius of 0. */
    float radius, mass;                      /* of its capsule; kilograms */
    float from[3], to[3];                    /* the capsule's ends, in the bone's own axes */
    uint32_t ragdoll_parent;                 /* the bone whose capsule it hangs from, or SINEW_NONE */
    float least_degrees[3], most_degrees[3]; /* from the bind pose: a twist about y, then a swing about x and z */
} sinew_bone;

typedef enum sinew_role { SINEW_ARM, SINEW_LEG, SINEW_TAIL } sinew_role;

typedef struct sinew_limb {
    const char *name; /* as in the creature file, and so the same on both sides */
    sinew_role role;
    int32_t side; /* 1 left, -1 right, 0 in the middle */
    const char *const *modes;
    uint32_t mode_count;
    uint32_t first_bone, last_bone; /* at the shoulder or hip; the hand, the foot or a tail's tip */
} sinew_limb;

typedef enum sinew_contact {
    SINEW_CONTACT_ALWAYS, /* on the floor in every frame */
    SINEW_CONTACT_STEPS,  /* leaves it, as in a run */
    SINEW_CONTACT_END,    /* a fall */
    SINEW_CONTACT_NONE    /* wholly in water or air */
} sinew_contact;

/* Clips play on the spot. Frames are evenly spaced, the first at 0 and the last at `seconds`, so there
 * is one more than the `frames` of a clip file or a manifest, which count the steps between them. A clip with keys
 * halfway between its frames has twice as many steps. */
typedef struct sinew_clip {
    const char *name;
    float seconds;
    uint32_t loop;
    sinew_contact contact;
    float speed, velocity[3]; /* its mean travel a second: how much, and which way */
    uint32_t frame_count, event_count;
    const sinew_transform *frames; /* for each frame, one for each bone */
    const float *travel;           /* 3 a frame: how far to have moved the creature, for its feet to hold */
    const float *jaw;              /* 1 a frame: 0 shut to 1 wide open */
    const float *turn;             /* 1 a frame: degrees to the left. Travel stays in the first frame's axes */
    uint32_t from, to;             /* the clip whose pose it starts in, and the one that follows it; or SINEW_NONE */
    uint32_t pose;                 /* nothing in it moves */
} sinew_clip;

typedef struct sinew_event {
    const char *name;
    float time;
    uint32_t bone; /* or SINEW_NONE */
    /* For a blow, and else 0: the times between which it is dangerous, and how far over the ground it gets by then
     * from where the creature began. */
    float start, end, reach;
} sinew_event;

typedef enum sinew_list {
    SINEW_MESHES,
    SINEW_MATERIALS,
    SINEW_TEXTURES,
    SINEW_BONES,
    SINEW_LIMBS,
    SINEW_CLIPS
} sinew_list;

SINEW_API uint32_t sinew_creature_count(const sinew_creature *creature, sinew_list list);
/* The first of that name, or SINEW_NONE. A limb is also found by the name of any of its bones. */
SINEW_API uint32_t sinew_creature_find(const sinew_creature *creature, sinew_list list, const char *name);
/* NULL past the end. Later versions may add fields to these structs, so never step from one to the next. */
SINEW_API const sinew_mesh *sinew_creature_mesh(const sinew_creature *creature, uint32_t index);
SINEW_API const sinew_material *sinew_creature_material(const sinew_creature *creature, uint32_t index);
SINEW_API const sinew_texture *sinew_creature_texture(const sinew_creature *creature, uint32_t index);
SINEW_API const sinew_bone *sinew_creature_bone(const sinew_creature *creature, uint32_t index);
SINEW_API const sinew_limb *sinew_creature_limb(const sinew_creature *creature, uint32_t index);
SINEW_API const sinew_clip *sinew_creature_clip(const sinew_creature *creature, uint32_t index);
SINEW_API const sinew_event *sinew_creature_event(const sinew_creature *creature, uint32_t clip, uint32_t index);

/* One creature somewhere in the host's world, for one thread at a time. Only making it allocates.
 * In each frame: sample, or act and walk; then blend; then reach, grasp, look, set the jaw and add a face; then step
 * the springs and the ragdoll; then read it. */
typedef struct sinew_pose sinew_pose;

/* In the bind pose at the origin; NULL if there is no memory. */
SINEW_API sinew_pose *sinew_pose_make(const sinew_creature *creature);
SINEW_API void sinew_pose_free(sinew_pose *pose);

/* Moves it at once, footprints and all. A heading turns +Z to the left. */
SINEW_API void sinew_pose_place(sinew_pose *pose, const float *position, float heading_degrees);
/* The height of the ground below or just above `point`, or NaN where there is none. */
typedef float (*sinew_ground)(void *user, const float *point);
/* From now on every pose stands on this ground. With NULL, the ground is level with where it was placed. */
SINEW_API void sinew_pose_set_ground(sinew_pose *pose, sinew_ground ground, void *user);

/* A loop goes round, and any other clip holds its ends. SINEW_NONE gives the bind pose. Ends any action, even a
 * death. */
SINEW_API void sinew_pose_sample(sinew_pose *pose, uint32_t clip, float time);
/* Moves the pose toward the clip by `weight`, from 0 to 1. `mask` is NULL, or a further weight for each bone. */
SINEW_API void sinew_pose_blend(sinew_pose *pose, uint32_t clip, float time, float weight, const float *mask);

/* Zero means the default in every field but `size`. */
typedef struct sinew_walk {
    uint32_t size;      /* sizeof(sinew_walk) */
    float seconds;      /* since the last call */
    float velocity[3];  /* a second, in the creature's own axes; up counts only in water or air */
    float turn_degrees; /* a second, to the left */
    const char *gait;   /* a looping clip that travels; by default the velocity chooses */
} sinew_walk;

/* Moves the creature by exactly that much, and poses it standing, stepping, swimming or flying to suit. While an
 * action has the whole body, it plays that and moves as the clip does. */
SINEW_API void sinew_pose_walk(sinew_pose *pose, const sinew_walk *walk);
/* Changes a limb, or with SINEW_NONE the whole creature, to a mode such as "planted", "swim", "flight" or "grasp",
 * over the next `seconds` of walking. Gives 0 if it has no such mode. */
SINEW_API uint32_t sinew_pose_set_mode(sinew_pose *pose, uint32_t limb, const char *mode, float seconds);

/* Zero means the default in every field but `size` and `name`. */
typedef struct sinew_action {
    uint32_t size;      /* sizeof(sinew_action) */
    const char *name;   /* of a clip. "idle", or any other that walking plays, goes back to walking */
    const float *from;  /* a point in the world, by whose side NAME_left, NAME_right or NAME_back plays instead */
    uint32_t upper;     /* play it over the walk, if the body can */
    uint32_t urgent;    /* cut short the action that is playing, or else wait for it */
    float fade_seconds; /* of the cross-fade into it */
} sinew_action;

/* Asks for a clip, in place of any that is waiting. The next walks play it, after whatever must come first, as waking
 * or taking off. Gives the clip chosen; or SINEW_NONE if there is none, it has nothing to do or the creature is dead.
 */
SINEW_API uint32_t sinew_pose_act(sinew_pose *pose, const sinew_action *action);
/* The events that actions passed in the last walk, in order; NULL past the end. */
SINEW_API const sinew_event *sinew_pose_event(const sinew_pose *pose, uint32_t index);

/* Turns each head toward the point, as far as its neck allows. The eyes lead: they are there by a `weight` of a third.
 */
SINEW_API void sinew_pose_look(sinew_pose *pose, const float *point, float weight);
/* Brings a limb's palm, or else its tip, to a thing of that radius, leaning if need be. Gives how far short it falls,
 * or -1. */
SINEW_API float sinew_pose_reach(sinew_pose *pose, uint32_t limb, const float *point, float radius, float weight);
/* Closes a hand's digits round a bar of that radius across its palm. */
SINEW_API void sinew_pose_grasp(sinew_pose *pose, uint32_t limb, float radius, float weight);
/* 0 shut to 1 wide open. */
SINEW_API void sinew_pose_set_jaw(sinew_pose *pose, float jaw);

/* Zero is a face at rest. */
typedef struct sinew_face {
    uint32_t size;                /* sizeof(sinew_face) */
    float look_left, look_up;     /* degrees */
    float shut;                   /* 1 shuts the lids, and less than 0 widens them */
    float brow_raise, brow_frown; /* from -1 to 1 */
    float upper_lip, lower_lip;   /* 1 bares the teeth */
    float nostrils;               /* 1 flares them */
    float snarl, pain, fear;      /* 0 to 1; each is a mix of the others */
} sinew_face;

/* Adds to what the clips do with each face. */
SINEW_API void sinew_pose_add_face(sinew_pose *pose, const sinew_face *face);
/* Lets flesh, tails and a soft body answer how the game has moved and turned the creature in the `seconds` since the
 * last call. What the clips hold already is not done twice. */
SINEW_API void sinew_pose_step_springs(sinew_pose *pose, float seconds);
/* Hands the body to physics, posed and moving as it is. `velocity` is in the world, or NULL for that of its walk or its
 * clip. Gives 0 if it has no capsules. */
SINEW_API uint32_t sinew_pose_start_ragdoll(sinew_pose *pose, const float *velocity);
/* Gives a bone an impulse in newton seconds, at a point in the world or with NULL at its middle. */
SINEW_API void sinew_pose_push_ragdoll(sinew_pose *pose, uint32_t bone, const float *point, const float *impulse);
/* Moves the ragdoll on, and puts it in place of the pose. `muscles` is how strongly it follows that pose: 0 is limp,
 * and from 0.6 to 1 it also holds itself up. */
SINEW_API void sinew_pose_step_ragdoll(sinew_pose *pose, float seconds, float muscles);
/* Places the creature where the ragdoll lies, and blends back to the animation over the next `seconds` of steps. */
SINEW_API void sinew_pose_stop_ragdoll(sinew_pose *pose, float seconds);
/* Puts a bone where the host's own physics has it in the world. Its children go with it, so set parents first. */
SINEW_API void sinew_pose_set_bone(sinew_pose *pose, uint32_t bone, const float *matrix);
/* Sets a bone against its parent, and a root against where the creature stands: to replay a pose, in any skeleton. */
SINEW_API void sinew_pose_set_transform(sinew_pose *pose, uint32_t bone, const sinew_transform *local);

typedef enum sinew_ragdoll {
    SINEW_RAGDOLL_OFF,
    SINEW_RAGDOLL_MOVING,
    SINEW_RAGDOLL_AT_REST,
    SINEW_RAGDOLL_RECOVERING /* blending back to the animation */
} sinew_ragdoll;

typedef struct sinew_state {
    float position[3], heading_degrees;
    float jaw;              /* by which to scrub a separate head's jaw_open */
    uint32_t clip;          /* the one that leads the pose, or SINEW_NONE */
    float time;             /* within that clip */
    const uint8_t *planted; /* for each limb, 1 while a walk holds its foot on the ground */
    sinew_ragdoll ragdoll;
    uint32_t action, waiting; /* the clip that is playing, and the one asked for that has yet to; or SINEW_NONE */
    float action_time;
    uint32_t dead;           /* a death has begun */
    const sinew_event *blow; /* one that was dangerous during the last walk, or NULL */
    const sinew_face *face;  /* to add to a separate head; at rest if the head is the body's own */
} sinew_state;

/* Lives as long as the pose, and is kept up to date. */
SINEW_API const sinew_state *sinew_pose_state(const sinew_pose *pose);
/* Each of these writes one item for each bone, up to `room` items, and gives how many. */
/* From the bind pose to the world, for a vertex shader. */
SINEW_API uint32_t sinew_pose_skin_matrices(sinew_pose *pose, float *matrices, uint32_t room);
/* From each bone's own axes to the world. */
SINEW_API uint32_t sinew_pose_bone_matrices(sinew_pose *pose, float *matrices, uint32_t room);
/* Each bone against its parent, and the root against the world, for an engine's own skeleton. */
SINEW_API uint32_t sinew_pose_transforms(sinew_pose *pose, sinew_transform *transforms, uint32_t room);
/* A mesh's vertices in the world, for a host that does not skin on its GPU: 3, 3 and 4 floats for each, up to `room`
 * vertices. Gives how many. Any array may be NULL, and one that the mesh lacks is left alone. */
SINEW_API uint32_t sinew_pose_vertices(sinew_pose *pose, uint32_t mesh, float *positions, float *normals,
                                       float *tangents, uint32_t room);
/* The ends of a bone's capsule in the world. Gives its radius, which is 0 if it has none. */
SINEW_API float sinew_pose_capsule(sinew_pose *pose, uint32_t bone, float *from, float *to);
/* The bone whose capsule a line meets first, or SINEW_NONE. `point` may be NULL, or receives where. */
SINEW_API uint32_t sinew_pose_hit(sinew_pose *pose, const float *from, const float *to, float *point);

#ifdef __cplusplus
}
#endif
#endif
