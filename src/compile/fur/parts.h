/* What the files of the fur stage share. */
#ifndef SINEW_FUR_PARTS_H
#define SINEW_FUR_PARTS_H

#include "base/random.h"
#include "compile/fur/fur.h"
#include "compile/model/fur_measures.h"
#include "geom/adjacency.h"

/* The skin, made ready to be walked over. */
typedef struct pelt {
    const fur_subject *of;
    const look *painted;
    mesh closed;
    adjacency around;
    vec3 *normals;
    vec3 *grain;       /* at each vertex: from nose to tail, and down the limbs */
    float linear[256]; /* for each byte of the colour map */
} pelt;

/* A place on the skin. */
typedef struct follicle {
    uint32_t triangle;
    vec3 shares; /* of its corners */
    vec3 point, normal;
} follicle;

typedef enum card_look { LOOK_TUFT, LOOK_LOCK, LOOK_FEATHER, LOOK_BRISTLE, LOOK_PLATE, LOOKS } card_look;

enum { CARD_VARIANTS = 4 };               /* pictures side by side in each look's image, with their roots at the top */
static const float TUFT_SHOULDER = 0.62f; /* of a tuft's length, at which its kite is widest */
static const float STRAND_BRIGHTNESS = 0.66f; /* the images' mean, which vertex colours make up for */

/* pelt.c. It lasts as long as the scratch memory. */
pelt *pelt_make(context *ctx, const fur_subject *of, const look *painted);
follicle pelt_at(const pelt *on, uint32_t triangle, vec3 shares);
/* The nearest place that can be reached over the skin without going further from the point. */
follicle pelt_under(const pelt *on, const follicle *from, vec3 point);
float pelt_value(const pelt *on, const follicle *at, const float *values);
vec3 pelt_vector(const pelt *on, const follicle *at, const vec3 *values);
/* Linear, with the grain of single texels smoothed out. */
vec3 pelt_colour(const pelt *on, const follicle *at);
/* With `share` of it given to the bone `extra`, unless that is NONE. */
weights pelt_weights(const pelt *on, const follicle *at, uint32_t extra, float share);

/* One entry, as it is grown. */
typedef struct crop {
    const fur_spec *spec;
    const float *mask;
    float *sizes; /* for each vertex, a factor on the length and the width */
    float length, width;
    float area;        /* of its skin, where skin under cards of half the size counts twice */
    uint32_t segments; /* of each card; 0 for a tuft */
    uint32_t price;    /* triangles a card */
    float asked;       /* triangles */
    uint32_t wanted, count;
} crop;

/* sites.c */
void sites_measure(context *ctx, const pelt *on, crop *of);
/* Evenly spread, in scratch memory. Lowers the crop's count if no more fit. */
follicle *sites_scatter(context *ctx, const pelt *on, crop *of, dice *luck);

/* cards.c. The surface must have room. A card that would cover an eye is left out. */
void cards_add(const pelt *on, const crop *of, const follicle *root, dice *luck, surface *to);
static inline uint32_t fur_add_vertex(surface *to, vec3 point, vec3 normal, vec2 uv, vec3 colour, weights held)
{
    uint32_t v = mesh_add_vertex(&to->mesh, point);
    to->normals[v] = normal;
    to->uvs[v] = uv;
    to->colours[v] = v3(clamp(colour.x, 0, 1), clamp(colour.y, 0, 1), clamp(colour.z, 0, 1));
    to->weights[v] = held;
    return v;
}

/* plates.c. Adds no more than the crop's count, and gives how many. With no surface, it gives how many it wants. */
enum { PLATE_TRIANGLES = 48 };
uint32_t plates_add(context *ctx, const pelt *on, const crop *of, surface *to);
/* The most that it can want, as known before there is a skin. */
uint32_t plates_most(const plan *in, const fur_spec *of);

/* strands.c: a PNG no wider than `widest`. A solid card is one whole shape, with no strands. */
bytes strands_draw(context *ctx, card_look which, bool solid, uint32_t widest);

#endif
