/* The keys of a mouth. */
#include "compile/read/keys.h"

/* clang-format off */
#define OWNER teeth_spec
static const key_table teeth_keys = {"teeth", sizeof(OWNER), (const key_rule[]){
    COUNT(count, 0, 200, "8", "In the whole row."),
    NAMES(pattern, "[\"fang\"]", "Profiles from the middle outward; the last one repeats. One name gives an even row."),
    NUMBER(size, "factor", 0.2, 4, "1", "At 1, a tooth is about a seventh of the mouth's width long, or less in a crowded row."),
    NUMBER(lean, "degrees", -45, 45, "0", "Outward."),
    NUMBER(uneven, "share", 0, 1, "0.15", "Seeded variety in length, lean and curve."),
    NUMBER(reach, "share", 0.1, 1, "0.75", "How much of the way back to the hinge the row takes."),
    COUNT(rows, 1, 3, "1", "Further rows stand behind the first, smaller and leaning inward, as a shark's do."),
    NUMBER(wear, "share", 0, 1, NULL, "How many are blunted or chipped, and how stained they are. By default the same as uneven."),
    {0}}};
#undef OWNER

#define OWNER mouth_spec
static const char *const kinds[] = {"lipped", "lipless", "scaled", "beaked", "flewed", "mandibled", NULL};
const key_table mouth_keys = {"mouth", sizeof(OWNER), (const key_rule[]){
    CHOICE(kind, kinds, "\"lipped\"", "The shape and the paint of its edge and its lining."),
    NUMBER(hinge_depth, "metres", 0.002, 20, NULL, "From the lips back to the jaw's hinge. By default to just before the skull's centre."),
    NUMBER(opening_depth, "metres", 0.001, 20, NULL, "How far back the lips part. By default 55 to 70 % of hinge_depth, by kind."),
    NUMBER(height, "muzzle radii", -5, 5, "-0.1", "Of the mouth plane, over the muzzle's centre."),
    NUMBER(tilt, "degrees", -60, 60, NULL, "How far the plane tips down at the front. By default more, the lower the muzzle sits against the skull."),
    NUMBER(droop, "half widths", -0.6, 0.6, "0.1", "How far the sides hang below the plane; less than 0 grins."),
    NUMBER(gape, "degrees", 5, 80, "32", "How far the jaw opens at a jaw value of 1."),
    NUMBER(lips, "factor", 0, 3, "1", "Their fullness."),
    NUMBER(jaw, "factor", 0, 2, NULL, "The depth of the jawbone that is added under the lower teeth; 0 for none. By default by kind."),
    NUMBER(rim, "share", 0, 1, NULL, "How fully rim_colour covers the lips, their scales or the beak. By default by kind, or 1 with a rim_colour."),
    COLOUR(rim_colour, NULL, "By default by kind."),
    NUMBER(tongue, "factor", 0, 1.3, "1", "Its size; 0 for none."),
    RECORD(upper_teeth, teeth_keys, "Leave it out for none."),
    RECORD(lower_teeth, teeth_keys, "Leave it out for none."),
    {0}}};
#undef OWNER
/* clang-format on */
