/* Every figure, whether or not it broke a limit: as JSON for the report, and as a table. */
#include "check/verdict.h"

#include "io/json_writer.h"

typedef struct figure {
    const char *key;
    const char *heading; /* NULL keeps it out of the table */
    measure measured;
    float scale, least;
} figure;

static const figure figures[] = {
    {"sink_mm", "sink", MEASURE_SINK, 1000, 0},
    {"float_mm", "float", MEASURE_FLOAT, 1000, 0},
    {"nearest_mm", NULL, MEASURE_NEAREST, -1000, -FAR},
    {"end_float_mm", NULL, MEASURE_END_FLOAT, 1000, 0},
    {"sole_mm", NULL, MEASURE_SOLE, 1000, 0},
    {"slide_mm", "slide", MEASURE_SLIDE, 1000, 0},
    {"gap_mm", "gap", MEASURE_GAP, 1000, 0},
    {"head_gap_mm", NULL, MEASURE_HEAD_GAP, 1000, 0},
    {"warp_percent", "warp", MEASURE_WARP, 1, 0},
    {"sheet_percent", "sheet", MEASURE_SHEET + TISSUE_SKIN, 1, 0},
    {"stretch", "stretch", MEASURE_STRETCH + TISSUE_SKIN, 1, 1},
    {"membrane_sheet_percent", NULL, MEASURE_SHEET + TISSUE_MEMBRANE, 1, 0},
    {"membrane_stretch", NULL, MEASURE_STRETCH + TISSUE_MEMBRANE, 1, 1},
    {"tongue_sheet_percent", NULL, MEASURE_SHEET + TISSUE_TONGUE, 1, 0},
    {"tongue_stretch", NULL, MEASURE_STRETCH + TISSUE_TONGUE, 1, 1},
    {"buried_percent", "buried", MEASURE_BURIED, 1, 0},
    {"seam_degrees", "seam", MEASURE_SEAM_TURN, 1, 0},
    {"seam_mm", NULL, MEASURE_SEAM_SHIFT, 1000, 0},
    {"step_degrees", "step", MEASURE_STEP, 1, 0},
    {"swing_degrees", NULL, MEASURE_SWING, 1, 0},
    {"reach_mm", NULL, MEASURE_REACH, 1000, 0},
    {"export_degrees", NULL, MEASURE_EXPORT, 1, 0},
};

/* Not a number if it could not be measured. */
static double value_of(const study *of, const figure *shown, const tally *seen)
{
    measure which = shown->measured;
    if (!of->is_closed && (which == MEASURE_GAP || which == MEASURE_HEAD_GAP || which == MEASURE_BURIED))
        return NAN;
    if ((which == MEASURE_SOLE || which == MEASURE_EXPORT) && seen->peaks[which].bone == NONE)
        return NAN;
    if (which == MEASURE_HEAD_GAP && !of->expected->head_count)
        return NAN;
    return greater(shown->scale * seen->peaks[shown->measured].value, shown->least);
}

static double sliver_percent(const study *of, const shape_measures *shape)
{
    return 100.0 * shape->slivers[LAYER_SKIN].count / of->subject.facets[LAYER_SKIN].count;
}

static double atlas_percent(const shape_measures *shape)
{
    return shape->atlas_percent < 0 ? NAN : shape->atlas_percent;
}

static void put_worst(json_writer *to, const study *of, const figure *shown, const peak *at)
{
    const float position[3] = {at->position.x, at->position.y, at->position.z};
    json_begin_object(to, shown->key);
    json_put_text(to, "bone", subject_bone_name(&of->subject, at->bone));
    if (shown->measured == MEASURE_GAP || shown->measured == MEASURE_WARP)
        json_put_text(to, "piece", of->fixtures[at->item].name);
    json_put_count(to, "frame", at->frame);
    json_put_numbers(to, "position", position, 3);
    json_end(to);
}

static void put_clip(json_writer *to, const study *of, const played_clip *clip, const tally *seen)
{
    json_begin_object(to, NULL);
    json_put_text(to, "name", clip->name);
    json_put_number(to, "seconds", clip->own->seconds);
    json_put_bool(to, "loop", clip->loops);
    json_put_text(to, "contact", clip->contact == NONE ? NULL : contact_names[clip->contact]);
    json_put_number(to, "speed", seen->speed);
    json_put_number(to, "planted_percent", seen->planted_percent);
    json_put_number(to, "end_height", seen->end_height);
    json_put_count(to, "gaps", seen->gapped.count);
    for (uint32_t i = 0; i < COUNT_OF(figures); i++)
        json_put_number(to, figures[i].key, value_of(of, &figures[i], seen));
    json_begin_object(to, "worst");
    for (uint32_t i = 0; i < COUNT_OF(figures); i++)
        if (figures[i].heading && value_of(of, &figures[i], seen) > figures[i].least)
            put_worst(to, of, &figures[i], &seen->peaks[figures[i].measured]);
    json_end(to);
    json_end(to);
}

static void put_shape(json_writer *to, const study *of, const shape_measures *shape)
{
    vec3 size = bounds_size(of->standing);
    json_put_number(to, "height", size.y);
    json_put_number(to, "width", size.x);
    json_put_number(to, "length", size.z);
    json_put_count(to, "triangles", shape->triangles);
    json_put_count(to, "bones", of->subject.asset->joint_count);
    json_put_count(to, "pieces", of->piece_count);
    json_put_count(to, "texture", shape->texture_side);
    json_put_count(to, "skin_parts", shape->skin_parts);
    json_put_count(to, "bad_edges", shape->bad_edges[LAYER_SKIN].count);
    json_put_number(to, "volume", shape->volume);
    json_put_number(to, "sliver_percent", sliver_percent(of, shape));
    json_put_number(to, "atlas_percent", atlas_percent(shape));
    json_put_number(to, "loose_pieces", of->is_closed ? (double)shape->loose_pieces : NAN);
}

static const char *hundredths(context *ctx, double value)
{
    char text[NUMBER_TEXT_SIZE];
    if (isnan(value))
        return "-";
    return text_format(ctx, "%s", number_print(text, round(100 * value) / 100 + 0.0, 6));
}

static bytes make_table(const verdict *in, const shape_measures *shape, const played_clip *clips, const tally *tallies)
{
    enum { WIDEST_NAME = 40 };
    context *ctx = in->ctx;
    const study *of = in->of;
    uint32_t clip_count = of->subject.asset->clips.count;
    vec3 size = bounds_size(of->standing);
    buffer table = {0};
    buffer_format(ctx, &table, "%s m tall, %s m wide, %s m long; %llu triangles, %u bones, %u pieces; ",
                  hundredths(ctx, size.y), hundredths(ctx, size.x), hundredths(ctx, size.z),
                  (unsigned long long)shape->triangles, of->subject.asset->joint_count, of->piece_count);
    buffer_format(ctx, &table, "slivers %s %%, atlas %s %%\n", hundredths(ctx, sliver_percent(of, shape)),
                  hundredths(ctx, atlas_percent(shape)));
    uint32_t width = 4;
    for (uint32_t c = 0; c < clip_count; c++)
        width = greater_count(width, (uint32_t)strnlen(clips[c].name, WIDEST_NAME));
    for (uint32_t row = 0; clip_count && row <= clip_count; row++) {
        buffer_format(ctx, &table, "%-*s %7s", (int)width, row ? text_printable(ctx, clips[row - 1].name) : "clip",
                      row ? hundredths(ctx, clips[row - 1].own->seconds) : "seconds");
        for (uint32_t i = 0; i < COUNT_OF(figures); i++)
            if (figures[i].heading)
                buffer_format(ctx, &table, " %7s",
                              row ? hundredths(ctx, value_of(of, &figures[i], &tallies[row - 1])) : figures[i].heading);
        buffer_add_text(ctx, &table, "\n");
    }
    return buffer_bytes(&table);
}

check_result summary_make(const verdict *of, const shape_measures *shape, float standing_out, const played_clip *clips,
                          const tally *tallies)
{
    check_result made = {.standing = of->of->standing, .clip_count = of->of->subject.asset->clips.count};
    made.clip_bounds = NEW(of->ctx, bounds, made.clip_count);
    json_writer to = {.ctx = of->ctx};
    json_begin_object(&to, NULL);
    put_shape(&to, of->of, shape);
    json_put_number(&to, "contrast", standing_out < 0 ? NAN : standing_out);
    json_begin_array(&to, "clips");
    for (uint32_t c = 0; c < made.clip_count; c++) {
        put_clip(&to, of->of, &clips[c], &tallies[c]);
        made.clip_bounds[c] = tallies[c].box;
    }
    json_end(&to);
    json_end(&to);
    made.measures = json_parse(of->ctx, buffer_bytes(&to.out), NULL);
    made.table = make_table(of, shape, clips, tallies);
    return made;
}
