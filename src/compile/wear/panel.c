/* A cloth that lies on the body as far as that bears it, and then hangs from a chain of bones. */
#include "base/random.h"
#include "base/text.h"
#include "compile/wear/parts.h"

static const float FARTHEST = 3;                /* girths */
static const float GAP = 0.025f, SLACK = 0.05f; /* radii off the skin: under the thong, and further down */
static const float OVER_FLOOR = 0.25f;          /* of the height that it hangs from, which it leaves clear */
static const float HIP_DROP = 0.9f;             /* radii from the waist to where the thighs start */
static const float SADDLE = 0.97f;              /* of a level trunk's half height: where a cloth starts on its back */
static const float SHORTEST_THIGH = 2.6f;       /* radii, so that a squat body gets no mere bib */
static const float HIDE_TILES = 1.5f;           /* down its length */
static const float NARROWEST = 0.05f;           /* radii */
static const float FOLD_SHADE = 0.3f;
static const float SWING = 0.3f; /* of a bone's depth under the top, that it may lag */

typedef struct hanging {
    const wear_item *item;
    vec3 origin, out, across; /* the origin is inside the body, at the height where the cloth comes loose */
    float borne;              /* how far above that it starts */
    float length, half_width, girth;
    uint32_t borne_rows, loose_rows;
} hanging;

static float thigh_length(const body *of, const wear_seat *seat)
{
    for (const limb *each = of->limbs; each < of->limbs + of->limb_count; each++)
        if (each->role == SINEW_LEG)
            return greater(each->length / 2, SHORTEST_THIGH * seat->radius);
    return SHORTEST_THIGH * seat->radius;
}

static hanging hanging_of(const body *of, const wear_item *item)
{
    const wear_seat *seat = &item->seat;
    const wear_part_spec *design = item->design;
    float angle = design->around * DEGREE;
    hanging made = {item, v3_step(seat->frame.origin, seat->frame.y, design->shift * seat->radius),
                    v3_unit_or(v3_level(wear_round(&seat->frame, angle)), AXIS_Z)};
    made.across = v3_cross(AXIS_Y, made.out);
    made.girth = mix(seat->girth.x, seat->girth.y, square(cosine(angle)));
    bool level = fabsf(seat->frame.y.y) < 0.6f;
    made.borne = level ? SADDLE * seat->girth.y : 0;
    made.half_width = greater(design->width, NARROWEST) * seat->radius / 2;
    made.length = lesser(item->worn->size * design->length * thigh_length(of, seat) + HIP_DROP * seat->radius / 2,
                         (1 - OVER_FLOOR) * made.origin.y / (1 + fabsf(design->point)));
    return made;
}

bool wear_panel_hangs(const body *of, const wear_item *item)
{
    const hanging own = hanging_of(of, item);
    /* A torso that rises from a level body has that body's back behind it. */
    return own.length > 0.1f * item->seat.radius &&
           (own.borne > 0 || item->seat.bone == HIPS_BONE ||
            v3_dot(v3_sub(of->bones[HIPS_BONE].start, own.origin), own.out) < 2 * own.girth);
}

void wear_add_chain(context *ctx, body *to, uint32_t links, wear_item *item)
{
    const hanging own = hanging_of(to, item);
    vec3 top = v3_step(own.origin, own.out, own.girth);
    item->chain = (wear_chain){to->bone_count, links};
    for (uint32_t k = 0, n = 1; k < links; k++) {
        const char *name;
        do
            name = text_format(ctx, "Cloth%u", n++);
        while (skeleton_find_bone(to, name) != NONE);
        /* A spring goes by its bone's length, so each reaches back up to where the cloth is held. */
        float depth = own.length * (float)(k + 1) / (float)links;
        vec3 start = v3_step(top, AXIS_Y, -depth);
        to->bones[to->bone_count] = (bone){.name = name,
                                           .at = item->worn->from.at,
                                           .kind = BONE_FLESH,
                                           .is_hair = true,
                                           .is_cloth = true,
                                           .parent = item->seat.bone,
                                           .limb = NONE,
                                           .mirror = to->bone_count,
                                           .start = start,
                                           .end = top,
                                           .frame = {own.across, AXIS_Y, own.out, start},
                                           .radius = {SWING * depth / 2, SWING * depth / 2},
                                           .end_radius = {SWING * depth / 2, SWING * depth / 2},
                                           .hinge = own.across};
        to->bone_count++;
    }
}

/* From 0 where it comes loose to 1 at its hem; below 0 where the body bears it. */
static float drop_at(const hanging *of, float v)
{
    float line = v * (float)(of->borne_rows + of->loose_rows) - (float)of->borne_rows;
    return line / (float)(line < 0 ? of->borne_rows : of->loose_rows);
}

static wear_ray ray_of(const void *data, vec2 at)
{
    const hanging *of = data;
    const wear_part_spec *design = of->item->design;
    float drop = drop_at(of, at.y), loose = greater(drop, 0), aside = (2 * at.x - 1) * of->half_width;
    /* Over a back it is laid round the spine, and under a thong it follows that. */
    if (drop < 0)
        return (wear_ray){v3_step(of->origin, of->across, aside),
                          v3_step(v3_scale(of->out, cosine(drop * PI / 2)), AXIS_Y, -sine(drop * PI / 2))};
    const affine *seat = &of->item->seat.frame;
    float hem = 1 + design->point * (2 * wear_middleness(at.x) - 1) * loose,
          slope = of->borne > 0 ? 0 : -v3_dot(of->out, seat->y) / seat->y.y;
    vec3 from = v3_step(of->origin, of->across, aside * mix(1, design->taper, loose));
    return (wear_ray){v3_step(from, AXIS_Y, slope * of->girth - loose * hem * of->length), of->out};
}

/* It falls from whatever sticks out furthest above, and its sides come level with its middle as it goes. */
static void let_fall(const hanging *of, wear_sheet *sheet)
{
    for (uint32_t r = of->borne_rows + 1; r < sheet->rows; r++) {
        float *line = sheet->distances + (size_t)r * sheet->columns, *above = line - sheet->columns, furthest = 0;
        for (uint32_t c = 0; c < sheet->columns; c++)
            furthest = greater(furthest, line[c] = greater(line[c], above[c]));
        for (uint32_t c = 0; c < sheet->columns; c++)
            line[c] = mix(line[c], furthest, 1.5f / (float)(of->loose_rows + 1));
    }
}

static void fold_and_tear(const outfit *in, const hanging *of, wear_sheet *sheet)
{
    const wear_part_spec *design = of->item->design;
    float unit = of->item->seat.depth;
    dice luck = dice_for(in->spec->seed, design->from.name);
    for (uint32_t c = 0; c < sheet->columns; c++) {
        float crest = dice_between(&luck, 0.55f, 1) * (float)((c + sheet->columns / 2 + 1) % 2);
        float torn = dice_between(&luck, 0.35f, 1) * (c % 2 ? 1.0f : 0.25f);
        for (uint32_t r = 0; r < sheet->rows; r++) {
            uint32_t i = r * sheet->columns + c;
            float drop = greater(drop_at(of, sheet->vertices[i].uv.y), 0), gathered = sqrtf(drop);
            sheet->distances[i] +=
                unit * (GAP + design->lift + SLACK * lesser(4 * drop, 1) + 2 * design->folds * crest * gathered);
            sheet->vertices[i].shade = FOLD_SHADE * (gathered * (1.6f * crest - 0.8f) - square(1 - drop));
            if (r + 1 < sheet->rows)
                continue;
            /* The tear goes through the pattern, and does not bend it. */
            float lost = lesser(design->ragged * torn, 0.7f / (float)of->loose_rows);
            sheet->rays[i].from.y += lost * of->length;
            sheet->vertices[i].uv.y -= lost * (float)of->loose_rows / (float)(sheet->rows - 1);
        }
    }
}

/* Each bone carries one link whole, and the rows at the joints are shared. */
static void bind_to_chain(const outfit *in, const hanging *of, wear_sheet *sheet, wear_chain *chain)
{
    const wear_vertex *top = sheet->vertices + (size_t)of->borne_rows * sheet->columns;
    uint32_t middle = sheet->columns / 2, rows_a_link = of->loose_rows / chain->links;
    for (uint32_t r = 1; r <= of->loose_rows; r++) {
        uint32_t link = (r - 1) / rows_a_link;
        const weights own = weights_of_bone(chain->first + link), next = weights_of_bone(chain->first + link + 1);
        const weights shared = r % rows_a_link || r == of->loose_rows ? own : wear_blend(in, &own, &next, 0.5f);
        for (uint32_t c = 0; c < sheet->columns; c++) {
            wear_vertex *each = &sheet->vertices[(of->borne_rows + r) * sheet->columns + c];
            each->weights = shared;
            each->loose = true;
        }
    }
    float folds = 2 * of->item->design->folds * of->item->seat.depth;
    for (uint32_t k = 0; k <= chain->links; k++)
        chain->joints[k] = v3_step(top[(size_t)k * rows_a_link * sheet->columns + middle].point, of->out,
                                   -folds * sqrtf((float)k / (float)chain->links));
    chain->out = of->out;
    chain->across = of->across;
    chain->half_width = of->half_width;
    chain->top = top[middle].weights;
}

void wear_add_panel(context *ctx, outfit *to, wear_item *item)
{
    hanging own = hanging_of(&to->plan->body, item);
    wear_chain *chain = &item->chain;
    own.borne_rows = own.borne > 0 ? wear_count(to, 2, 4) : 0;
    own.loose_rows = (chain->links ? chain->links : 3) * (to->detail > 0.4f ? 2 : 1);
    float far = FARTHEST * own.girth;
    wear_target target = wear_aim(ctx, to, &item->seat, &(affine){own.across, AXIS_Y, own.out, own.origin},
                                  v3(own.half_width * greater(item->design->taper, 1), 2 * own.length + far, far));
    target.farthest = far;
    target.outermost = true;
    wear_sheet sheet =
        wear_stretch(ctx, &target, (wear_sheet){2 * wear_count(to, 1, 4) + 1, own.borne_rows + own.loose_rows + 1},
                     ray_of, &own, own.girth);
    let_fall(&own, &sheet);
    fold_and_tear(to, &own, &sheet);
    wear_settle(&sheet);
    wear_note_cover(ctx, to, &sheet);
    if (chain->links)
        bind_to_chain(to, &own, &sheet, chain);
    /* A hide has no border, and takes the plain middle of leather's tile. */
    for (uint32_t i = 0; item->material.finish != WEAR_CLOTH && i < sheet.columns * sheet.rows; i++) {
        vec2 *uv = &sheet.vertices[i].uv;
        *uv = (vec2){HIDE_TILES * uv->y, mix(PLAIN_LEATHER, 1 - PLAIN_LEATHER, uv->x)};
    }
    wear_mesh *cloth = wear_mesh_of(ctx, to, &item->material);
    chain->mesh = (uint32_t)(cloth - to->meshes.items);
    chain->first_vertex = cloth->vertices.count + (own.borne_rows + 1) * sheet.columns;
    chain->vertex_count = own.loose_rows * sheet.columns;
    wear_add_grid(ctx, cloth, sheet.vertices, sheet.columns, sheet.rows);
}
