/* The keys of spikes, horns and plates. */
#include "compile/read/keys.h"

/* clang-format off */
#define OWNER tines_spec
static const key_table tines_keys = {"tines", sizeof(OWNER), (const key_rule[]){
    COUNT(count, 0, MOST_TINES, "3", "How many branch off the beam."),
    PAIR(along, "share", 0.1, 0.9, "[0.2, 0.75]", "Where on the beam the first and the last stand."),
    PAIR(length, "lengths", 0.05, 1, "0.3", "Of the first and of the last, against the beam."),
    NUMBER(angle, "degrees", 20, 120, "60", "Between a tine and the beam."),
    NUMBER(turn, "degrees", -180, 180, "0", "Round the beam, from its side that faces up and forward."),
    NUMBER(curve, "degrees", -90, 90, "35", "How far each bends back toward the beam's tip."),
    {0}}};
#undef OWNER

#define OWNER profile_spec
const key_table profile_keys = {"profile", sizeof(OWNER), (const key_rule[]){
    LIKE,
    ROWS(outline, 16, "[height, radius] from the skin (height 0) to the tip (height 1), with radii as shares of the width."),
    NUMBER(length, "factor", 0.05, 20, "1", "As a tooth: its length against the others."),
    NUMBER(width, "lengths", 0.02, 3, "0.2", "Its radius at the skin."),
    NUMBER(flat, "share", 0.1, 3, "1", "Its depth against its width."),
    NUMBER(curve, "degrees", -360, 360, "0", "How far it bends from root to tip."),
    NUMBER(twist, "degrees", -1080, 1080, "0", "How far it turns about its own length. It shows most if flat is not 1."),
    NUMBER(spiral, "lengths", -1, 1, "0", "How far its tip moves out of the plane of its curve, away from the midline, so that a full curve is a coil."),
    RECORD(tines, tines_keys, "Branches, as on an antler. Leave it out for none."),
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
    NUMBER(uneven, "share", 0, 1, "0.15", "Seeded variety in length, lean and curve."),
    NUMBER(wear, "share", 0, 1, NULL, "How many are blunted or chipped, and how stained they are. By default the same as uneven."),
    NUMBER(socket, "factor", 0, 2, "1", "The collar of flesh that it grows out of; 0 for none."),
    FLAG(opens, "false", "On a head with a mouth: it swings sideways as the jaw opens, like a mandible."),
    NUMBER(root, "widths", 0.05, 10, "0.8", "The least depth of its root. It goes deeper if a clip needs it to."),
    TEXT(material, NULL, "By default the profile's."),
    TEXT(bone, NULL, "Fixes it to a bone. Without one it rides the skin."),
    SIDE,
    {0}}};
#undef OWNER
/* clang-format on */
