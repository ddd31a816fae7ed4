/* The top of a creature file, and the keys for its paint and its checks. */
#include "stages/read/balls.h"

/* clang-format off */
#define OWNER budget_spec
static const key_table budget_keys = {"budget", sizeof(OWNER), (const key[]){
    COUNT(triangles, 100, 500000, "8000", "The most triangles, pieces and mouth included."),
    COUNT(texture, 64, 4096, "1024", "The side of each map in texels; a power of two."),
    COUNT(bones, 2, 255, "128", "The most bones."),
    {0}}};
#undef OWNER

#define OWNER anatomy_spec
static const key_table anatomy_keys = {"anatomy", sizeof(OWNER), (const key[]){
    NUMBER(muscle, "factor", 0, 3, "1", "Grows and defines all flesh of muscle tissue."),
    NUMBER(fat, "factor", 0, 3, "0", "Grows flesh of fat tissue, and softens the rest."),
    NUMBER(gaunt, "share", 0, 1, "0", "Thins the body and brings out flesh of bone tissue."),
    {0}}};
#undef OWNER

#define OWNER layer_spec
static const char *const patterns[] = {"plain", "mottling", "veins", "stripes", "spots", "scales", "wrinkles", "grain", NULL};
static const char *const regions[] = {"all", "belly", "back", "hollow", "ridge", "pieces", "lips", "eyes", "membrane", NULL};
const key_table layer_keys = {"layer", sizeof(OWNER), (const key[]){
    LIKE,
    CHOICE(pattern, patterns, "\"plain\"", "Worked out in space, so that no seam shows. Large scales are plates; raised spots are warts."),
    NUMBER(size, "body sizes", 0.001, 2, "0.05", "Of one spot, scale or patch."),
    SIZE(stretch, "factor", 0.02, 50, "1", "On the size: left, up, forward. Stripes and wrinkles repeat along the shortest."),
    NUMBER(cover, "share", 0, 1, "0.4", "How much of the skin the pattern takes."),
    NUMBER(soft, "share", 0.01, 1, "0.3", "How gently its edges fade."),
    NUMBER(patchy, "share", 0, 1, "0", "How much of the skin it leaves out, in broad patches."),
    CHOICE(where, regions, "\"all\"", "The mask. pieces, lips and eyes mean the skin near them."),
    NAMES(parts, NULL, "Limits it to these limbs, bones or flesh."),
    COLOUR(colour, NULL, "Leave it out to keep the colour beneath."),
    NUMBER(roughness, "share", 0, 1, NULL, "Leave it out to keep the roughness beneath."),
    NUMBER(strength, "share", 0, 1, "1", "How fully the colour and roughness cover."),
    NUMBER(relief, "sizes", -1, 1, "0", "How far the pattern stands out in the normal map."),
    {0}}};
#undef OWNER

#define OWNER skin_spec
static const key_table skin_keys = {"skin", sizeof(OWNER), (const key[]){
    COLOUR(colour, "[0.55, 0.36, 0.26]", "Under all layers."),
    NUMBER(roughness, "share", 0, 1, "0.6", "Low is wet."),
    COLOUR(mouth, "[0.4, 0.065, 0.055]", "Gums, palate and tongue."),
    MAP(layers, layer_keys, MOST_LAYERS, "Painted in order."),
    {0}}};
#undef OWNER

#define OWNER material_spec
static const key_table material_keys = {"material", sizeof(OWNER), (const key[]){
    LIKE,
    COLOUR(colour, "[0.8, 0.72, 0.55]", "At the tip; on an eye, the iris."),
    COLOUR(base_colour, "[0.35, 0.22, 0.12]", "At the skin; on an eye, the white."),
    NUMBER(roughness, "share", 0, 1, "0.4", "Low is wet."),
    NUMBER(iris, "eye radii", 0.05, 1, "0.55", "On an eye: the iris's radius."),
    PAIR(pupil, "iris radii", 0.01, 2, "0.42", "On an eye: the pupil's half width and half height."),
    {0}}};
#undef OWNER

#define OWNER rig_spec
static const key_table rig_keys = {"rig", sizeof(OWNER), (const key[]){
    FLAG(helpers, "true", "Adds half-angle and twist bones, so that the skin keeps its bulk as it bends."),
    {0}}};
#undef OWNER

#define OWNER waiver_spec
static const key_table waiver_keys = {"waiver", sizeof(OWNER), (const key[]){
    TEXT(check, NULL, "The check's code, such as skin.sheet."),
    TEXT(clip, NULL, "The one clip that it may fail in."),
    TEXT(reason, NULL, "Why that is accepted. The manifest records it."),
    {0}}, NULL, "reason"};
#undef OWNER

#define OWNER walls_spec
static const key_table walls_keys = {"walls", sizeof(OWNER), (const key[]){
    ROWS(colours, 64, "Linear [red, green, blue]."),
    TEXT(picture, NULL, "The path of a PNG of them."),
    NUMBER(roughness, "share", 0, 1, "0.5", "Low is wet."),
    {0}}};
#undef OWNER

#define OWNER checks_spec
static const key_table checks_keys = {"checks", sizeof(OWNER), (const key[]){
    MAP(waive, waiver_keys, 64, "Failed checks to accept."),
    RECORD(walls, walls_keys, "A level's walls, which the skin must stand out from."),
    NAMES(heads, NULL, "Head files to try on HeadSocket."),
    {0}}};
#undef OWNER

#define OWNER spec
static const char *const datums[] = {"floor", "mouth", NULL};
const key_table creature_keys = {"creature", sizeof(OWNER), (const key[]){
    FILE_KEYS,
    NUMBER(height, "metres", 0.01, 200, NULL, "Scales the whole to this height, pieces included, in the first frame of idle."),
    NUMBER(length, "metres", 0.01, 200, NULL, "Scales it to this length from nose to tail instead."),
    COUNT(seed, 0, 4294967295.0, "1", "For patterns, scatters and unevenness."),
    RECORD(budget, budget_keys, "What the creature may cost."),
    RECORD(anatomy, anatomy_keys, "The build of the whole body."),
    {"balls", KEY_MAP, NOT_STORED, NULL, 0, 512, NULL, "A bare ball tree, by name or as a list. It stands for spine, head, limbs and flesh, and the other keys merge over those.", &ball_keys},
    MAP(spine, bone_keys, 64, "In order from Hips. Names that start with Neck are the neck. A head file has none."),
    RECORD(head, head_keys, "The main head."),
    MAP(heads, head_keys, 16, "Further heads."),
    MAP(limbs, limb_keys, 64, "Write the left one of each pair."),
    MAP(flesh, flesh_keys, 1024, "Shapes added to the skin or carved from it."),
    CHOICE(heights_from, datums, "\"floor\"", "What the height in a flesh's at is measured from: the floor, or the mouth plane at the lips."),
    MAP(pieces, piece_keys, 256, "Spikes, horns and plates."),
    MAP(profiles, profile_keys, 64, "Lathed outlines. Built in: spike, horn, claw, nail, incisor, fang, molar, tusk."),
    RECORD(skin, skin_keys, "Its paint."),
    MAP(materials, material_keys, 16, "The paint of pieces. Built in: bone, tooth, claw, eye."),
    RECORD(rig, rig_keys, "How the skin is bound."),
    RECORD(motion, motion_keys, "Its clips and how it plays them."),
    RECORD(checks, checks_keys, "What every build is held to."),
    {0}}};
#undef OWNER
/* clang-format on */
