/* The keys of the files in library/styles. No creature file writes them. Each default changes nothing. */
#include "compile/read/style.h"

/* clang-format off */
#define OWNER body_style
static const key_table body_keys = {"style body", sizeof(OWNER), (const key_rule[]){
    NUMBER(length, "factor", 0.5, 2, "1", "On the long bones of the trunk and the limbs, but not of wings and fins."),
    NUMBER(trunk_girth, "factor", 0.5, 2, "1", "On the trunk's radii."),
    NUMBER(neck_length, "factor", 0.5, 2, "1", "On the neck's bones."),
    NUMBER(neck_girth, "factor", 0.5, 2, "1", "On their radii."),
    NUMBER(girth, "factor", 0.5, 2, "1", "On a slender limb's radii. A stout one takes less of it."),
    NUMBER(fullness, "share", 0, 1, "0", "How much of its taper a limb loses."),
    NUMBER(thinnest, "limb lengths", 0, 0.2, "0", "The least radius of a limb's long bones."),
    NUMBER(end_length, "factor", 0.5, 2, "1", "On a hand's length. A foot keeps its own."),
    NUMBER(end_girth, "factor", 0.5, 2, "1", "On the radii of hands and feet."),
    NUMBER(digit_length, "factor", 0.5, 2, "1", "On digits that hold no membrane."),
    NUMBER(digit_girth, "factor", 0.5, 2, "1", "The same."),
    NUMBER(blend, "own radii", 0, 4, "0", "The least blend of flesh that answers to anatomy, which smooths its creases away."),
    {0}}};
#undef OWNER

#define OWNER head_style
static const key_table head_keys_of_style = {"style head", sizeof(OWNER), (const key_rule[]){
    NUMBER(to_trunk, "trunk radii", 0, 4, "0", "The radius that a skull grows toward."),
    PAIR(growth, "factor", 1, 3, "1", "The least and the most that it grows by."),
    NUMBER(neckless, "factor", 1, 2, "1", "What a head with no neck grows by instead."),
    NUMBER(roundness, "share", 0, 1, "0", "How far a narrow skull widens toward its greatest radius."),
    NUMBER(snout, "share", 0.2, 1, "1", "What a snout keeps of its reach past the skull."),
    NUMBER(lips, "factor", 0, 1, "1", "On their fullness."),
    NUMBER(grin, "half widths", 0, 0.6, "0", "How far the corners of the mouth rise, at least."),
    {0}}};
#undef OWNER

#define OWNER eye_style
static const key_table eye_keys = {"style eyes", sizeof(OWNER), (const key_rule[]){
    NUMBER(growth, "factor", 1, 4, "1", "On the size, as far as the next eye leaves room."),
    NUMBER(largest, "skull radii", 0.03, 0.9, "0.9", "The size that none grows past."),
    NUMBER(open, "share", 0.1, 1, "0.1", "The least that lids stand apart."),
    NUMBER(slant, "factor", 0, 1, "1", "On a scowl."),
    NUMBER(brow, "factor", 0, 1, "1", "On the brow's weight."),
    NUMBER(sink, "eye radii", 0, 1.5, "1.5", "The deepest that an eye lies."),
    NUMBER(gaze, "share", 0, 1, "0", "How far it turns from where it looked to straight ahead."),
    NUMBER(iris, "eye radii", 0.05, 1, "0.55", "The iris's radius."),
    NUMBER(pupil, "iris radii", 0.01, 1, "0.42", "The radius of the pupil, which is round."),
    NUMBER(catchlight, "iris radii", 0, 1, "0", "The radius of a painted glint."),
    COUNT(most, 1, 32, "32", "How many of a head's entries of eyes are kept, the largest first."),
    COLOUR(white, "[0.9, 0.9, 0.88]", "Round the iris."),
    {0}}};
#undef OWNER

#define OWNER piece_style
static const key_table piece_keys_of_style = {"style pieces", sizeof(OWNER), (const key_rule[]){
    NUMBER(count, "share", 0, 1, "1", "Of the spikes in a row or a scatter."),
    NUMBER(teeth, "share", 0, 1, "1", "Of the teeth in a row."),
    NUMBER(length, "factor", 0.2, 2, "1", "On teeth, claws, and spikes that come in numbers."),
    NUMBER(width, "factor", 0.5, 3, "1", "On a slender profile's width."),
    NUMBER(blunt, "share", 0, 1, "0", "The radius just short of a profile's tip, against its width."),
    NUMBER(uneven, "factor", 0, 1, "1", "On their seeded variety."),
    {0}}};
#undef OWNER

#define OWNER paint_style
static const key_table paint_keys = {"style paint", sizeof(OWNER), (const key_rule[]){
    NUMBER(lift, "power", 0.2, 1, "1", "That a colour's brightness is raised to."),
    NUMBER(saturation, "power", 0.5, 3, "1", "That its channels are raised to, against the brightest."),
    NUMBER(faintest, "share", 0, 1, "0", "A layer that changes the colour by less is left out."),
    NUMBER(finest, "body sizes", 0, 1, "0", "So is a pattern that is smaller."),
    NUMBER(pattern_size, "factor", 1, 4, "1", "On the patterns that stay."),
    PAIR(roughness, "share", 0, 1, "[0, 1]", "The skin's least and greatest."),
    {0}}};
#undef OWNER

#define OWNER facet_style
static const key_table facet_keys = {"style facets", sizeof(OWNER), (const key_rule[]){
    NUMBER(piece_share, "share", 0, 1, "0.3", "Of the budget, past which the smallest pieces are left out."),
    NUMBER(coarse_below, "triangles", 0, 100000, "0", "The budget for each head under which lids, gums and tongues give way."),
    NUMBER(triangles_a_digit, "triangles", 0, 10000, "0", "With less of the budget than this for each digit, digits share one skin."),
    {0}}};
#undef OWNER

#define OWNER style_spec
const key_table style_keys = {"style", sizeof(OWNER), (const key_rule[]){
    COUNT(triangles, 0, MOST_TRIANGLES, "0", "The budget where the user's files state none."),
    COUNT(texture, 0, 4096, "0", "The same."),
    RECORD(body, body_keys, "Proportions."),
    RECORD(head, head_keys_of_style, "Every head."),
    RECORD(eyes, eye_keys, "Every eye."),
    RECORD(pieces, piece_keys_of_style, "Teeth, claws, spikes and horns."),
    RECORD(paint, paint_keys, "Colours and markings."),
    RECORD(facets, facet_keys, "With this, each triangle is flat and of one colour."),
    {0}}};
#undef OWNER
/* clang-format on */
