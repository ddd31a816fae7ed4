/* How a stoop or pride bends the spine, the neck and the tail. Bends are radians about +X, which tips the top
 * forward. */
#include "compile/plan/builder.h"
#include "compile/plan/physique.h"

static uint32_t kinds_of_leg(const spec *creature)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < creature->limbs.count; i++)
        count += creature->limbs.items[i].role == SINEW_LEG;
    return count;
}

float posture_bend(const spec *creature, bone_kind kind, vec3 aim, float share)
{
    float stoop = -physique_pride(&creature->anatomy) * DEGREE;
    uint32_t legs = kinds_of_leg(creature);
    /* A legless body lies along the floor and can lift only its neck, and a many-legged one has its head low
     * already. */
    bool lying = !legs && !creature->motion.floats;
    if (kind == BONE_NECK)
        return stoop * (lying ? 40 * share * share : stoop < 0 ? 16.0f : legs > 2 ? 6.0f : 32.0f);
    if (kind == BONE_SEGMENT)
        return lying || aim.z > 0 ? 0 : -stoop * (stoop > 0 || creature->motion.floats ? 16.0f : 45.0f) * share;
    if (aim.y > 0.7f)
        return stoop * (stoop > 0 ? 36 * share - 6 : 10 * share);
    /* A level back humps or hollows, and its ends stay at about their heights so that the legs still reach. */
    return lying ? 0 : stoop * (stoop > 0 ? 16 * (2 * share - (legs > 2 ? 1 : 0.9f)) : 8 * (2 * share - 0.5f));
}
