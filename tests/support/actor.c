#include "support/actor.h"

#include "base/random.h"
#include "base/text.h"

enum { ROOT, HIPS, SPINE, CHEST, NECK, HEAD, JAW, COLLAR, UPPER_ARM, FOREARM, HAND, THIGH, SHIN, FOOT, TOES };
enum { JOINTS = TOES + ACTOR_RIGHT + 1, MOST_NODES = 48 };
static const float DUTY = 0.6f, ANKLE_HEIGHT = 0.08f;

static const struct {
    uint32_t parent;
    vec3 at;
} t_pose[TOES + 1] = {{NONE, {0, 0, 0}},
                      {ROOT, {0, 0.98f, 0}},
                      {HIPS, {0, 1.08f, 0}},
                      {SPINE, {0, 1.26f, 0}},
                      {CHEST, {0, 1.5f, 0}},
                      {NECK, {0, 1.6f, 0}},
                      {HEAD, {0, 1.62f, 0.03f}},
                      {CHEST, {0.04f, 1.44f, 0}},
                      {COLLAR, {0.19f, 1.44f, 0}},
                      {UPPER_ARM, {0.47f, 1.44f, 0}},
                      {FOREARM, {0.73f, 1.44f, 0}},
                      {HIPS, {0.09f, 0.93f, 0}},
                      {THIGH, {0.09f, 0.505f, 0}},
                      {SHIN, {0.09f, 0.08f, 0}},
                      {FOOT, {0.09f, 0.015f, 0.14f}}};

/* The two sides' marks, then the joints in order. A star stands for the mark. */
static const char *const name_lists[] = {
    "Left,Right,Root,Hips,Spine,Spine1,Neck,Head,Jaw,*Shoulder,*Arm,*ForeArm,*Hand,*UpLeg,*Leg,*Foot,*ToeBase,",
    "l,r,root,pelvis,spine_01,spine_02,neck_01,head,jaw,clavicle_*,upperarm_*,lowerarm_*,hand_*,thigh_*,calf_*,foot_*,"
    "ball_*,",
    "L,R,Root,Pelvis,Spine,Spine1,Neck,Head,Jaw,* Clavicle,* UpperArm,* Forearm,* Hand,* Thigh,* Calf,* Foot,* Toe0,",
    "L,R,root,spine,spine.001,spine.003,spine.004,spine.006,jaw,shoulder.*,upper_arm.*,forearm.*,hand.*,thigh.*,shin.*,"
    "foot.*,toe.*,",
    "L,R,Root,C_Hips,C_Spine,C_UpperChest,C_Neck,C_Head,C_Jaw,*_Shoulder,*_UpperArm,*_LowerArm,*_Hand,*_UpperLeg,*_"
    "LowerLeg,*_Foot,*_ToeBase,",
    "l,r,Figure,hip,abdomen,chest,neck,head,lowerJaw,*Collar,*ShldrBend,*ForearmBend,*Hand,*ThighBend,*Shin,*Foot,*"
    "Toe,",
    "left,right,root,pelvis,spine1,spine3,neck,head,jaw,*_collar,*_shoulder,*_elbow,*_wrist,*_hip,*_knee,*_ankle,*_"
    "foot,",
    "l,r,world,root,lowerback,thorax,lowerneck,head,jaw,*clavicle,*humerus,*radius,*wrist,*femur,*tibia,*foot,*toes,",
    "G,D,racine,bassin,dos,buste,cou,tete,machoire,epaule*,bras*,avantbras*,main*,cuisse*,jambe*,pied*,orteil*,",
    ",,,,,,,,,,,,,,,,,"};

/* Each joint's whole turn from the T pose, and its place. */
typedef struct stage_pose {
    quat turns[JOINTS];
    vec3 at[JOINTS];
} stage_pose;

/* A node of the file, which moves with one of the joints. */
typedef struct rider {
    uint32_t joint, parent;
    vec3 offset;
    float swing;
    quat axes;
    const char *name;
} rider;

typedef struct cast {
    rider nodes[MOST_NODES];
    uint32_t count;
} cast;

static uint32_t on_left(uint32_t joint)
{
    return joint > TOES ? joint - ACTOR_RIGHT : joint;
}

static uint32_t parent_of(uint32_t joint)
{
    uint32_t parent = t_pose[on_left(joint)].parent;
    return joint > TOES && parent >= COLLAR ? parent + ACTOR_RIGHT : parent;
}

static vec3 t_place(uint32_t joint)
{
    return joint > TOES ? v3_mirror(t_pose[on_left(joint)].at) : t_pose[joint].at;
}

static quat about(vec3 axis, float degrees)
{
    return quat_about(axis, degrees * DEGREE);
}

/* From each joint's own turn, written for the left side. */
static stage_pose assemble(const quat *own, vec3 hips)
{
    stage_pose made = {{NO_TURN}};
    for (uint32_t j = HIPS; j < JOINTS; j++) {
        uint32_t parent = parent_of(j);
        made.turns[j] = quat_mul(made.turns[parent], j > TOES ? quat_mirror(own[j]) : own[j]);
        made.at[j] =
            j == HIPS ? hips
                      : v3_add(made.at[parent], quat_rotate(made.turns[parent], v3_sub(t_place(j), t_place(parent))));
    }
    return made;
}

static void reach_with_leg(quat *own, float ahead, float below)
{
    float bend = arc_cosine(sqrtf(square(ahead) + square(below)) / ACTOR_LEG), line = arc_tangent(ahead, below);
    own[THIGH] = quat_about(AXIS_X, -line - bend);
    own[SHIN] = quat_about(AXIS_X, 2 * bend);
    own[FOOT] = quat_about(AXIS_X, line - bend);
}

static void hang_arm(quat *own, float raised, float bent)
{
    own[UPPER_ARM] = quat_mul(about(AXIS_X, -raised), about(AXIS_Z, -78));
    own[FOREARM] = about(AXIS_Y, -bent);
}

static vec3 walk(quat *own, float time, bool travels)
{
    float height = 0.84f + 0.012f * cosine(4 * PI * (time - 0.3f)), reach = ACTOR_SPEED * DUTY / 2;
    for (uint32_t side = 0; side < 2; side++) {
        float phase = time + 0.5f * (float)side - floorf(time + 0.5f * (float)side);
        float swung = greater(phase - DUTY, 0) / (1 - DUTY);
        float ahead = reach - ACTOR_SPEED * (phase - smoothstep(0, 1, swung));
        reach_with_leg(own + (size_t)side * ACTOR_RIGHT, ahead, height - ANKLE_HEIGHT - 0.1f * sine(PI * swung));
        hang_arm(own + (size_t)side * ACTOR_RIGHT, -25 * cosine(2 * PI * phase), 35 - 15 * cosine(2 * PI * phase));
    }
    own[CHEST] = about(AXIS_Y, 6 * cosine(2 * PI * time));
    own[SPINE] = about(AXIS_Z, 2 * sine(2 * PI * time));
    own[NECK] = own[HEAD] = about(AXIS_Y, -3 * cosine(2 * PI * time));
    return v3(0, height + 0.05f, travels ? ACTOR_SPEED * time : 0);
}

/* The left arm rises steadily all through, so every frame is different. */
static vec3 punch(quat *own, float time)
{
    float out = smoothstep(0.4f, ACTOR_BLOW, time) * smoothstep(1, ACTOR_BLOW, time), height = 0.9f - 0.05f * out;
    reach_with_leg(own, 0.1f, height - ANKLE_HEIGHT);
    reach_with_leg(own + ACTOR_RIGHT, -0.1f, height - ANKLE_HEIGHT);
    hang_arm(own, 60 * time, 40);
    hang_arm(own + ACTOR_RIGHT, 85 * out, 100 - 90 * out);
    own[JAW] = about(AXIS_X, 25 * out);
    return v3(0, height + 0.05f, 0);
}

static vec3 fall(quat *own, float time)
{
    float down = smoothstep(0.1f, 0.7f, time), bend = 0.82f - 0.08f * sine(PI * down);
    for (uint32_t side = 0; side < 2; side++) {
        reach_with_leg(own + (size_t)side * ACTOR_RIGHT, 0, bend);
        hang_arm(own + (size_t)side * ACTOR_RIGHT, 30 * sine(PI * down), 25);
    }
    own[HIPS] = about(AXIS_X, -88 * down);
    return v3_add(v3(0, ANKLE_HEIGHT, 0), quat_rotate(own[HIPS], v3(0, bend + 0.05f, 0)));
}

static stage_pose pose_at(const actor *of, float time)
{
    quat own[JOINTS];
    for (uint32_t j = 0; j < JOINTS; j++)
        own[j] = NO_TURN;
    time = greater(time - of->wait, 0);
    vec3 hips = of->act == ACT_WALK    ? walk(own, time, of->travels)
                : of->act == ACT_PUNCH ? punch(own, time)
                                       : fall(own, time);
    return assemble(own, hips);
}

static quat any_turn(uint32_t seed)
{
    dice luck = dice_for(seed, "turn");
    float parts[4];
    for (uint32_t i = 0; i < 4; i++)
        parts[i] = (float)(dice_bits(&luck) % 2001) / 1000 - 1;
    return quat_unit((quat){parts[0], parts[1], parts[2], parts[3]});
}

static stage_pose rest_pose(actor_rest rest)
{
    quat own[JOINTS];
    for (uint32_t j = 0; j < JOINTS; j++)
        own[j] = rest == REST_ANY                            ? any_turn(j)
                 : rest == REST_A && on_left(j) == UPPER_ARM ? about(AXIS_Z, -45)
                                                             : NO_TURN;
    return assemble(own, t_place(HIPS));
}

vec3 actor_joint(const actor *of, uint32_t joint, float time)
{
    return pose_at(of, time).at[joint];
}

static const char *listed(context *ctx, const char *list, uint32_t index)
{
    while (index--)
        list = strchr(list, ',') + 1;
    return text_copy(ctx, list, strcspn(list, ","));
}

static const char *name_of(context *ctx, const actor *of, uint32_t joint)
{
    const char *name = listed(ctx, name_lists[of->names], 2 + on_left(joint)), *star = strchr(name, '*');
    const char *mark = listed(ctx, name_lists[of->names], (joint > TOES) != of->mirrored_names);
    if (star)
        name = text_format(ctx, "%.*s%s%s", (int)(star - name), name, mark, star + 1);
    return text_format(ctx, "%s%s", of->prefix ? of->prefix : "", name);
}

static uint32_t add_rider(cast *to, rider node)
{
    to->nodes[to->count] = node;
    return to->count++;
}

static const char *aid_name(context *ctx, const actor *of, const char *name, const char *ending)
{
    return of->names == NAMES_NONE ? "" : text_format(ctx, "%s%s", name, ending);
}

static void add_clutter(context *ctx, const actor *of, const uint32_t *nodes, cast *to)
{
    for (uint32_t side = 0; side < 2; side++) {
        uint32_t foot = FOOT + side * ACTOR_RIGHT, strand = nodes[HEAD];
        add_rider(to, (rider){foot, ROOT, .name = aid_name(ctx, of, to->nodes[nodes[foot]].name, "_IK")});
        for (uint32_t n = 0; n < 3; n++)
            strand = add_rider(
                to, (rider){HEAD, strand, v3(side ? -0.08f : 0.08f, 0.1f - 0.2f * (float)n, -0.1f), 5,
                            .name = aid_name(ctx, of, side ? "Hair_R" : "Hair_L", text_format(ctx, "%u", n))});
    }
}

static cast cast_for(context *ctx, const actor *of)
{
    cast made = {0};
    uint32_t nodes[JOINTS] = {0};
    for (uint32_t j = 0; j < JOINTS; j++) {
        uint32_t kind = on_left(j), parent = j == ROOT ? NONE : nodes[parent_of(j)];
        if (of->armless && kind >= COLLAR && kind <= HAND)
            continue;
        if (of->twist_bones && (kind == FOREARM || kind == SHIN))
            parent = add_rider(&made, (rider){j - 1, parent, v3_scale(v3_sub(t_place(j), t_place(j - 1)), 0.5f),
                                              .name = aid_name(ctx, of, made.nodes[parent].name,
                                                               of->names == NAMES_RIGIFY ? ".001" : "Twist")});
        if (of->loose_feet && kind == FOOT)
            parent = ROOT;
        if (of->biped_parents && (kind == THIGH || kind == COLLAR))
            parent = nodes[kind == THIGH ? SPINE : NECK];
        nodes[j] = add_rider(&made, (rider){j, parent, .name = name_of(ctx, of, j)});
    }
    if (of->clutter)
        add_clutter(ctx, of, nodes, &made);
    for (uint32_t n = 0; n < made.count; n++)
        made.nodes[n].axes = of->odd_axes && n != ROOT ? any_turn(100 + n) : NO_TURN;
    return made;
}

/* Without axes of its own, a joint is unturned in the rest pose, as BVH needs. */
static void place_riders(const actor *of, const cast *who, const stage_pose *now, float time, transform *locals)
{
    stage_pose rest = rest_pose(of->rest);
    quat whole = quat_mul(about(AXIS_X, of->z_up ? 90 : 0), about(AXIS_Y, of->heading)), turns[MOST_NODES];
    quat world = of->wrapped ? NO_TURN : whole;
    float units = of->units > 0 ? of->units : 1;
    vec3 places[MOST_NODES];
    for (uint32_t n = 0; n < who->count; n++) {
        const rider *node = &who->nodes[n];
        quat turn = quat_mul(now->turns[node->joint], about(AXIS_X, node->swing * sine(2 * PI * time)));
        quat axes = of->odd_axes ? node->axes : quat_inverse(quat_mul(world, rest.turns[node->joint]));
        turns[n] = quat_mul(world, quat_mul(turn, axes));
        places[n] = v3_scale(
            quat_rotate(world, v3_add(now->at[node->joint], quat_rotate(now->turns[node->joint], node->offset))),
            units);
        quat back = n == ROOT ? NO_TURN : quat_inverse(turns[node->parent]);
        locals[n] = (transform){quat_rotate(back, n == ROOT ? places[n] : v3_sub(places[n], places[node->parent])),
                                quat_unit(quat_mul(back, turns[n])),
                                {1, 1, 1}};
    }
    if (of->wrapped)
        locals[ROOT] = (transform){{0, 0, 0}, whole, {1 / units, 1 / units, 1 / units}};
}

static void record(context *ctx, const actor *of, const cast *who, scene_animation *clip)
{
    uint32_t keys = (uint32_t)roundf(30 * (of->seconds > 0 ? of->seconds : 1)) + 1 + of->calibrates;
    float *times = NEW(ctx, float, keys);
    vec3 *shifts = NEW(ctx, vec3, (size_t)keys * who->count);
    quat *turns = NEW(ctx, quat, (size_t)keys * who->count);
    for (uint32_t k = 0; k < keys; k++) {
        transform locals[MOST_NODES];
        times[k] = (float)k / 30;
        stage_pose now = of->calibrates && k == 0 ? rest_pose(REST_T) : pose_at(of, (float)(k - of->calibrates) / 30);
        place_riders(of, who, &now, times[k], locals);
        for (size_t n = 0; n < who->count; n++) {
            shifts[n * keys + k] = locals[n].translation;
            turns[n * keys + k] = locals[n].rotation;
        }
    }
    *clip = (scene_animation){"act", .channels = NEW(ctx, asset_channel, 2 * (size_t)who->count)};
    for (uint32_t n = 0; n < who->count; n++) {
        size_t first = (size_t)n * keys;
        clip->channels[clip->channel_count++] =
            (asset_channel){n, PATH_TRANSLATION, KEYS_LINEAR, keys, times, (const float *)(shifts + first)};
        clip->channels[clip->channel_count++] =
            (asset_channel){n, PATH_ROTATION, KEYS_LINEAR, keys, times, (const float *)(turns + first)};
    }
    scene_find_span(clip);
}

scene *actor_scene(context *ctx, const actor *of)
{
    cast who = cast_for(ctx, of);
    stage_pose rest = rest_pose(of->rest);
    transform locals[MOST_NODES];
    place_riders(of, &who, &rest, 0, locals);
    scene *made = NEW(ctx, scene, 1);
    *made = (scene){.nodes = NEW(ctx, scene_node, who.count),
                    .node_count = who.count,
                    .animations = NEW(ctx, scene_animation, 1),
                    .animation_count = 1};
    for (uint32_t n = 0; n < who.count; n++)
        made->nodes[n] = (scene_node){who.nodes[n].name, who.nodes[n].parent, locals[n], NONE, NONE};
    scene_sort_nodes(ctx, made);
    record(ctx, of, &who, made->animations);
    return made;
}
