/* Extras are not to be trusted: everything that posing will index by is checked here. */
#include "anim/spring.h"
#include "io/extras.h"

enum { MOST_LIMBS = 255 };
static const double HUGE_EXTRA = 1e6;       /* no length, time or angle that is meant is as large */
static const float SCALE_SLACK = 1e-3f;     /* exporters round */
static const float MOST_ROOT_SCALE = 2;     /* either way */
static const float MOST_HELPER_SHARE = 2;   /* either way */
static const float LEAST_FACE_TURN = 1e-5f; /* radians; posing divides by its square */

typedef struct rig_reader {
    context *ctx;
    const json *extras;
    asset *into;
    struct skeleton *rig;
    bool is_viewed;
} rig_reader;

/* 0 for anything but a number of a sane size. */
static float number_of(const json *value)
{
    double number = json_number_or(value, 0);
    return fabs(number) < HUGE_EXTRA ? (float)number : 0;
}

static float number_at(const json *object, const char *key)
{
    return number_of(json_get(object, key));
}

static vec3 vector_of(const json *list)
{
    return v3(number_of(json_at(list, 0)), number_of(json_at(list, 1)), number_of(json_at(list, 2)));
}

static uint32_t count_of(const json *list)
{
    return list && list->type == JSON_ARRAY ? list->count : 0;
}

static asset_curve read_curve(context *ctx, const json *rows, uint32_t width)
{
    float *numbers = NEW(ctx, float, (size_t)count_of(rows) * width);
    for (uint32_t i = 0; i < count_of(rows) * width; i++)
        numbers[i] = number_of(json_at(json_at(rows, i / width), i % width));
    return (asset_curve){numbers, count_of(rows)};
}

void extras_read_clip(context *ctx, const json *extras, const struct skeleton *rig, asset_clip *into)
{
    const json *events = json_get(extras, "events");
    into->contact = text_mentions(into->name, "death") ? SINEW_CONTACT_END : SINEW_CONTACT_STEPS;
    for (uint32_t i = 0; contact_names[i]; i++) {
        if (text_equal(json_text_or(json_get(extras, "contact"), NULL), contact_names[i])) {
            into->contact = (sinew_contact)i;
            into->states_contact = true;
        }
    }
    /* Other makers' files do not say, and all but their deaths are most often cycles. */
    into->states_loop = json_get(extras, "loop") != NULL;
    into->loop = into->states_loop ? number_at(extras, "loop") != 0 : into->contact != SINEW_CONTACT_END;
    into->root_motion = number_at(extras, "root_motion") != 0;
    into->speed = number_at(extras, "speed");
    into->travel = read_curve(ctx, json_get(extras, "travel"), 4);
    into->turn = read_curve(ctx, json_get(extras, "turn"), 2);
    into->from = json_text_or(json_get(extras, "from"), NULL);
    into->to = json_text_or(json_get(extras, "to"), NULL);
    into->is_pose = number_at(extras, "pose") != 0;
    into->is_own = number_at(extras, "own") != 0;
    into->jaw = read_curve(ctx, json_get(extras, "jaw"), 2);
    into->face = read_curve(ctx, json_get(extras, "face"), 1 + FACE_VALUES);
    into->events = NEW(ctx, sinew_event, count_of(events));
    for (const json *each; (each = json_at(events, into->event_count));) {
        context_heed_cancel(ctx);
        into->events[into->event_count++] =
            (sinew_event){json_text_or(json_get(each, "name"), ""),
                          number_at(each, "time"),
                          skeleton_find_bone(rig, json_text_or(json_get(each, "bone"), NULL)),
                          number_at(each, "start"),
                          number_at(each, "end"),
                          number_at(each, "reach")};
    }
}

static void require(const rig_reader *in, bool holds, const char *what)
{
    if (!holds)
        fail(in->ctx, NOWHERE, "creature.extras", "%s", what);
}

/* Never the root. */
static uint32_t bone_named(const rig_reader *in, const char *name)
{
    context_heed_cancel(in->ctx);
    uint32_t b = skeleton_find_bone(in->rig, name);
    require(in, b != NONE && b, name && b ? "they name a bone that the file lacks" : "they leave out a bone's name");
    return b;
}

static uint32_t bone_at(const rig_reader *in, const json *object, const char *key)
{
    return bone_named(in, json_text_or(json_get(object, key), NULL));
}

static const json *list_at(const rig_reader *in, const json *object, const char *key)
{
    require(in, count_of(json_get(object, key)) <= in->rig->bone_count, "a list is longer than the skeleton");
    return json_get(object, key);
}

/* Adds a bone, if one is named, to the limb that is being read. `last` is the one before it, or NONE. */
static uint32_t add_to_limb(const rig_reader *in, const json *name, bone_kind kind, uint32_t *last)
{
    if (kind != BONE_SEGMENT && (!name || name->type == JSON_NULL))
        return NONE;
    uint32_t b = bone_named(in, json_text_or(name, NULL));
    struct bone *bone = &in->rig->bones[b];
    require(in, *last == NONE || bone->parent == *last, "a limb's bones are not in a row");
    require(in, bone->kind == BONE_OTHER, "a bone has two jobs");
    bone->kind = kind;
    bone->limb = in->rig->limb_count;
    return *last = b;
}

static struct limb read_limb(const rig_reader *in, const json *entry)
{
    const char *role = json_text_or(json_get(entry, "role"), ""), *side = json_text_or(json_get(entry, "side"), "");
    const json *listed = json_get(entry, "modes"), *palm = json_get(entry, "palm"),
               *segments = json_get(entry, "segments");
    const char **modes = NEW(in->ctx, const char *, count_of(listed));
    struct limb made = {json_text_or(json_get(entry, "name"), ""), .modes = modes, .segment_count = count_of(segments)};
    while (made.role < SINEW_TAIL && !text_equal(role, role_names[made.role]))
        made.role++;
    made.side = (float)(text_equal(side, "left") - text_equal(side, "right"));
    for (; made.mode_count < count_of(listed); made.mode_count++)
        modes[made.mode_count] = json_text_or(json_at(listed, made.mode_count), "");
    uint32_t last = NONE;
    made.girdle = add_to_limb(in, json_get(entry, "girdle"), BONE_GIRDLE, &last);
    made.first = add_to_limb(in, json_at(segments, 0), BONE_SEGMENT, &last);
    for (uint32_t i = 1; i < made.segment_count; i++)
        add_to_limb(in, json_at(segments, i), BONE_SEGMENT, &last);
    made.end = add_to_limb(in, json_get(entry, "end"), BONE_END, &last);
    made.toes = add_to_limb(in, json_get(entry, "toes"), BONE_TOES, &last);
    require(in, made.end != NONE || (made.role != SINEW_LEG && made.toes == NONE), "a leg has no foot");
    made.has_palm = palm && made.end != NONE;
    made.palm = (struct palm){vector_of(json_get(palm, "point")), vector_of(json_get(palm, "normal")),
                              vector_of(json_get(palm, "across"))};
    return made;
}

static void read_bones(const rig_reader *in)
{
    struct skeleton *rig = in->rig;
    const json *limbs = list_at(in, in->extras, "limbs"), *sockets = json_get(in->extras, "sockets"), *each;
    for (uint32_t k = 0; k < COUNT_OF(bone_lists); k++)
        for (uint32_t i = 0; (each = json_at(list_at(in, in->extras, bone_lists[k].key), i)); i++)
            rig->bones[bone_named(in, json_text_or(each, NULL))].kind = bone_lists[k].kind;
    for (uint32_t i = 0; sockets && sockets->type == JSON_OBJECT && i < sockets->count; i++)
        rig->bones[bone_named(in, sockets->items[i].key)].kind = BONE_SOCKET;
    require(in, count_of(limbs) <= MOST_LIMBS, "there are too many limbs");
    rig->limbs = NEW(in->ctx, struct limb, count_of(limbs));
    for (; (each = json_at(limbs, rig->limb_count)); rig->limb_count++)
        rig->limbs[rig->limb_count] = read_limb(in, each);
    for (uint32_t i = 0; (each = json_at(list_at(in, in->extras, "helpers"), i)); i++) {
        struct bone *helper = &rig->bones[bone_at(in, each, "bone")];
        helper->helps = bone_at(in, each, "follows");
        require(in, helper->parent == rig->bones[helper->helps].parent && helper->kind == BONE_OTHER,
                "a helper is not beside the bone that it follows");
        helper->kind = BONE_HELPER;
        helper->limb = rig->bones[helper->helps].limb;
        helper->swing_share = clamp(number_at(each, "swing"), -MOST_HELPER_SHARE, MOST_HELPER_SHARE);
        helper->twist_share = clamp(number_at(each, "twist"), -MOST_HELPER_SHARE, MOST_HELPER_SHARE);
    }
    for (struct bone *bone = rig->bones + 1; bone < rig->bones + rig->bone_count; bone++)
        if (bone->limb == NONE && bone->kind != BONE_NECK)
            bone->limb = rig->bones[bone->parent].limb;
}

static void read_heads(const rig_reader *in)
{
    struct skeleton *rig = in->rig;
    const json *each;
    rig->heads = NEW(in->ctx, struct head, rig->bone_count);
    for (uint32_t b = 0; b < rig->bone_count; b++)
        if (rig->bones[b].kind == BONE_HEAD)
            rig->heads[rig->head_count++] = (struct head){b, NONE};
    for (uint32_t i = 0; (each = json_at(list_at(in, in->extras, "jaws"), i)); i++) {
        uint32_t jaw = bone_at(in, each, "bone");
        struct head *owner = rig->heads;
        while (owner < rig->heads + rig->head_count && owner->bone != rig->bones[jaw].parent)
            owner++;
        require(in, owner < rig->heads + rig->head_count && rig->bones[jaw].kind == BONE_OTHER,
                "a jaw is not on a head");
        rig->bones[owner->jaw = jaw].kind = BONE_JAW;
        owner->gape = clamp(number_at(each, "gape_degrees"), 0, 180) * DEGREE;
        owner->bound_jaw = clamp(number_at(each, "bound_at"), 0, 1);
    }
}

static void read_face(const rig_reader *in)
{
    struct skeleton *rig = in->rig;
    const json *list = json_get(in->extras, "face"), *each;
    require(in, count_of(list) <= FACE_VALUES * rig->bone_count, "the face has too many rules");
    rig->face_rules = NEW(in->ctx, face_rule, count_of(list));
    for (; (each = json_at(list, rig->face_rule_count)); rig->face_rule_count++) {
        face_rule made = {bone_at(in, each, "bone"), 0, vector_of(json_get(each, "radians"))};
        struct bone *bone = &rig->bones[made.bone];
        while (made.value < FACE_VALUES &&
               !text_equal(json_text_or(json_get(each, "value"), ""), face_value_names[made.value]))
            made.value++;
        require(in, made.value < FACE_VALUES && v3_length(made.turn) > LEAST_FACE_TURN, "a face's rule turns nothing");
        require(in, bone->kind == BONE_OTHER || bone->kind == BONE_FACE, "a bone has two jobs");
        bone->kind = BONE_FACE;
        rig->face_rules[rig->face_rule_count] = made;
    }
}

static void read_sizes_and_ragdoll(const rig_reader *in)
{
    const json *sizes = json_get(in->extras, "bone_sizes"), *each;
    in->into->states_gaits = sizes && sizes->type == JSON_OBJECT;
    for (uint32_t i = 0; in->into->states_gaits && i < sizes->count; i++) {
        vec3 size = vector_of(&sizes->items[i]);
        asset_size_bone(&in->rig->bones[bone_named(in, sizes->items[i].key)], fabsf(size.x), fabsf(size.y),
                        fabsf(size.z));
    }
    for (uint32_t i = 0; (each = json_at(list_at(in, in->extras, "ragdoll"), i)); i++) {
        ragdoll_part part = {bone_at(in, each, "bone"),
                             json_get(each, "parent") ? bone_at(in, each, "parent") : NONE,
                             vector_of(json_get(each, "from")),
                             vector_of(json_get(each, "to")),
                             greater(number_at(each, "radius"), 0),
                             greater((float)json_number_or(json_get(each, "mass"), 0), 0),
                             vector_of(json_get(each, "least_degrees")),
                             vector_of(json_get(each, "most_degrees"))};
        require(in, isfinite(part.mass), "a mass is too great");
        *PUSH(in->ctx, in->into->ragdoll) = part;
    }
}

static void read_springs(const rig_reader *in)
{
    const json *each;
    for (uint32_t i = 0; (each = json_at(list_at(in, in->extras, "springs"), i)); i++) {
        const char *kind = json_text_or(json_get(each, "kind"), "");
        uint32_t b = text_equal(kind, "squash") ? 0 : bone_at(in, each, "bone");
        struct bone *bone = &in->rig->bones[b];
        bone->kind = b && bone->kind == BONE_OTHER ? BONE_FLESH : bone->kind;
        require(in,
                text_equal(kind, spring_kind_name(bone)) &&
                    (!b || bone->kind == BONE_SEGMENT || bone->kind == BONE_FLESH),
                "a spring does not suit its bone");
        in->rig->soft |= !b;
        *PUSH(in->ctx, in->into->springs) =
            (spring){b, clamp(number_at(each, "rate"), 0, FASTEST_SPRING), clamp(number_at(each, "damping"), 0, 1),
                     greater(number_at(each, "reach"), 0)};
    }
}

/* A tool may have taken a clip out, and its gait then goes too. */
static void read_gaits(const rig_reader *in)
{
    const json *list = json_get(in->extras, "gaits"), *each, *step;
    for (uint32_t g = 0; (each = json_at(list, g)) && in->into->gaits.count < in->into->clips.count; g++) {
        context_heed_cancel(in->ctx);
        asset_gait made = {asset_find_clip(in->into, json_text_or(json_get(each, "clip"), NULL)),
                           (uint32_t)clamp(number_at(each, "strides"), 1, MOST_STRIDES)};
        if (made.clip == NONE)
            continue;
        made.swings = NEW(in->ctx, asset_swing, in->rig->limb_count);
        for (uint32_t i = 0; (step = json_at(list_at(in, each, "steps"), i)); i++) {
            uint32_t limb = in->rig->bones[bone_at(in, step, "bone")].limb;
            require(in, limb != NONE, "a gait steps with no limb");
            made.swings[limb] =
                (asset_swing){clamp(number_at(step, "lift"), 0, 1), clamp(number_at(step, "swing"), 0, 1)};
        }
        *PUSH(in->ctx, in->into->gaits) = made;
    }
}

static bool is_plain(channel_path path, vec3 value)
{
    return path == PATH_SCALE ? v3_distance(value, v3(1, 1, 1)) < SCALE_SLACK : v3_length(value) < FARTHEST_BONE;
}

static bool is_squash(const rig_reader *in, const asset_channel *of, vec3 value)
{
    return in->rig->soft && !of->node && of->path == PATH_SCALE && of->between != KEYS_CUBIC &&
           v3_least(value) > 1 / MOST_ROOT_SCALE && v3_most(value) < MOST_ROOT_SCALE;
}

static void require_one_root(const rig_reader *in)
{
    const struct skeleton *rig = in->rig;
    require(in, rig->bone_count > 1, "the root has no bones under it");
    for (uint32_t b = 0; b < rig->bone_count; b++)
        require(in,
                is_plain(PATH_SCALE, rig->bind.scales[b]) && is_plain(PATH_TRANSLATION, rig->bind.offsets[b]) &&
                    !b == (rig->bones[b].parent == NONE),
                "the skeleton is scaled, or has a second root");
}

/* Posing turns and moves bones, and knows no scale but a soft body's squash. */
static void require_plain_keys(const rig_reader *in)
{
    for (const asset_clip *clip = in->into->clips.items; clip < LIST_END(in->into->clips); clip++) {
        for (const asset_channel *each = clip->channels; each < clip->channels + clip->channel_count; each++) {
            size_t row = each->between == KEYS_CUBIC ? 3 : 1; /* a value stands between its tangents */
            for (size_t i = 0; each->path != PATH_ROTATION && i < each->key_count * row; i++) {
                context_heed_cancel_at(in->ctx, i);
                vec3 value = v3_load(each->values + 3 * i);
                require(in,
                        is_plain(i % row == row / 2 ? each->path : PATH_TRANSLATION, value) ||
                            is_squash(in, each, value),
                        "a clip scales a bone");
            }
        }
    }
}

static void read_rig(context *ctx, void *data)
{
    (void)ctx;
    const rig_reader *in = data;
    require(in, in->is_viewed || !json_get(in->extras, "kept_rig"), "its own rig is not the one that they list");
    in->into->is_own_mesh = number_at(in->extras, "own_mesh") != 0;
    require_one_root(data);
    read_bones(data);
    read_heads(data);
    read_face(data);
    read_springs(data);
    require_plain_keys(data);
    read_sizes_and_ragdoll(data);
    read_gaits(data);
}

void extras_read_rig(context *ctx, const json *extras, bool is_viewed, asset *into)
{
    asset tried = *into;
    tried.rig.bones = CLONE(ctx, struct bone, into->rig.bones, into->rig.bone_count);
    sinew_status before = ctx->status;
    sinew_finding *lacks = &into->shortfall;
    if (!extras) {
        *lacks = (sinew_finding){
            SINEW_SEVERITY_NOTE, "creature.foreign",
            "the file has none of Sinew's extras, so it will only play its clips; build it with Sinew for more"};
    } else if (number_at(extras, "sinew") != ASSET_FORMAT) {
        *lacks = (sinew_finding){
            SINEW_SEVERITY_WARNING, "creature.newer",
            text_format(ctx, "the extras are not of format %d, so it will only play its clips; link a newer Sinew",
                        ASSET_FORMAT)};
    } else if (!context_try(ctx, read_rig, &(rig_reader){ctx, extras, &tried, &tried.rig, is_viewed})) {
        if (!text_equal(ctx->failure.code, "creature.extras"))
            fail_again(ctx, ctx->status, &ctx->failure);
        ctx->status = before;
        *lacks = (sinew_finding){
            SINEW_SEVERITY_WARNING, "creature.extras",
            text_format(ctx, "the extras do not fit the file (%s), so it will only play its clips; build it again",
                        ctx->failure.message)};
    } else {
        *into = tried;
        into->rigged = true;
        if (into->clips.count && !into->clips.items[0].states_contact)
            *lacks = (sinew_finding){SINEW_SEVERITY_WARNING, "creature.clip_extras",
                                     "the clips have lost their extras, so all but a death loop, and none has a speed "
                                     "or events; load the GLB as Sinew built it"};
    }
}
