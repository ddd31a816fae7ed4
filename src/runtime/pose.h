/* A creature's pose in the host's world. Nothing here allocates but posing_make.
 *
 * Sampling, blending and walking set the bones as if on a level floor. The first call that needs the world then
 * settles the pose: it carries the trunk over the ground and bends the legs to their goals.
 *
 * A float is too coarse for a step a few kilometres out, so points are measured from `origin`, which stays near the
 * creature. Only `location` and `floor` are in the host's own coordinates. */
#ifndef SINEW_RUNTIME_POSE_H
#define SINEW_RUNTIME_POSE_H

#include "anim/ik.h"
#include "anim/ragdoll.h"
#include "anim/spring.h"
#include "runtime/creature.h"

static const float GRAVITY = 9.8f; /* metres a second squared */

/* A patch of ground, taken as flat. */
typedef struct land {
    vec3 point;
    vec3 slope; /* the rise for a metre along x and along z */
} land;

/* The ground under a point, and how far it strays from a plane there. */
typedef struct patch {
    vec3 asked;
    land plane;
    float roughness;
} patch;

#define LEVEL_FLOOR ((land){{0, 0, 0}, {0, 0, 0}})

/* A spot and a heading on the level. */
typedef struct bearing {
    vec3 at;
    float heading;
} bearing;

/* A spot and a heading in the host's world, fine enough to add up hours of short frames. */
typedef struct world_location {
    double x, y, z;
    double heading_degrees;
} world_location;

typedef struct solid_line {
    vec3 centre, way;
} solid_line;

typedef struct foot_state {
    float cycle;  /* 0 to 1 through the swing, and 1 to 2 through the stance */
    bool down;    /* also through a swing that it has no need to take */
    float vigour; /* how far it is posed by the gait, and not by idle */
    float heading;
    bearing from, to; /* of the ankle, in this step */
    land left, ahead; /* under those two */
    quat jolt;        /* what is left of a jump in its cycle, so that the foot does not jump too */
    float lift_share; /* the share of its lift that this step has time for */
    float bump;       /* by which it clears what lies between */
    rigid goal;
    quat tread;                  /* the turn of what touches the ground, when last placed */
    vec3 sole[MOST_SOLE_POINTS]; /* in the world, when last placed */
    float taken;                 /* how far other clips have taken the leg from the walk */
} foot_state;

typedef struct mode_state {
    float shares[MOST_MODES]; /* summing to 1 */
    uint32_t wanted;
    float seconds;
} mode_state;

typedef struct stroke_state {
    float shares[STROKE_COUNT]; /* summing to 1 */
    float times[STROKE_COUNT];
} stroke_state;

typedef struct walker {
    bool started;     /* the feet have been put down */
    bool surveyed;    /* the ground under them is known */
    bool under_way;   /* it has taken a step since it last stood still */
    bool bent;        /* some limb is keeping clear */
    float since_bent; /* seconds since that was solved */
    float yielded;    /* the share of the pose that actions have taken wholly */
    double phase;     /* in strides */
    float idle_time;
    uint32_t gait;
    float *gait_shares;
    vec3 velocity;         /* as it was last told, in its own axes */
    float tempo;           /* the share of its own pace at which the leading gait plays */
    float stance;          /* the share of a gait's own stance that a foot is down for */
    float vigour;          /* how far the trunk is posed by the gaits, and not by idle */
    bearing stride;        /* how far it goes and turns in one, eased, in its own axes */
    float lurch;           /* the strides by which an uneven gait has the body ahead of `where` */
    float curve, turn;     /* radians a metre and a second, eased */
    float bend;            /* as much of the curve as the spine takes */
    quat tilt;             /* of the trunk, on the slope */
    float bank, climb;     /* radians */
    float drop, drop_rate; /* of the trunk, so that every foot reaches */
    foot_state *feet;      /* for each leg */
    mode_state *modes;     /* for each limb, and last for the trunk */
    stroke_state *strokes; /* for each mode */
} walker;

/* A clip that an action plays, or that is fading out. */
typedef struct track {
    uint32_t clip;
    float time;
    bool upper;
} track;

enum { WALK_TRACK, MOST_TRACKS = 5, MOST_PASSED_EVENTS = 32 };

typedef struct action {
    uint32_t clip; /* or NONE */
    bool upper, urgent;
    float fade; /* seconds, or 0 for the usual */
} action;

typedef struct player {
    track tracks[MOST_TRACKS];
    float shares[MOST_TRACKS]; /* summing to 1 */
    uint32_t leader;           /* the track that is fading in, and that moves the creature */
    float fade;                /* seconds */
    action wanted;
    float falling; /* metres a second */
    const sinew_event *passed[MOST_PASSED_EVENTS];
    uint32_t passed_count;
    uint8_t *hops; /* scratch, for each node of the graph */
} player;

typedef struct live_spring {
    spring_state state;
    vec3 carried;       /* the velocity that the game last gave its point */
    transform unsprung; /* its bone, as it was before the lag */
} live_spring;

/* Where the creature was when its springs were last stepped. */
typedef struct spring_seat {
    world_location at;
    vec3 baked;    /* the travel that the clip's own springs had answered by then */
    uint32_t clip; /* NONE in a walk */
    float time;
    bool known;
} spring_seat;

/* It lies in the host's world, and has an origin of its own, since it may tumble far from where it was placed. */
typedef struct live_ragdoll {
    ragdoll body;
    struct pose now;    /* its root is where the ragdoll began */
    struct pose played; /* the animation that it follows */
    vec3 origin;
    patch *patches;      /* under each bone */
    quat *slack;         /* for each bone, the turn at which a limp joint is at ease */
    rigid hips;          /* the animation's, at the end of this step */
    rigid last_hips;     /* and at the last call */
    float hold;          /* how far the hips are held to those */
    float firmness;      /* the share of their full tone that its muscles have */
    float ahead;         /* seconds by which it has been stepped past the game's time */
    float slow, still;   /* beats for which it has been so */
    vec3 resting_place;  /* of its hips, since it has been slow */
    vec3 tipping;        /* the way that it is being toppled, if it is */
    float tipped;        /* beats, likewise */
    float share, fading; /* of the pose that is the ragdoll's, and how much of that goes in a second */
} live_ragdoll;

struct sinew_pose {
    const sinew_creature *of;
    sinew_state shown;
    sinew_face face; /* that `shown` points to */
    world_location location;
    vec3 origin;   /* in the host's world */
    bearing where; /* `location`, from `origin` */
    struct pose local;
    rigid carriage; /* takes the root into the world */
    bool settled, walked, helpers_stale, sprung, gestured, ragdolled;
    bool acted; /* it is sampled, but walking has found its `lie` and `altitude` */
    sinew_ground ground;
    void *ground_user;
    float floor;    /* the ground's height under `location` */
    land lie;       /* under the whole body */
    float afloat;   /* how far it is in water or air */
    float altitude; /* over `floor` */
    walker walk;
    uint8_t *planted;
    live_spring *springs;
    spring_seat seat;
    /* Scratch, one for each bone: */
    rigid *placed;
    float *heights, *matrices;
    /* A pose that only plays clips never touches the memory of these: */
    float *reaching;  /* once it has gestured: the radius of what each limb holds, or less than 0 */
    rigid *as_played; /* each bone, before the ground or a gesture moved it */
    quat *bends;      /* by which each joint last kept clear, while the walk is `bent` */
    solver solver;
    clearance_pair *near;
    live_ragdoll doll;
    player play;
};

/* pose.c. The memory holds posing_size bytes, and is aligned as malloc's is. */
size_t posing_size(const sinew_creature *of);
sinew_pose *posing_make(const sinew_creature *of, void *memory);
/* One bone's place in the world, without the others'. NONE gives the carriage. */
rigid posing_bone_place(const sinew_pose *pose, uint32_t bone);
/* The pose must be finished. They are in the host's world, and with `skin` each is multiplied by its bone's inverse
 * bind matrix. */
void posing_matrices(sinew_pose *pose, bool skin, float *out, uint32_t count);
/* The first `count` of a mesh's vertices, likewise. Any of the three may be NULL. */
void posing_vertices(sinew_pose *pose, const sinew_mesh *bound, float *positions, float *normals, float *tangents,
                     uint32_t count);

/* Fills `placed`, with the root carried by `outer`. */
static inline void posing_place_bones(sinew_pose *pose, rigid outer)
{
    pose_place_in(&pose->of->rig, &pose->local, outer, pose->placed);
}
static inline rigid bearing_rigid(bearing of)
{
    return (rigid){quat_about(AXIS_Y, of.heading), of.at};
}
/* The share of the way to its goal that a value goes in `seconds`, if it lags by `lag`. */
static inline float easing(float seconds, float lag)
{
    return 1 - exponential(-lesser(seconds / lag, 30));
}

/* Of shares that sum to 1, raises one to `has` at the others' cost. */
static inline void shares_raise(float *shares, uint32_t count, uint32_t chosen, float has)
{
    float had = shares[chosen];
    for (uint32_t i = 0; had < 1 && i < count; i++)
        shares[i] = i == chosen ? has : shares[i] * (1 - has) / (1 - had);
}

/* location.c */
/* Moves the body, and leaves its footprints where they are. */
void posing_locate(sinew_pose *pose, world_location to);
/* Moves the body and its footprints. */
void posing_carry(sinew_pose *pose, world_location to);
/* The same, to where the host says, and the floor goes along. */
void posing_move(sinew_pose *pose, vec3 position, float heading_degrees);
/* Moves every footprint. */
void posing_shift_feet(sinew_pose *pose, vec3 by);

static inline vec3 posing_from_host(const sinew_pose *pose, vec3 point)
{
    return v3_sub(point, pose->origin);
}
static inline vec3 posing_to_host(const sinew_pose *pose, vec3 point)
{
    return v3_add(point, pose->origin);
}
static inline float posing_floor(const sinew_pose *pose)
{
    return pose->floor - pose->origin.y;
}

/* sampling.c */
void posing_sample(sinew_pose *pose, uint32_t clip, float time);
/* Moves the values for a separate head toward those of a clip at that instant. */
void posing_blend_face(sinew_pose *pose, uint32_t clip, const instant *at, float weight);
void posing_add_face(sinew_pose *pose, const sinew_face *face);
/* With the bones placed where the creature stands, and the heads turned. */
void posing_look_with_eyes(sinew_pose *pose, vec3 point, float weight);
void posing_blend(sinew_pose *pose, uint32_t clip, float time, float weight, const float *mask);

/* ground.c */
float ground_height(const sinew_pose *pose, vec3 over);
/* Where the body is over the ground, which in an uneven gait is before or behind `where`. */
bearing ground_bearing(const sinew_pose *pose);
/* Sets `floor`, and gives the lie of the land under the body. */
land ground_survey(sinew_pose *pose);
/* These two measure from `origin`, and heed no lie of the land. The ground is FAR below where there is none. */
vec3 ground_point(const sinew_pose *pose, vec3 origin, vec3 over);
patch ground_patch(const sinew_pose *pose, vec3 origin, vec3 middle, float radius);
/* What a foot would stand on with its ankle there. */
land ground_under_foot(const sinew_pose *pose, const creature_leg *leg, bearing ankle);
/* 0 standing to 1 lying, when the trunk takes all of a slope. */
float ground_fallen(const sinew_pose *pose);
/* The trunk's share of the slope, in its own axes. */
quat ground_tilt(const sinew_pose *pose, float fallen);
/* Where the trunk goes, before any drop and at no altitude. */
rigid ground_carriage(const sinew_pose *pose);
/* 1 on the ground, and 0 when afloat well clear of it. */
float ground_nearness(const sinew_pose *pose);
quat land_tilt(vec3 slope);

static inline float land_height(const land *of, vec3 over)
{
    return of->point.y + v3_dot(of->slope, v3_sub(over, of->point));
}

/* legs.c. These read `placed`. */
/* The sole's points in the foot's own axes. */
void leg_sole(const sinew_pose *pose, const creature_leg *leg, vec3 *points);
/* How high the lowest of them is over the land, with the foot there. */
float leg_clearance(const creature_leg *leg, const vec3 *sole, rigid foot, const land *over);
/* A knee snaps as it comes quite straight, so a leg goes no straighter than this, or than the clip has it. */
float leg_easy_span(const sinew_pose *pose, const creature_leg *leg);
/* How far the hip must sink for the ankle to reach. */
float leg_needed_drop(const sinew_pose *pose, const creature_leg *leg, vec3 ankle);

/* settle.c */
void posing_settle(sinew_pose *pose);
/* Settles, and turns the helper bones. */
void posing_finish(sinew_pose *pose);

/* modes.c */
bool modes_change(sinew_pose *pose, uint32_t limb, const char *mode, float seconds);
/* Moves the changes on, and sets `afloat`. */
void modes_advance(sinew_pose *pose, float seconds, vec3 velocity);
/* Starts every loop again, and leads with that clip if a mode has it. */
void modes_rewind(sinew_pose *pose, uint32_t clip);
/* Blends each mode's clip over the bones that are in it. */
void modes_pose(sinew_pose *pose);
/* How far a limb has left the gait. */
float modes_freedom(const sinew_pose *pose, uint32_t limb);

/* trunk.c */
/* Starts the pose from idle, and blends the gaits over all but the legs. */
void trunk_pose(sinew_pose *pose);
/* Lays the spine and the tail along the curve that it follows, and turns heads into it. */
void trunk_bend_into_turn(sinew_pose *pose);

/* walk.c. `gait` is NONE to go by the speed, and the turn is that of a second. */
void posing_walk(sinew_pose *pose, float seconds, vec3 velocity, float turn_degrees, uint32_t gait);
/* The next walk starts from the first frame of that loop, as a one-shot that runs into it ends. */
void walk_rewind(sinew_pose *pose, uint32_t clip);

/* springs.c */
void posing_step_springs(sinew_pose *pose, float seconds);
/* `placed` knows nothing of a soft body's squash. This takes a point of the world from there to where it is seen, or
 * with `undo` back. */
vec3 posing_squashed(const sinew_pose *pose, vec3 point, bool undo);

/* avoid.c. These read `placed`, which is in the world, and keep it up to date. */
/* Before a look or a reach. `limb` is the one that will reach for a thing of that radius, or NONE. */
void avoid_note_gesture(sinew_pose *pose, uint32_t limb, float radius);
/* Before anything else moves a sampled clip, whose limbs may be as close as it has them. */
void avoid_note_clip(sinew_pose *pose);
/* Bends limbs and necks out of each other and the body. */
void avoid_overlaps(sinew_pose *pose);
/* The same for a walk. */
void avoid_in_walk(sinew_pose *pose);
/* Gives each solid's middle line in `matrices`, which is free until the pose is read. */
const solid_line *solid_lines(sinew_pose *pose);
/* A quick test, which no pair fails that is within `margin` of its allowed overlap: the shorter's ball against the
 * longer's ball, and then against its capsule. */
static inline bool solids_are_near(const solid *solids, const solid_line *lines, clearance_pair pair, float margin)
{
    uint32_t a = pair.limb_bone, b = pair.obstacle;
    vec3 apart = v3_sub(lines[a].centre, lines[b].centre);
    margin -= pair.allowed;
    if (v3_dot(apart, apart) >= square(solids[a].half.y + solids[b].half.y + margin))
        return false;
    uint32_t longer = solids[a].half.y > solids[b].half.y ? a : b, shorter = a + b - longer;
    float straight = solids[longer].half.y - solids[longer].half.x / 2;
    apart = v3_step(apart, lines[longer].way, -clamp(v3_dot(apart, lines[longer].way), -straight, straight));
    return v3_dot(apart, apart) < square(solids[shorter].half.y + solids[longer].half.x + margin);
}
/* Frees a joint of the solver, within the range of its ragdoll part. */
void posing_free_joint(sinew_pose *pose, uint32_t bone);

/* ragdoll.c. The creature must have solids. `velocity` may be NULL. */
void posing_start_ragdoll(sinew_pose *pose, const vec3 *velocity);
/* The rest need it to have started. The point is in the host's world. */
void posing_push_ragdoll(sinew_pose *pose, uint32_t bone, const vec3 *point, vec3 impulse);
void posing_wake_ragdoll(sinew_pose *pose);
void posing_step_ragdoll(sinew_pose *pose, float seconds, float muscles);
void posing_stop_ragdoll(sinew_pose *pose, float seconds);

/* capsules.c. The pose must be settled. */
void posing_capsule(const sinew_pose *pose, uint32_t bone, vec3 *from, vec3 *to);
uint32_t posing_hit(sinew_pose *pose, vec3 from, vec3 to, vec3 *point);

#endif
