/* The keys of spikes, horns and plates. */
#include "compile/read/keys.h"

/* clang-format off */
#define OWNER profile_spec
const key_table profile_keys = {"profile", sizeof(OWNER), (const key_rule[]){
    LIKE,
    ROWS(outline, 16, "[height, radius] from the skin (height 0) to the tip (height 1), with radii as shares of the width."),
    NUMBER(length, "factor", 0.05, 20, "1", "As a tooth: its length against the others."),
    NUMBER(width, "lengths", 0.02, 3, "0.2", "Its radius at the skin."),
    NUMBER(flat, "share", 0.1, 3, "1", "Its depth against its width."),
    NUMBER(curve, "degrees", -360, 360, "0", "How far it bends from root to tip."),
    TEXT(material, "\"bone\"", "One of materials."),
    FLAG(shows, "false", "As a tooth: stands out of the shut mouth, like a tusk."),
    {0}}, NULL, "outline"};
#undef OWNER

#define OWNER piece_spec
static const char *const layouts[] = {"scatter", "row", NULL};
const key_table piece_keys = {"piece", sizeof(OWNER), (const key_rule[]){
    LIKE,
    NAMES(on, NULL, "The bone, or the run of bones, whose skin it stands in. By default the first bone, or Head."),
    PAIR(along, "share", -2, 3, "0.5", "From where to where on those bones."),
    VECTOR(toward, "direction", -100, 100, "[0, 0, -1]", "Which side of the bone: outward, along and to the front."),
    COUNT(count, 0, 500, "1", "How many; as many again on the right, unless they stand on the midline."),
    CHOICE(layout, layouts, "\"scatter\"", "Scattered by seed, or evenly in a row."),
    NUMBER(spread, "degrees", 0, 180, "30", "How far round the bone a scatter reaches."),
    TEXT(profile, "\"spike\"", "One of profiles."),
    PAIR(length, "metres", 0.001, 20, "0.1", "Of the first and of the last."),
    NUMBER(width, "factor", 0.1, 10, "1", "On the profile's width."),
    NUMBER(curve, "degrees", -360, 360, NULL, "By default the profile's. It bends toward lean, or else upward."),
    VECTOR(lean, "direction", -10, 10, "[0, 0, 0]", "Added to the skin's normal: left, up, forward."),
    NUMBER(uneven, "share", 0, 1, "0.15", "Seeded variety in length and lean."),
    NUMBER(root, "widths", 0.05, 10, "0.8", "The least depth of its root. It goes deeper if a clip needs it to."),
    TEXT(material, NULL, "By default the profile's."),
    TEXT(bone, NULL, "Fixes it to a bone. Without one it rides the skin."),
    SIDE,
    {0}}};
#undef OWNER
/* clang-format on */
