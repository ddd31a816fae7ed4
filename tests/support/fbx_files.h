/* Small FBX files: text put together from its objects and links, and the same in each binary form. */
#ifndef SINEW_TESTS_FBX_FILES_H
#define SINEW_TESTS_FBX_FILES_H

#include "io/scene.h"
#include "support/testing.h"

#define P(name, numbers) "P: \"" name "\", \"\", \"\", \"A\"," numbers "\n"

enum { LINEAR = 0x4, HOLD = 0x2, HOLD_NEXT = 0x102, AUTO = 0x108, TCB = 0x208, USER = 0x408 };

typedef struct fbx_draft {
    context *ctx;
    const char *header, *settings, *definitions; /* what goes inside each, or NULL */
    buffer objects, links;
    uint32_t last_id;
} fbx_draft;

typedef struct drafted_key {
    double seconds, value;
    uint32_t flags;   /* 0 is LINEAR */
    float numbers[3]; /* the slope out and the next key's slope in; or the tension, continuity and bias */
    float weight_out, next_weight_in;
} drafted_key;

/* Each gives the new object's id. A parent of 0 is the root, and one of NONE is no link at all. */
uint32_t draft_object(fbx_draft *to, const char *class, const char *name, const char *type, const char *properties,
                      const char *records, uint32_t parent);
uint32_t draft_bone(fbx_draft *to, const char *name, uint32_t parent, const char *properties);
uint32_t draft_stack(fbx_draft *to, const char *name, double start, double stop);
uint32_t draft_layer(fbx_draft *to, uint32_t stack, const char *properties);
uint32_t draft_curve_node(fbx_draft *to, uint32_t layer, uint32_t target, const char *property, const char *properties);

void draft_link(fbx_draft *to, uint32_t source, uint32_t target, const char *property);
void draft_curve(fbx_draft *to, uint32_t curve_node, const char *axis, const drafted_key *keys, uint32_t count,
                 const char *records);
#define KEYS(...) (const drafted_key[]){__VA_ARGS__}, COUNT_OF(((const drafted_key[]){__VA_ARGS__}))

const char *draft_text(const fbx_draft *from);

typedef struct fbx_form {
    uint32_t version;
    bool is_deflated, is_big_endian;
} fbx_form;

bytes fbx_as_binary(context *ctx, const char *text, fbx_form form);

/* Reads the text and its binary forms, and fails the test unless all give the same scene. */
const scene *read_in_every_form(context *ctx, const char *text);
void require_same_scene(const scene *a, const scene *b);
/* In the first animation, if there is one. */
affine world_at(context *ctx, const scene *in, const char *node, float seconds);

#define assert_at(point, x, y, z) assert_near(v3_distance(point, v3(x, y, z)), 0, 2e-3)

#endif
