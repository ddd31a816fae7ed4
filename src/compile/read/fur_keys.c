/* The keys of fur, and what each kind gives those that are left out. */
#include "compile/read/keys.h"

/* clang-format off */
#define OWNER fur_spec
static const char *const kinds[] = {"fur", "mane", "hair", "feathers", "bristles", "whiskers", "plates", NULL};
static const char *const masks[] = {"all", "belly", "underside", "back", "ridge", "joints", "tips", "face", "trunk", NULL};
static const region mask_regions[] = {REGION_ALL, REGION_BELLY, REGION_UNDERSIDE, REGION_BACK, REGION_RIDGE, REGION_JOINTS, REGION_TIPS, REGION_FACE, REGION_TRUNK};
const key_table fur_keys = {"fur", sizeof(OWNER), (const key_rule[]){
    LIKE,
    CHOICE(kind, kinds, "\"fur\"", "What grows. It gives the keys below their defaults, and says where it grows if no parts are named."),
    NAMES(parts, NULL, "Grows it on these limbs, bones or flesh."),
    CHOICE(where, masks, "\"all\"", "A mask, as for a layer."),
    CHOICE(except, masks, NULL, "A mask to keep out of."),
    VECTOR(toward, "direction", -100, 100, NULL, "Limits it to skin that faces this way: outward, up and forward."),
    NUMBER(spread, "degrees", 5, 180, "50", "How far from toward the skin may face."),
    NUMBER(length, "radii", 0.02, 20, NULL, "Of a tuft, lock, feather or plate, in the trunk's greatest radius; on a head, in the skull's."),
    NUMBER(width, "lengths", 0.01, 2, NULL, "Of each. They widen if there are too few triangles to cover the skin."),
    NUMBER(density, "factor", 0.02, 10, "1", "On how many there are, as far as share allows."),
    NUMBER(lift, "degrees", 0, 90, NULL, "How steeply it leaves the skin."),
    VECTOR(comb, "direction", -10, 10, NULL, "Added to the way that it lies, which is from nose to tail and down the limbs: outward, up and forward."),
    NUMBER(droop, "factor", 0, 5, NULL, "How far its weight bends it down."),
    NUMBER(curl, "factor", 0, 3, NULL, "How far it waves from side to side."),
    NUMBER(uneven, "share", 0, 1, NULL, "Seeded variety in length, direction and shade."),
    NUMBER(swing, "factor", 0, 2, NULL, "How far a mane or hair lags behind the body, on bones of its own; 0 for no bones."),
    COLOUR(colour, NULL, "A colour of its own, which the skin under it takes too. By default the skin's, as painted."),
    SIZE(tint, "factor", 0, 20, "1", "On the red, green and blue of that colour."),
    SIZE(tips, "factor", 0, 20, NULL, "The same, for the tips alone."),
    NUMBER(share, "share", 0, 0.4, NULL, "Of budget.triangles, that is set aside for it."),
    {0}}};
#undef OWNER

static const struct {
    float length, width, lift, droop, curl, uneven, swing, tips, share;
} usual[FUR_KINDS] = {
    [FUR_COAT]     = {0.62f, 0.62f, 17, 0.15f, 0,     0.5f,  0, 1.3f,  0.22f},
    [FUR_MANE]     = {1.5f,  0.4f,  42, 1,     0.35f, 0.5f,  1, 1.5f,  0.14f},
    [FUR_HAIR]     = {1.5f,  0.4f,  16, 1.6f,  0.2f,  0.35f, 1, 1.4f,  0.15f},
    [FUR_FEATHERS] = {0.62f, 0.52f, 10, 0,     0,     0.25f, 0, 1.25f, 0.24f},
    [FUR_BRISTLES] = {0.45f, 0.55f, 42, 0,     0,     0.6f,  0, 2,     0.12f},
    [FUR_WHISKERS] = {1.1f,  0.02f, 62, 0.25f, 0,     0.5f,  0, 1,     0.015f},
    [FUR_PLATES]   = {0.9f,  1,     9,  0,     0,     0,     0, 1.5f,  0.14f},
};
/* clang-format on */
static const float LIMB_SHARE = 0.04f; /* the most by default: a limb has little skin, and a body may have many */

static void settle(fur_spec *of)
{
    const origin *from = &of->from;
    of->where = mask_regions[of->where];
    of->except = mask_regions[of->except];
#define OR_USUAL(key) of->key = origin_has(from, #key) ? of->key : usual[of->kind].key
    OR_USUAL(length);
    OR_USUAL(width);
    OR_USUAL(lift);
    OR_USUAL(droop);
    OR_USUAL(curl);
    OR_USUAL(uneven);
    OR_USUAL(swing);
#undef OR_USUAL
    if (!origin_has(from, "tips"))
        of->tips = v3_scale(v3(1, 1, 1), usual[of->kind].tips);
    if (!origin_has(from, "share"))
        of->share = lesser(usual[of->kind].share, of->limb ? LIMB_SHARE : 1);
    if (v3_length(of->toward) == 0)
        usage_mark_keys(from, "spread", USAGE_IGNORED, "it is measured from \"toward\"; add that, or remove it");
    if (of->kind != FUR_MANE && of->kind != FUR_HAIR)
        usage_mark_keys(from, "swing", USAGE_IGNORED, "only a mane or hair swings; change the kind, or remove it");
    if (of->kind == FUR_PLATES)
        usage_mark_keys(from, "width density comb droop curl uneven", USAGE_IGNORED,
                        "plates go evenly round their bones; change length or lift instead");
}

static void add_furs(context *ctx, const fur_specs *from, const char *limb, bool of_head, fur_specs *to)
{
    for (const fur_spec *each = from->items; each < LIST_END(*from); each++) {
        const fur_spec *same = FIND(*to, each->from.name);
        if (of_head && same && same->of_head) /* heads that are alike share theirs */
            continue;
        if (to->count >= MOST_FURS)
            fail(ctx, each->from.at, "limit.count",
                 "the creature, its heads and its limbs have over %d entries of fur between them; write null for some",
                 MOST_FURS);
        fur_spec *made = PUSH(ctx, *to);
        *made = *each;
        made->limb = limb;
        made->of_head = of_head;
        if (origin_has(&each->from, "except") && (!each->except || each->except == each->where))
            fail(ctx, origin_place(&each->from, "except"), "key.conflict",
                 "except leaves this fur no skin; name another mask, or remove the entry");
        settle(made);
    }
}

/* A style has clean forms: it drops the all-over coats that skins bring, and has a few broad locks of the rest. */
static void restyle(fur_spec *of)
{
    static const float BROADER = 1.45f, FEWER = 0.6f, TIDIER = 0.6f;
    bool all_over =
        of->kind != FUR_MANE && of->kind != FUR_HAIR && of->kind != FUR_WHISKERS && !of->of_head && !fur_is_placed(of);
    if (place_is_built_in(of->from.at) && (all_over || of->kind == FUR_BRISTLES))
        of->share = 0;
    of->width *= BROADER;
    of->density *= FEWER;
    of->uneven *= TIDIER;
}

void fur_gather(context *ctx, spec *creature)
{
    fur_specs all = {0};
    add_furs(ctx, &creature->head.fur, NULL, true, &all);
    for (const head_spec *each = creature->heads.items; each < LIST_END(creature->heads); each++)
        add_furs(ctx, &each->fur, NULL, true, &all);
    for (const limb_spec *each = creature->limbs.items; each < LIST_END(creature->limbs); each++)
        add_furs(ctx, &each->fur, each->from.name, false, &all);
    add_furs(ctx, &creature->fur, NULL, false, &all);
    creature->fur = all;
    for (uint32_t i = 0; creature->style != STYLE_NATURAL && i < all.count; i++)
        restyle(&all.items[i]);
    if (creature->mesh.file)
        usage_mark_keys(&creature->from, "fur", USAGE_UNNEEDED, "a mesh keeps its own shape and paint; remove it");
}
