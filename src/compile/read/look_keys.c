/* The keys that paint a body. */
#include "compile/read/keys.h"

/* clang-format off */
#define OWNER when_spec
static const key_table when_keys = {"when", sizeof(OWNER), (const key_rule[]){
    PAIR(muscle, "factor", -3, 6, NULL, "The values of anatomy.muscle at which the layer is absent and whole."),
    PAIR(fat, "factor", -3, 6, NULL, "The same for anatomy.fat."),
    PAIR(gaunt, "share", -3, 6, NULL, "The same for anatomy.gaunt."),
    PAIR(age, "share", -3, 6, NULL, "The same for anatomy.age."),
    {0}}};
#undef OWNER

#define OWNER layer_spec
static const char *const patterns[] = {"plain", "mottling", "veins", "stripes", "spots", "scales", "shingles", "plates", "warts", "wrinkles", "scars", "grain", "cracks", NULL};
static const char *const regions[] = {"all", "belly", "underside", "back", "hollow", "ridge", "joints", "tips", "face", "trunk", "pieces", "lips", "eyes", "membrane", "hem", "spine", "extremities", NULL};
static const char *const sources[] = {"beneath", "skin", "accent", NULL};
const key_table layer_keys = {"layer", sizeof(OWNER), (const key_rule[]){
    LIKE,
    CHOICE(pattern, patterns, "\"plain\"", "It follows the bones, and is finer on heads, limbs and digits."),
    NUMBER(size, "body sizes", 0.001, 2, "0.05", "Of one spot, scale or patch on the trunk."),
    SIZE(stretch, "factor", 0.02, 50, "1", "On the size: outward, along and to the front of each bone. Stripes and wrinkles ring the bones, or run along them if the second is above the first."),
    NUMBER(cover, "share", 0, 1, "0.4", "How much of the skin the pattern takes."),
    NUMBER(soft, "share", 0.01, 1, "0.3", "How gently its edges fade."),
    NUMBER(patchy, "share", 0, 1, "0", "How much of the skin it leaves out, in broad patches."),
    NUMBER(grade, "share", 0, 1, "0", "How far scales, warts, spots and stripes dwindle from the back to the belly, joints, face and feet."),
    CHOICE(where, regions, "\"all\"", "The mask. underside is the whole lower half, with a sharp edge. pieces, lips and eyes mean the skin near them. Only membrane and hem reach a membrane."),
    CHOICE(except, regions, NULL, "A mask to keep out of."),
    NAMES(parts, NULL, "Limits it to these limbs, bones or flesh. Reliefs, if it names nothing else, give it their exact outline, faded by soft."),
    TEXT(inside, NULL, "Limits it to where this earlier layer's pattern lies."),
    RECORD(when, when_keys, "Fades it in or out with the anatomy."),
    COLOUR(colour, NULL, "A colour of its own, in place of source and tint."),
    CHOICE(source, sources, "\"beneath\"", "The colour that it starts from: what is painted so far, skin.colour or skin.accent."),
    SIZE(tint, "factor", 0, 20, "1", "On the red, green and blue of the source."),
    NUMBER(roughness, "share", 0, 1, NULL, "Leave it out to keep the roughness beneath."),
    NUMBER(metallic, "share", 0, 1, NULL, "1 is bare metal. Leave it out to keep what is beneath."),
    COLOUR(emissive, NULL, "The light that it gives off. Leave it out to keep what is beneath."),
    NUMBER(translucency, "share", 0, 1, NULL, "As the skin's. Leave it out to keep what is beneath."),
    NUMBER(strength, "share", 0, 1, "1", "How fully the colour, roughness, metal, glow and translucency cover."),
    NUMBER(relief, "sizes", -1, 1, "0", "How far the pattern stands out in the normal map."),
    NUMBER(shade, "share", 0, 1, "0", "How far the low parts of the relief darken."),
    {0}}};
#undef OWNER

#define OWNER skin_spec
const key_table skin_keys = {"skin", sizeof(OWNER), (const key_rule[]){
    COLOUR(colour, "[0.55, 0.36, 0.26]", "Under all layers."),
    COLOUR(accent, "[0.62, 0.55, 0.38]", "A second colour for layers to take, as for a belly."),
    NUMBER(roughness, "share", 0, 1, "0.6", "Low is wet."),
    NUMBER(metallic, "share", 0, 1, "0", "1 is bare metal."),
    COLOUR(emissive, "[0, 0, 0]", "The light that it gives off."),
    NUMBER(translucency, "share", 0, 1, "0", "Up to 0.3 light comes through, as through a wing. Above that it is also seen through, as jelly is."),
    COLOUR(mouth, "[0.4, 0.065, 0.055]", "Gums, palate and tongue."),
    MAP(layers, layer_keys, MOST_LAYERS, "Painted in order."),
    {0}}};
#undef OWNER

#define OWNER material_spec
const key_table material_keys = {"material", sizeof(OWNER), (const key_rule[]){
    LIKE,
    COLOUR(colour, "[0.8, 0.72, 0.55]", "At the tip; on an eye, the iris."),
    COLOUR(root_colour, "[0.35, 0.22, 0.12]", "At the skin; on an eye, the white."),
    NUMBER(roughness, "share", 0, 1, "0.4", "Low is wet."),
    NUMBER(metallic, "share", 0, 1, "0", "1 is bare metal."),
    COLOUR(emissive, "[0, 0, 0]", "The light that it gives off: most at the tip; on an eye, from the iris, and from a white that is coloured."),
    NUMBER(translucency, "share", 0, 1, "0", "Up to 0.3 light comes through, as through amber. Above that it is also seen through, as ice is."),
    NUMBER(rings, "share", 0, 1, "0.3", "How strongly growth rings show."),
    NUMBER(streaks, "share", 0, 1, "0.4", "How strongly dirt streaks up from the root; on an eye, how bloodshot it is."),
    NUMBER(iris, "eye radii", 0.05, 1, "0.55", "On an eye: the iris's radius."),
    PAIR(pupil, "iris radii", 0.01, 2, "0.42", "On an eye: the pupil's half width and half height."),
    {0}}};
#undef OWNER
/* clang-format on */
