/* Scalars, vectors and turns. The transcendental functions are our own because libm's differ between processors;
 * from <math.h> use only what IEEE 754 fixes exactly: sqrt, fabs, floor, ceil, round, copysign. */
#ifndef SINEW_BASE_MATHS_H
#define SINEW_BASE_MATHS_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#define PI 3.14159265358979323846f
#define DEGREE (PI / 180)
#define FAR 1e30f

typedef struct vec2 {
    float x, y;
} vec2;

typedef struct vec3 {
    float x, y, z;
} vec3;

typedef struct quat {
    float x, y, z, w;
} quat;

/* Maps p to x * p.x + y * p.y + z * p.z + origin. */
typedef struct affine {
    vec3 x, y, z, origin;
} affine;

typedef struct bounds {
    vec3 low, high;
} bounds;

#define AXIS_X ((vec3){1, 0, 0})
#define AXIS_Y ((vec3){0, 1, 0})
#define AXIS_Z ((vec3){0, 0, 1})
#define NO_TURN ((quat){0, 0, 0, 1})
#define NO_BOUNDS ((bounds){{FAR, FAR, FAR}, {-FAR, -FAR, -FAR}})

float sine(float radians);
float cosine(float radians);
float arc_tangent(float y, float x);
/* Clamps its argument to [-1, 1]. */
float arc_cosine(float x);
float exponential(float x);
float logarithm(float x);
/* 0 for a base of 0 or less. */
float power(float base, float exponent);

static inline float lesser(float a, float b)
{
    return a < b ? a : b;
}
static inline float greater(float a, float b)
{
    return a > b ? a : b;
}
static inline float clamp(float x, float low, float high)
{
    return lesser(greater(x, low), high);
}
static inline float mix(float a, float b, float t)
{
    return a + (b - a) * t;
}
static inline float square(float x)
{
    return x * x;
}
static inline uint32_t lesser_count(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}
static inline uint32_t greater_count(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

static inline float fraction(float x)
{
    return x - floorf(x);
}

/* Within half a turn of 0. */
static inline float angle_wrapped(float radians)
{
    return radians - 2 * PI * roundf(radians / (2 * PI));
}

/* 0 at `from`, 1 at `to`, and level at both. `from` may be the larger. */
static inline float smoothstep(float from, float to, float x)
{
    float t = clamp((x - from) / (to - from), 0, 1);
    return t * t * (3 - 2 * t);
}

static inline vec3 v3(float x, float y, float z)
{
    return (vec3){x, y, z};
}
static inline vec3 v3_add(vec3 a, vec3 b)
{
    return v3(a.x + b.x, a.y + b.y, a.z + b.z);
}
static inline vec3 v3_sub(vec3 a, vec3 b)
{
    return v3(a.x - b.x, a.y - b.y, a.z - b.z);
}
static inline vec3 v3_mul(vec3 a, vec3 b)
{
    return v3(a.x * b.x, a.y * b.y, a.z * b.z);
}
static inline vec3 v3_scale(vec3 a, float by)
{
    return v3(a.x * by, a.y * by, a.z * by);
}
/* from + direction * distance */
static inline vec3 v3_step(vec3 from, vec3 direction, float distance)
{
    return v3_add(from, v3_scale(direction, distance));
}
static inline vec3 v3_mix(vec3 a, vec3 b, float t)
{
    return v3_step(a, v3_sub(b, a), t);
}
static inline vec3 v3_mirror(vec3 a)
{
    return v3(-a.x, a.y, a.z);
}
/* Its part along the ground. */
static inline vec3 v3_level(vec3 a)
{
    return v3(a.x, 0, a.z);
}
static inline float v3_dot(vec3 a, vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
static inline float v3_length(vec3 a)
{
    return sqrtf(v3_dot(a, a));
}
static inline float v3_distance(vec3 a, vec3 b)
{
    return v3_length(v3_sub(a, b));
}
static inline float v3_least(vec3 a)
{
    return lesser(a.x, lesser(a.y, a.z));
}
static inline float v3_most(vec3 a)
{
    return greater(a.x, greater(a.y, a.z));
}
static inline float v3_at(vec3 a, uint32_t axis)
{
    return axis == 0 ? a.x : axis == 1 ? a.y : a.z;
}
static inline vec3 v3_cross(vec3 a, vec3 b)
{
    return v3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}
/* The part of `a` that is square to the unit vector `axis`. */
static inline vec3 v3_across(vec3 a, vec3 axis)
{
    return v3_step(a, axis, -v3_dot(a, axis));
}

static inline vec3 v3_unit_or(vec3 a, vec3 fallback)
{
    float length = v3_length(a);
    return length > 1e-15f ? v3_scale(a, 1 / length) : fallback;
}

static inline vec3 v3_unit(vec3 a)
{
    return v3_unit_or(a, AXIS_Y);
}
/* Some unit vector square to the unit vector `a`. */
vec3 v3_perpendicular(vec3 a);
float v3_angle(vec3 a, vec3 b);
/* The share of the way from a to b, within [0, 1], that is nearest to p. */
static inline float segment_share(vec3 a, vec3 b, vec3 p)
{
    vec3 along = v3_sub(b, a);
    return clamp(v3_dot(v3_sub(p, a), along) / greater(v3_dot(along, along), 1e-30f), 0, 1);
}
static inline vec3 segment_nearest(vec3 a, vec3 b, vec3 p)
{
    return v3_mix(a, b, segment_share(a, b, p));
}

static inline quat quat_inverse(quat q)
{
    return (quat){-q.x, -q.y, -q.z, q.w};
}
/* The same turn seen in the mirror x = 0. */
static inline quat quat_mirror(quat q)
{
    return (quat){q.x, -q.y, -q.z, q.w};
}
static inline float quat_dot(quat a, quat b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}
static inline quat quat_scale(quat q, float by)
{
    return (quat){q.x * by, q.y * by, q.z * by, q.w * by};
}

/* b first, then a. */
static inline quat quat_mul(quat a, quat b)
{
    return (quat){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                  a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

static inline vec3 quat_rotate(quat q, vec3 v)
{
    vec3 axis = v3(q.x, q.y, q.z), twice = v3_scale(v3_cross(axis, v), 2);
    return v3_add(v3_step(v, twice, q.w), v3_cross(axis, twice));
}

/* `turn`, written in the axes of `frame`, in the axes that `frame` itself is written in. */
static inline quat quat_carry(quat frame, quat turn)
{
    return quat_mul(quat_mul(frame, turn), quat_inverse(frame));
}

static inline quat quat_unit(quat q)
{
    float length = sqrtf(quat_dot(q, q));
    return length > 1e-15f ? quat_scale(q, 1 / length) : NO_TURN;
}
quat quat_about(vec3 unit_axis, float radians);
/* The shortest turn from one unit vector to another. */
quat quat_between(vec3 from, vec3 to);
/* From right-handed unit axes. */
quat quat_from_axes(vec3 x, vec3 y, vec3 z);
/* Degrees about z (roll), then x (pitch), then y (yaw). Pitch tips +Y forward, and yaw turns +Z to the left. */
quat quat_from_degrees(vec3 pitch_yaw_roll);
vec3 quat_to_degrees(quat turn);
/* Axis times angle, the short way round, and back. */
vec3 quat_to_vector(quat q);
quat quat_from_vector(vec3 turn);
/* `share` may lie outside [0, 1]. */
quat quat_share(quat q, float share);
quat quat_slerp(quat a, quat b, float t);
float quat_angle(quat a, quat b);
/* The part of q that turns about the unit axis, such that q = swing * twist. */
quat quat_twist(quat q, vec3 axis);

static inline vec3 affine_direction(const affine *m, vec3 v)
{
    return v3_step(v3_step(v3_scale(m->x, v.x), m->y, v.y), m->z, v.z);
}
static inline vec3 affine_point(const affine *m, vec3 p)
{
    return v3_add(affine_direction(m, p), m->origin);
}
/* The inverse of affine_point, for unit axes that are square to each other. */
static inline vec3 affine_local(const affine *m, vec3 p)
{
    vec3 from = v3_sub(p, m->origin);
    return v3(v3_dot(from, m->x), v3_dot(from, m->y), v3_dot(from, m->z));
}
static inline affine affine_from(quat q, vec3 origin)
{
    float xx = 2 * q.x * q.x, yy = 2 * q.y * q.y, zz = 2 * q.z * q.z;
    float xy = 2 * q.x * q.y, xz = 2 * q.x * q.z, yz = 2 * q.y * q.z;
    float wx = 2 * q.w * q.x, wy = 2 * q.w * q.y, wz = 2 * q.w * q.z;
    return (affine){
        {1 - yy - zz, xy + wz, xz - wy}, {xy - wz, 1 - xx - zz, yz + wx}, {xz + wy, yz - wx, 1 - xx - yy}, origin};
}
/* b first, then a. */
affine affine_mul(const affine *a, const affine *b);
/* All zero if `m` is flat. */
affine affine_inverse(const affine *m);
affine affine_mirror(const affine *m);
/* Turned about its own axes, so that a mirrored frame turns the mirrored way. */
affine affine_turned(const affine *m, quat turn);

static inline bounds bounds_with(bounds box, vec3 p)
{
    return (bounds){v3(lesser(box.low.x, p.x), lesser(box.low.y, p.y), lesser(box.low.z, p.z)),
                    v3(greater(box.high.x, p.x), greater(box.high.y, p.y), greater(box.high.z, p.z))};
}
static inline vec3 bounds_size(bounds box)
{
    return v3_sub(box.high, box.low);
}
static inline vec3 bounds_middle(bounds box)
{
    return v3_mix(box.low, box.high, 0.5f);
}
bounds bounds_of(const vec3 *points, uint32_t count);

#endif
