#include "compile/plan/physique.h"

#include "base/random.h"

tissue_response physique_tissue(const anatomy_spec *of, tissue kind)
{
    float youth = physique_youth(of), years = physique_years(of), strength = greater(of->muscle - 1, 0);
    float fat = of->fat + (0.5f * youth + 0.45f * years) * (1 - of->gaunt);
    float lean = lesser(of->gaunt + 0.4f * years, 1.1f);
    /* Fat, and a child's softness, hide what lies under the skin. */
    float bare = (1 - 0.75f * youth) / (1 + square(of->fat));
    float soft = (1 + 0.35f * of->fat + 0.6f * youth) * (1 - 0.4f * of->gaunt);
    switch (kind) {
    case TISSUE_MUSCLE:
        return (tissue_response){(0.76f + 0.24f * of->muscle) * (1 - 0.28f * of->gaunt) *
                                     (1 - 0.1f * years - 0.14f * youth),
                                 lesser(0.5f * of->muscle + 0.3f * of->gaunt, 1.5f) * bare * (1 - 0.5f * years),
                                 soft * 2 / (1 + of->muscle), 0.22f * years};
    case TISSUE_FAT:
        return (tissue_response){fat > 0 ? 0.65f + 0.3f * lesser(fat, 3) : 0, lesser(0.5f * of->fat, 1.4f), soft,
                                 0.22f * years + 0.03f * of->fat};
    case TISSUE_BONE:
        return (tissue_response){1 + 0.08f * lean - 0.15f * youth, (0.12f + lean) * bare, soft, 0};
    case TISSUE_TENDON:
        return (tissue_response){1, lesser(0.3f + 0.4f * strength + 0.8f * lean, 1.3f) * bare, soft, 0};
    case TISSUE_HOLLOW:
        return (tissue_response){lean * bare > 0.05f ? 0.6f + 0.4f * lean * bare : 0, lean * bare, 1, 0};
    case TISSUE_LOOSE:
        return (tissue_response){years > 0 ? 0.55f + 0.45f * years : 0, 0.12f * (1 - youth) + 0.88f * years, 1,
                                 0.3f * years};
    default:
        return (tissue_response){1, 1, 1, 0};
    }
}

float physique_length(const anatomy_spec *of, bone_kind kind)
{
    return 1 - physique_youth(of) * (kind == BONE_SEGMENT ? 0.24f : kind == BONE_SPINE ? 0.14f : 0);
}

float physique_girth(const anatomy_spec *of, bone_kind kind, float down_limb)
{
    if (kind == BONE_END || kind == BONE_TOES || kind == BONE_DIGIT)
        return 1;
    float padding = kind == BONE_SPINE ? 0.085f : kind == BONE_NECK ? 0.1f : mix(0.15f, 0.04f, down_limb);
    float brawn = kind == BONE_NECK ? 0.09f : 0.025f;
    return 1 - 0.22f * of->gaunt + padding * (of->fat + 0.6f * physique_youth(of)) + brawn * (of->muscle - 1);
}

const head_spec *physique_head(context *ctx, const anatomy_spec *of, const head_spec *written)
{
    float youth = physique_youth(of), years = physique_years(of);
    head_spec *made = CLONE(ctx, head_spec, written, 1);
    made->scale *= 1 + 0.3f * youth;
    /* A snout grows late, and the mouth's depths keep their share of it. */
    float snout = greater(written->muzzle.offset.z - 0.6f, 0), shorter = 0.25f * youth * snout;
    float kept = 1 - shorter / (1 + fabsf(written->muzzle.offset.z) + written->muzzle.size.z);
    made->muzzle.offset.z -= shorter;
    made->mouth.hinge_depth *= kept;
    made->mouth.opening_depth *= kept;
    made->mouth.lips *= 1 - 0.35f * years - 0.2f * of->gaunt + 0.06f * of->fat;
    made->mouth.upper_teeth.size *= 1 - 0.3f * youth;
    made->mouth.lower_teeth.size *= 1 - 0.3f * youth;
    made->eyes.items = CLONE(ctx, eye_spec, written->eyes.items, written->eyes.count);
    for (uint32_t i = 0; i < made->eyes.count; i++) {
        eye_spec *eye = &made->eyes.items[i];
        eye->size *= 1 + youth * (eye->size < 0.3f ? 0.24f : 0.08f);
        eye->brow *= 1 - 0.6f * youth + 0.2f * years + 0.08f * (of->muscle - 1);
        eye->slant = eye->slant * (1 - 0.7f * youth) - 8 * years;
        if (eye->open < 1)
            eye->open =
                clamp(eye->open * (1 + 0.25f * youth - 0.2f * years - 0.04f * of->fat), 0.1f, greater(eye->open, 0.9f));
    }
    return made;
}

float physique_skew(const spec *creature, const char *name, float side, float most)
{
    dice luck = dice_for(creature->seed, name);
    float roll = dice_between(&luck, -0.5f, 0.5f);
    return creature->anatomy.asymmetry * side * most * (roll + (roll < 0 ? -0.5f : 0.5f));
}
