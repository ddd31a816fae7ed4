/* One animated number of an FBX file. */
#ifndef SINEW_IO_FBX_CURVE_H
#define SINEW_IO_FBX_CURVE_H

#include "io/fbx_objects.h"

typedef enum fbx_interpolation { FBX_LINEAR, FBX_CUBIC, FBX_HOLD, FBX_HOLD_NEXT } fbx_interpolation;

/* A tangent's weight is how far its Bezier handle reaches, as a share of the time to the neighbouring key. */
typedef struct fbx_tangent {
    float slope, weight;
} fbx_tangent;

typedef struct fbx_key {
    double time; /* seconds */
    float value;
    fbx_interpolation onward;
    fbx_tangent in, out;
} fbx_key;

/* The letters are the file's. */
typedef enum fbx_extrapolation_kind {
    FBX_CONSTANT = 'C',
    FBX_KEEP_SLOPE = 'K',
    FBX_REPEAT = 'R',
    FBX_MIRROR = 'M',
    FBX_ACCUMULATE = 'A'
} fbx_extrapolation_kind;

typedef struct fbx_extrapolation {
    fbx_extrapolation_kind kind;
    double repeats; /* may be infinite */
} fbx_extrapolation;

typedef struct fbx_curve {
    fbx_key *keys; /* never falling in time */
    uint32_t key_count;
    fbx_extrapolation before, after;
    bool may_jump;
    uint32_t last_found; /* where the next search starts */
    struct fbx_curve *next;
} fbx_curve;

/* Seconds. Empty if `from` is past `to`. */
typedef struct fbx_span {
    double from, to;
} fbx_span;

#define FBX_NO_SPAN ((fbx_span){INFINITY, -INFINITY})

/* Without unpacking anything; 0 for NULL. */
uint32_t fbx_curve_key_count(fbx_file *file, const fbx_object *curve);
/* Widens `keyed` to the curve's keys, and `moving` to those and its extrapolation. The curve must have keys. */
void fbx_curve_widen(const fbx_objects *in, const fbx_object *curve, fbx_span *keyed, fbx_span *moving);
/* In scratch memory; NULL if there is no curve or it has no keys. `owner` names it in messages. */
fbx_curve *fbx_curve_read(const fbx_objects *in, const fbx_object *curve, const char *owner);

double fbx_curve_value(fbx_curve *curve, double time);
/* The time of the first key after `time`, those of repetitions included, or infinity. */
double fbx_curve_next_key(fbx_curve *curve, double time);
/* About how many keys the repetitions add within the span. */
double fbx_curve_repeated_keys(const fbx_curve *curve, fbx_span within);

#endif
