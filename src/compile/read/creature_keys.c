/* The top of a creature file, and the keys for its budget and its checks. */
#include "compile/read/balls.h"
#include "compile/read/gear_files.h"
#include "compile/read/wear_files.h"

/* clang-format off */
#define OWNER budget_spec
static const key_table budget_keys = {"budget", sizeof(OWNER), (const key_rule[]){
    COUNT(triangles, 100, MOST_TRIANGLES, "8000", "The most triangles, pieces and mouth included."),
    COUNT(texture, 64, 4096, "1024", "The side of each map in texels; a power of two."),
    COUNT(bones, 2, 255, "128", "The most bones. Unless a file writes it, going past it is only a warning."),
    {0}}};
#undef OWNER

#define OWNER rig_spec
static const key_table rig_keys = {"rig", sizeof(OWNER), (const key_rule[]){
    FLAG(helpers, "true", "Adds half-angle and twist bones, so that the skin keeps its bulk as it bends."),
    FLAG(face, "true", "Adds bones that turn the eyes and move lids, brows, lips and nostrils, as far as budget.bones has room."),
    FLAG(hard, "false", "Keeps the skin as rigid as it can be between narrow joints, as suits stone or shell."),
    FLAG(flesh, "true", "Adds bones that shake fat and loose flesh, and lets a short body with no legs squash."),
    {0}}};
#undef OWNER

#define OWNER waiver_spec
static const key_table waiver_keys = {"waiver", sizeof(OWNER), (const key_rule[]){
    TEXT(check, NULL, "The check's code, such as skin.sheet."),
    TEXT(clip, NULL, "The one clip that it may fail in."),
    TEXT(reason, NULL, "Why that is accepted. The manifest records it."),
    {0}}, NULL, "reason"};
#undef OWNER

#define OWNER walls_spec
static const key_table walls_keys = {"walls", sizeof(OWNER), (const key_rule[]){
    ROWS(colours, 64, "Linear [red, green, blue]."),
    TEXT(picture, NULL, "The path of a PNG or JPEG of them."),
    NUMBER(roughness, "share", 0, 1, "0.5", "Low is wet."),
    {0}}};
#undef OWNER

#define OWNER checks_spec
static const key_table checks_keys = {"checks", sizeof(OWNER), (const key_rule[]){
    MAP(waive, waiver_keys, 64, "Failed checks to accept."),
    RECORD(walls, walls_keys, "A level's walls, which the skin must stand out from."),
    NAMES(heads, NULL, "Head files to try on HeadSocket."),
    {0}}};
#undef OWNER

#define OWNER spec
static const char *const datums[] = {"floor", "mouth", NULL};
static const char *const styles[] = {"natural", "toon", "faceted", NULL};
const key_table creature_keys = {"creature", sizeof(OWNER), (const key_rule[]){
    FILE_KEYS,
    NUMBER(height, "metres", 0.01, 200, NULL, "Scales the whole to this height, pieces included, in the first frame of idle."),
    NUMBER(length, "metres", 0.01, 200, NULL, "Scales it to this length from nose to tail instead."),
    COUNT(seed, 0, 4294967295.0, "1", "For patterns, scatters and unevenness."),
    CHOICE(style, styles, "\"natural\"", "toon has big simple forms, clean colours and friendly eyes; faceted has few, flat-shaded triangles."),
    RECORD(budget, budget_keys, "What the creature may cost."),
    RECORD(anatomy, anatomy_keys, "The build of the whole body."),
    {"balls", KEY_MAP, NOT_STORED, NULL, 0, MOST_BALLS, NULL, "A bare ball tree, by name or as a list. It stands for spine, head, limbs and flesh, and the other keys merge over those.", &ball_keys},
    RECORD(mesh, mesh_keys, "A model of your own, in the place of a body that is grown."),
    MAP(skeleton, line_keys, MOST_LINES, "That model's rows of bones, the spine first. Without it, they are found."),
    MAP(spine, bone_keys, 64, "In order from Hips. Names that start with Neck are the neck. A head file has none."),
    RECORD(head, head_keys, "The main head."),
    MAP(heads, head_keys, 16, "Further heads."),
    MAP(limbs, limb_keys, MOST_WRITTEN_LIMBS, "Write the left one of each pair."),
    MAP(flesh, flesh_keys, 1024, "Shapes added to the skin or carved from it."),
    CHOICE(heights_from, datums, "\"floor\"", "What the height in a flesh's at is measured from: the floor, or the mouth plane at the lips."),
    MAP(pieces, piece_keys, 256, "Spikes, horns and plates."),
    MAP(profiles, profile_keys, 64, "Lathed outlines. Built in: spike, horn, claw, nail, incisor, fang, molar, tusk."),
    RECORD(skin, skin_keys, "Its paint."),
    MAP(fur, fur_keys, 16, "Coats, manes, hair, feathers, bristles and plates. A built-in skin brings its own."),
    MAP(materials, material_keys, 16, "The paint of pieces. Built in: bone, tooth, claw, eye."),
    RECORD(holds, holds_keys, "What is in its hands. Text alone stands for the right."),
    MAP(wears, worn_keys, MOST_WORN, "Clothes and armour, by name or as a list."),
    MAP(sockets, socket_keys, 64, "Nodes for a game to hang things on, by their names."),
    RECORD(rig, rig_keys, "How the skin is bound."),
    RECORD(motion, motion_keys, "Its clips and how it plays them."),
    RECORD(checks, checks_keys, "What every build is held to."),
    {0}}};
#undef OWNER
/* clang-format on */
