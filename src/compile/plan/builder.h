/* What the files of the plan stage share. The right side is made by the same code as the left, in mirrored frames. */
#ifndef SINEW_PLAN_BUILDER_H
#define SINEW_PLAN_BUILDER_H

#include "compile/field/field.h"
#include "compile/model/plan.h"

#define HEAD_DETAIL 1.9f /* faces are looked at, so their edges are this many times shorter */

#define STEEPEST_RELIEF 0.6f /* of a relief's least radius */

#define MUZZLE_ROOT 0.3f /* skull radii ahead of the centre, to which a snout is swept back */

#define FEATHERED_DIGIT 0.35f /* the share of its length that is flesh; the rest is its feather */

/* The limb or head that something is written in, which decides what its bone names mean. */
typedef struct scope {
    float side;         /* 1 left, -1 right, 0 on the midline */
    const char *prefix; /* goes after the side in bone names */
    uint32_t home;      /* the bone meant when none is named */
    float scale;
} scope;

/* A place on a bone, with the frame and the radii that offsets are measured in. */
typedef struct mount {
    affine frame;
    vec3 units;
    uint32_t bone, part;
} mount;

typedef struct bone_run {
    uint32_t first, count;
    bool muzzle;
} bone_run;

typedef struct placed_head {
    const head_spec *spec;
    scope scope;
    uint32_t bone, skull, muzzle; /* the last two are shapes */
    uint32_t index;               /* among the body's heads */
} placed_head;

typedef struct placed_limb {
    const limb_spec *spec;
    scope scope;
    uint32_t part, limb;
    uint32_t first_digit_part; /* each digit is a part, and they stand in a row */
} placed_limb;

typedef struct claw_site {
    const claw_spec *spec;
    uint32_t shape; /* the digit's last */
    const char *name;
} claw_site;

typedef struct limb_revision {
    limb_spec *spec; /* a copy, with the place and the scale that were found for it */
    bool unseated;   /* it has yet to get them */
    bool free_scale; /* it is from a limb file, and nothing says how large it is */
    bool tucked;
    float stretch;  /* on a leg's descending bones */
    float widening; /* how much further out a leg's hip is */
    quat swing;     /* of a leg about its hip, as for the left */
} limb_revision;

typedef struct revision_note {
    place at;
    const char *code, *message;
} revision_note;

/* What earlier tries at building the body found that it needs. */
typedef struct revisions {
    limb_revision *limbs;          /* one for each of the spec's */
    bool sunken_heads[MOST_BONES]; /* by the body's heads: the face is on the trunk's skin */
    bool legs_eased;
    uint64_t contact_tests;
    LIST(revision_note) notes;
} revisions;

typedef struct builder {
    context *ctx;
    const spec *spec;
    plan *out;
    revisions *revisions;
    const char *run_names[MOST_BONES]; /* a split bone's name without its number */
    uint32_t bone_parts[MOST_BONES];
    float blends[MOST_BONES]; /* of each bone's own capsule, in its radius */
    LIST(placed_head) heads;
    LIST(placed_limb) limbs;
    LIST(claw_site) claws;
    LIST(place) thickened; /* of the shapes that the grid made far thicker than they were written */
    const field *skin;     /* once every shape is there */
    float mouth_height;
} builder;

typedef struct chain_request {
    const bone_specs *bones;
    scope scope;
    affine frame; /* at the start; bones with no aim follow its y */
    uint32_t parent, part, limb;
    float girth;
    vec3 turn; /* degrees, of every aim, as for the left */
} chain_request;

const char *builder_name(builder *b, scope in, const char *name);
const char *builder_capitalised(builder *b, const char *name);
/* Fails if the name is taken. */
uint32_t builder_add_bone(builder *b, bone made, uint32_t part_index);
void builder_rename_bone(builder *b, uint32_t index, const char *name);
uint32_t builder_add_part(builder *b, part made, place at);
uint32_t builder_add_shape(builder *b, shape made);
piece *builder_add_piece(builder *b, piece made);
shape builder_capsule(vec3 from, vec3 to, float radius, float end_radius);

static inline limb_revision *builder_revision(const builder *b, const limb_spec *of)
{
    return &b->revisions->limbs[of - b->spec->limbs.items];
}
/* A warning, which is given once the last try is built. */
void builder_note_revision(builder *b, place at, const char *code, const char *message);
/* False for what only floats, and for a head alone. */
bool builder_stands(const builder *b);

/* Adds `made` as a relief of this height, unless that is too slight to see. */
void builder_add_relief(builder *b, shape made, float height);

/* NULL means the scope's home. With no such bone it fails, unless a built-in file asked: then the count is 0,
 * so that a creature may drop a bone without naming all that its plan put there. */
bone_run builder_find(builder *b, scope in, const char *name, place at);
mount builder_mount(const builder *b, bone_run run, float along, float side);
static inline vec3 mount_point(const mount *on, vec3 offset)
{
    return affine_point(&on->frame, v3_mul(offset, on->units));
}
static inline vec3 on_side(vec3 left, float side)
{
    return side < 0 ? v3_mirror(left) : left;
}
/* The frame turned by the least that points its y along `aim`. */
bool shapes_mirror_each_other(const shape *a, const shape *b);

/* Adds the bones in a row, and gives their run. chain_flesh then gives each its capsule. */
bone_run chain_add(builder *b, const chain_request *request);
/* A spare run, such as a wing, takes little fat. */
void chain_flesh(builder *b, bone_run run, bool spare);

/* For a bone that points along `aim`, a share of the way through the trunk, the neck or a tail. */
float posture_bend(const spec *creature, bone_kind kind, vec3 aim, float share);

/* Turns a placed bone about its start and shifts it, with the bones, shapes, mouths and eyes that it carries. */
void carry_bone(builder *b, uint32_t index, quat turn, vec3 shift);
/* Lays or lifts whatever is under the floor, and warns of what it cannot. It runs once the floor is known, so that
 * faces and flesh go on a whole body, and again for the flesh: the shapes from `first_flesh` on. */
void laying_rest_on_floor(builder *b, uint32_t first_flesh);

/* These give true if they revised something, and the body must then be built again. */
bool seats_find(builder *b);
bool reach_floor(builder *b, float belly);
bool faces_find_sunken(builder *b);
/* Eases the legs, which calls for that too, or all the other limbs, which does not. */
bool crossing_ease(builder *b, bool legs);
void crossing_ease_necks(builder *b);
void crossing_clear_lips(builder *b);
/* Says whether the limb is in want of a place or a scale. */
void seats_mark(limb_revision *of);
/* For a leg whose bones are the last so far, and have no flesh yet. */
void reach_revise_bones(builder *b, const placed_limb *of, limb *leg);
void reach_tuck(builder *b, const placed_limb *of, limb *leg);

void limbs_add(builder *b);
/* After the floor is known. */
void limbs_add_claws(builder *b);
void ribs_add(builder *b, const placed_limb *of);
void heads_add(builder *b);
void heads_add_sockets(builder *b);
/* Fails for a mouth that lies deep in other flesh, without waiting for the skin to show it. */
void faces_require_open_air(const builder *b, const field *skin);
void face_add_mouth(builder *b, const placed_head *of);
void face_add_eyes(builder *b, const placed_head *of);
void flesh_add(builder *b, const flesh_specs *list, scope in);
/* Knuckles and tendons for each digit, from the shapes that limbs_add gave it. */
void knuckles_add(builder *b, const placed_limb *of);
/* After the pieces, and the bones that a body cannot do without. */
void mandibles_add(builder *b);
void sockets_add(builder *b);
void sites_add(builder *b, const field *skin, const piece_specs *list, scope in);
/* Bones for eyes, lids, brows, lips and nostrils, as far as the budget has room. */
void face_add_bones(builder *b);
/* After every other bone, since it takes only the room that they leave. */
void soft_add(builder *b);
void hair_add_bones(builder *b);
/* Last of all: marks the keys that the plan did not read. */
void unused_mark(const builder *b);

#endif
