/* What the steps of the wear stage share. Every form is a grid of rays, cast from inside the body to its skin, so its
 * edges are clean and its triangles can be counted before there is a skin. */
#ifndef SINEW_WEAR_PARTS_H
#define SINEW_WEAR_PARTS_H

#include "compile/wear/wear.h"

enum { MOST_SEATS = 16, MOST_LINKS = 4, MOULD_TERMS = 9 };

#define PLAIN_LEATHER 0.27f /* of the way in from a tile's edge, past its stitches */

/* A place on the body. Bands go round its frame's y, and angles run from z toward x. */
typedef struct wear_seat {
    uint32_t bone;
    affine frame;
    float radius; /* the unit of a garment's lengths */
    float depth;  /* that of its lifts and thicknesses */
    float length;
    vec2 girth;     /* roughly, along x and z */
    bool slanting;  /* it cuts across the trunk */
    uint32_t layer; /* how many of its kind lie under it */
} wear_seat;

typedef struct wear_seats {
    wear_seat items[MOST_SEATS];
    uint32_t count;
} wear_seats;

/* A chain of bones that a panel hangs from. */
typedef struct wear_chain {
    uint32_t first, links; /* with no links, the panel goes with the skin */
    vec3 out, across;
    vec3 joints[MOST_LINKS + 1]; /* down its middle, as it is modelled */
    float half_width;
    weights top;
    uint32_t mesh, first_vertex, vertex_count; /* those that the bones move */
} wear_chain;

/* One part of a garment, at one seat. */
typedef struct wear_item {
    const worn_spec *worn;
    const wear_part_spec *design;
    wear_seat seat;
    wear_material_spec material, trim;
    wear_chain chain;
} wear_item;

typedef struct wear_vertex {
    vec3 point, normal;
    vec2 uv;
    float shade; /* 0 leaves its colour as it is */
    weights weights;
    bool loose; /* cloth bones move it */
} wear_vertex;

/* All that is of one material. */
typedef struct wear_mesh {
    wear_material_spec material;
    LIST(wear_vertex) vertices;
    LIST(uint32_t) corners;
} wear_mesh;

/* The smooth surface that a garment's shells share at one seat. */
typedef struct wear_mould {
    const worn_spec *worn;
    uint32_t bone;
    float terms[MOULD_TERMS];
    weights weights; /* the mean of its skin's */
} wear_mould;

struct outfit {
    const spec *spec;
    const plan *plan;
    const skin *skin; /* NULL while the triangles are only counted */
    const weights *bound;
    float detail; /* 0 for the fewest triangles to 1 for all */
    uint32_t triangles;
    LIST(wear_item) parts;
    LIST(wear_mesh) meshes;
    LIST(wear_mould) moulds;
    LIST(gear_ball) covered; /* balls that hold the skin under it */
    gear made;
};

/* seats.c */
bool wear_trunk_is_upright(const body *of);
/* True if a band there would lie over an eye or a mouth that is in the trunk. */
bool wear_crosses_face(const plan *in, const wear_seat *seat);
/* With none, `lack` says why. Fails if `name` is neither a place nor a bone. */
wear_seats wear_find_seats(context *ctx, const plan *in, const worn_spec *worn, const char *name, place at,
                           const char **lack);

/* cast.c */
typedef struct wear_ray {
    vec3 from, way;
} wear_ray;

/* The triangles that a piece may lie on. */
typedef struct wear_target {
    const outfit *of;
    uint32_t bone; /* that carries a sheet which finds no skin */
    struct wear_facet *facets;
    uint32_t count;
    bool outermost; /* or else a ray stops where it first leaves the skin */
    float farthest;
} wear_target;

typedef struct wear_hit {
    float distance; /* below 0 for a miss */
    uint32_t triangle;
    vec3 shares;
} wear_hit;

/* Those within `half` of the frame's origin along each of its axes; in scratch memory. */
wear_target wear_aim(context *ctx, const outfit *of, const wear_seat *seat, const affine *frame, vec3 half);
wear_hit wear_cast(const wear_target *at, wear_ray ray);
weights wear_weights_at(const outfit *of, wear_hit hit);
weights wear_blend(const outfit *of, const weights *a, const weights *b, float share);

/* A grid over the skin. u runs round or across it and v from its near edge to its far one, both from 0 to 1. */
typedef struct wear_sheet {
    uint32_t columns, rows; /* of vertices; a closed sheet's last column is its first again */
    bool closed;
    wear_ray *rays;
    float *distances;
    wear_vertex *vertices;
} wear_sheet;

typedef wear_ray (*wear_chart)(const void *data, vec2 at);
/* Stretches it over the skin, which it bridges where that is hollow. Rays that find none at all end at `fallback`. */
wear_sheet wear_stretch(context *ctx, const wear_target *at, wear_sheet size, wear_chart chart, const void *data,
                        float fallback);
/* Puts the vertices at their distances, and finds their normals. */
void wear_settle(wear_sheet *sheet);
void wear_find_normals(wear_sheet *sheet);
wear_vertex wear_sample(const outfit *of, const wear_sheet *sheet, vec2 at);

/* trim.c */
wear_mesh *wear_mesh_of(context *ctx, outfit *in, const wear_material_spec *material);
/* Joins a grid of vertices, which face as their normals do. */
void wear_add_grid(context *ctx, wear_mesh *to, const wear_vertex *vertices, uint32_t columns, uint32_t row_count);
/* Gives a settled sheet its thickness, edges, rim, studs and buckle. */
void wear_add_solid(context *ctx, outfit *to, const wear_item *item, wear_sheet *sheet);
/* A ring in the trim, where a horn or an ear comes through. */
void wear_add_collar(context *ctx, outfit *to, const wear_item *item, const wear_vertex *at, float radius);
void wear_note_cover(context *ctx, outfit *to, const wear_sheet *sheet);

/* How many of something, between those of the least detail and the most. */
static inline uint32_t wear_count(const outfit *of, float fewest, float most)
{
    return (uint32_t)roundf(mix(fewest, most, of->detail));
}
/* 1 in the middle of a sheet, and 0 at its sides. */
static inline float wear_middleness(float u)
{
    return 1 - fabsf(2 * u - 1);
}
static inline vec3 wear_round(const affine *frame, float radians)
{
    return v3_step(v3_scale(frame->z, cosine(radians)), frame->x, sine(radians));
}

/* band.c, shell.c and panel.c */
void wear_add_band(context *ctx, outfit *to, const wear_item *item);
void wear_add_shell(context *ctx, outfit *to, const wear_item *item);
void wear_add_panel(context *ctx, outfit *to, wear_item *item);
/* False if the body is in the way of its hanging. */
bool wear_panel_hangs(const body *of, const wear_item *item);
void wear_add_chain(context *ctx, body *to, uint32_t links, wear_item *item);

/* finishes.c: the meshes as overlays, with their materials and textures. */
overlays wear_finish_meshes(context *ctx, const outfit *of);

#endif
