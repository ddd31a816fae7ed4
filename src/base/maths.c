#include "base/maths.h"

#include <string.h>

/* Each series is summed in double precision, well past the last bit of a float. */
static const double EXACT_PI = 3.14159265358979323846, LOG_OF_TWO = 0.69314718055994530942;

static inline float sine_of_turns(double turns)
{
    if (fabs(turns) > 0.25) {
        turns -= floor(turns + 0.5);
        turns = fabs(turns) > 0.25 ? copysign(0.5, turns) - turns : turns;
    }
    double x = 2 * EXACT_PI * turns, s = x * x;
    double tail = 1.0 / 362880 + s * (-1.0 / 39916800 + s * (1.0 / 6227020800));
    return (float)(x * (1 + s * (-1.0 / 6 + s * (1.0 / 120 + s * (-1.0 / 5040 + s * tail)))));
}

float sine(float radians)
{
    return sine_of_turns(radians * (0.5 / EXACT_PI));
}
float cosine(float radians)
{
    return sine_of_turns(0.25 - fabs(radians * (0.5 / EXACT_PI)));
}

/* x + s x / 3 + s^2 x / 5 ...: the arc tangent for s = -x^2, and the hyperbolic one for s = x^2. */
static inline double odd_series(double x, double s)
{
    double tail = 1.0 / 11 + s * (1.0 / 13 + s * (1.0 / 15 + s * (1.0 / 17 + s * (1.0 / 19))));
    return x * (1 + s * (1.0 / 3 + s * (1.0 / 5 + s * (1.0 / 7 + s * (1.0 / 9 + s * tail)))));
}

float arc_tangent(float y, float x)
{
    double across = fabsf(x), up = fabsf(y);
    if (across == 0 && up == 0)
        return 0;
    double ratio = up < across ? up / across : across / up, angle = 0;
    if (ratio > 0.41421356) {
        ratio = (ratio - 1) / (ratio + 1);
        angle = EXACT_PI / 4;
    }
    angle += odd_series(ratio, -ratio * ratio);
    if (up >= across)
        angle = EXACT_PI / 2 - angle;
    if (x < 0)
        angle = EXACT_PI - angle;
    return (float)(y < 0 ? -angle : angle);
}

float arc_cosine(float x)
{
    x = clamp(x, -1, 1);
    return arc_tangent(sqrtf((1 - x) * (1 + x)), x);
}

static double exact_exponential(double x)
{
    x = x > -700 ? (x < 88 ? x : 88) : -700;
    double doublings = floor(x / LOG_OF_TWO + 0.5), rest = x - doublings * LOG_OF_TWO, sum = 1, scale;
    for (int term = 10; term > 0; term--)
        sum = 1 + sum * rest / term;
    uint64_t bits = (uint64_t)(1023 + (int)doublings) << 52;
    memcpy(&scale, &bits, sizeof scale);
    return sum * scale;
}

static double exact_logarithm(double x)
{
    int doublings;
    double fraction = frexp(x, &doublings);
    if (fraction < 0.70710678) {
        fraction *= 2;
        doublings--;
    }
    double ratio = (fraction - 1) / (fraction + 1);
    return doublings * LOG_OF_TWO + 2 * odd_series(ratio, ratio * ratio);
}

float exponential(float x)
{
    return (float)exact_exponential(x);
}
float logarithm(float x)
{
    return x > 0 ? (float)exact_logarithm(x) : -FAR;
}
float power(float base, float exponent)
{
    return base > 0 ? (float)exact_exponential(exponent * exact_logarithm(base)) : 0;
}

vec3 v3_perpendicular(vec3 a)
{
    return v3_unit(v3_across(fabsf(a.x) < 0.8f ? AXIS_X : AXIS_Z, a));
}
float v3_angle(vec3 a, vec3 b)
{
    return arc_tangent(v3_length(v3_cross(a, b)), v3_dot(a, b));
}

quat quat_about(vec3 unit_axis, float radians)
{
    double turns = radians / 2 * (0.5 / EXACT_PI);
    vec3 axis = v3_scale(unit_axis, sine_of_turns(turns));
    return (quat){axis.x, axis.y, axis.z, sine_of_turns(0.25 - fabs(turns))};
}

quat quat_between(vec3 from, vec3 to)
{
    vec3 halfway = v3_unit_or(v3_add(from, to), v3_perpendicular(from));
    if (v3_dot(from, to) < -0.9999999f)
        halfway = v3_perpendicular(from);
    vec3 axis = v3_cross(from, halfway);
    return quat_unit((quat){axis.x, axis.y, axis.z, v3_dot(from, halfway)});
}

quat quat_from_axes(vec3 x, vec3 y, vec3 z)
{
    float trace = x.x + y.y + z.z;
    if (trace > 0)
        return quat_unit((quat){y.z - z.y, z.x - x.z, x.y - y.x, 1 + trace});
    if (x.x >= y.y && x.x >= z.z)
        return quat_unit((quat){1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y});
    if (y.y >= z.z)
        return quat_unit((quat){x.y + y.x, 1 + y.y - x.x - z.z, y.z + z.y, z.x - x.z});
    return quat_unit((quat){z.x + x.z, y.z + z.y, 1 + z.z - x.x - y.y, x.y - y.x});
}

quat quat_from_degrees(vec3 pitch_yaw_roll)
{
    vec3 angles = v3_scale(pitch_yaw_roll, DEGREE);
    return quat_mul(quat_about(AXIS_Y, angles.y), quat_mul(quat_about(AXIS_X, angles.x), quat_about(AXIS_Z, angles.z)));
}

vec3 quat_to_vector(quat q)
{
    vec3 axis = v3(q.x, q.y, q.z);
    float length = v3_length(axis);
    if (length < 1e-12f)
        return v3(0, 0, 0);
    return v3_scale(axis, (q.w < 0 ? -2.0f : 2.0f) * arc_tangent(length, fabsf(q.w)) / length);
}

quat quat_from_vector(vec3 turn)
{
    return quat_about(v3_unit(turn), v3_length(turn));
}
quat quat_share(quat q, float share)
{
    return quat_from_vector(v3_scale(quat_to_vector(q), share));
}
quat quat_slerp(quat a, quat b, float t)
{
    return quat_mul(a, quat_share(quat_mul(quat_inverse(a), b), t));
}
float quat_angle(quat a, quat b)
{
    return v3_length(quat_to_vector(quat_mul(quat_inverse(a), b)));
}

quat quat_twist(quat q, vec3 axis)
{
    vec3 along = v3_scale(axis, v3_dot(v3(q.x, q.y, q.z), axis));
    return quat_unit((quat){along.x, along.y, along.z, q.w});
}

affine affine_mul(const affine *a, const affine *b)
{
    return (affine){affine_direction(a, b->x), affine_direction(a, b->y), affine_direction(a, b->z),
                    affine_point(a, b->origin)};
}

affine affine_inverse(const affine *m)
{
    vec3 a = v3_cross(m->y, m->z), b = v3_cross(m->z, m->x), c = v3_cross(m->x, m->y);
    float volume = v3_dot(m->x, a), scale = fabsf(volume) > 1e-30f ? 1 / volume : 0;
    affine inverse = {v3_scale(v3(a.x, b.x, c.x), scale), v3_scale(v3(a.y, b.y, c.y), scale),
                      v3_scale(v3(a.z, b.z, c.z), scale), v3(0, 0, 0)};
    inverse.origin = v3_scale(affine_direction(&inverse, m->origin), -1);
    return inverse;
}

affine affine_mirror(const affine *m)
{
    return (affine){v3_mirror(m->x), v3_mirror(m->y), v3_mirror(m->z), v3_mirror(m->origin)};
}

affine affine_turned(const affine *m, quat turn)
{
    affine local = affine_from(turn, v3(0, 0, 0));
    return affine_mul(m, &local);
}

bounds bounds_of(const vec3 *points, uint32_t count)
{
    bounds box = NO_BOUNDS;
    for (uint32_t i = 0; i < count; i++)
        box = bounds_with(box, points[i]);
    return box;
}

vec3 quat_to_degrees(quat turn)
{
    const float UPENDED = 1e-3f; /* the cosine of a pitch at which yaw and roll are one */
    vec3 x = quat_rotate(turn, AXIS_X), y = quat_rotate(turn, AXIS_Y), z = quat_rotate(turn, AXIS_Z);
    bool upended = v3_length(v3_level(z)) < UPENDED;
    return v3_scale(v3(arc_tangent(-z.y, v3_length(v3_level(z))),
                       upended ? arc_tangent(-x.z, x.x) : arc_tangent(z.x, z.z), upended ? 0 : arc_tangent(x.y, y.y)),
                    1 / DEGREE);
}
