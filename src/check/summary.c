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
    {"sink_between_mm", NULL, MEASURE_SINK_BETWEEN, 1000, 0},
    {"float_between_mm", NULL, MEASURE_FLOAT_BETWEEN, 1000, 0},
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

/* The range of captured and artist-made runs and deaths. Their meshes are open, so their clashes are not known. */
static const struct {
    const char *key, *heading;
    float artists[2];
} craft_figures[CRAFT_COUNT] = {
    [CRAFT_THIGH_BEHIND] = {"thigh_behind_degrees", "thigh", {10, 40}},
    [CRAFT_FOOT_PITCH] = {"foot_pitch_degrees", "pitch", {117, 164}},
    [CRAFT_SOLE_LIFT] = {"sole_lift", "lift", {0.36f, 0.52f}},
    [CRAFT_HIP_BOB] = {"hip_bob", "bob", {0.12f, 0.41f}},
    [CRAFT_GRAVITY] = {"gravity", "gravity", {0.7f, 0.95f}},
    [CRAFT_DESCENT] = {"descent", "descent", {0.76f, 1.28f}},
    [CRAFT_SKID] = {"skid", "skid", {0.14f, 0.37f}},
    [CRAFT_CLASH] = {"clash", "clash", {NAN, NAN}},
};

/* Not a number if it could not be measured. */
static double value_of(const study *of, const figure *shown, const tally *seen)
{
    measure which = shown->measured;
    if (!of->is_closed && (which == MEASURE_GAP || which == MEASURE_HEAD_GAP || which == MEASURE_BURIED))
        return NAN;
    if ((which == MEASURE_SOLE || which == MEASURE_EXPORT) && seen->peaks[which].bone == NONE)
        return NAN;
    if ((which == MEASURE_SINK_BETWEEN || which == MEASURE_FLOAT_BETWEEN) && of->is_build)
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
    if (shown->measured == MEASURE_CLASH)
        json_put_text(to, "inside", subject_bone_name(&of->subject, at->item));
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
    json_begin_object(to, "craft");
    for (uint32_t i = 0; i < CRAFT_COUNT; i++)
        json_put_number(to, craft_figures[i].key, seen->craft[i]);
    json_end(to);
    json_begin_object(to, "worst");
    if (seen->peaks[MEASURE_CLASH].bone != NONE)
        put_worst(to, of, &(figure){"clash", NULL, MEASURE_CLASH}, &seen->peaks[MEASURE_CLASH]);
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

static const char *rounded(context *ctx, double value, double parts)
{
    char text[NUMBER_TEXT_SIZE];
    if (isnan(value))
        return "-";
    return text_format(ctx, "%s", number_print(text, round(parts * value) / parts + 0.0, 6));
}

static const char *hundredths(context *ctx, double value)
{
    return rounded(ctx, value, 100);
}

static void add_craft_row(context *ctx, buffer *table, int width, const char *name, const float *values)
{
    buffer_format(ctx, table, "%-*s", width, name);
    for (uint32_t i = 0; i < CRAFT_COUNT; i++)
        buffer_format(ctx, table, " %7s",
                      rounded(ctx, values[i],
                              i <= CRAFT_FOOT_PITCH ? 1
                              : i == CRAFT_CLASH    ? 1000
                                                    : 100));
}

/* A row for each clip that has any such figure, and two for the artists' range. */
static void add_craft_table(const verdict *in, const played_clip *clips, const tally *tallies, int width, buffer *table)
{
    static const char *const ends[2] = {"artists from", "artists to"};
    context *ctx = in->ctx;
    const subject *of = &in->of->subject;
    bool begun = false;
    width = (int)greater_count((uint32_t)width, (uint32_t)strlen(ends[0]));
    for (uint32_t c = 0; c < of->asset->clips.count; c++) {
        bool has_figure = false;
        for (uint32_t i = 0; i < CRAFT_COUNT; i++)
            has_figure |= !isnan(tallies[c].craft[i]);
        if (!has_figure)
            continue;
        if (!begun) {
            buffer_format(ctx, table, "%-*s", width, "craft");
            for (uint32_t i = 0; i < CRAFT_COUNT; i++)
                buffer_format(ctx, table, " %7s%s", craft_figures[i].heading, i + 1 < CRAFT_COUNT ? "" : "\n");
        }
        begun = true;
        add_craft_row(ctx, table, width, text_printable(ctx, clips[c].name), tallies[c].craft);
        const peak *clash = &tallies[c].peaks[MEASURE_CLASH];
        if (clash->bone != NONE)
            buffer_format(ctx, table, "  %s in %s, frame %u", text_printable(ctx, subject_bone_name(of, clash->bone)),
                          text_printable(ctx, subject_bone_name(of, clash->item)), clash->frame);
        buffer_add_text(ctx, table, "\n");
    }
    for (uint32_t end = 0; begun && end < 2; end++) {
        float values[CRAFT_COUNT];
        for (uint32_t i = 0; i < CRAFT_COUNT; i++)
            values[i] = craft_figures[i].artists[end];
        add_craft_row(ctx, table, width, ends[end], values);
        buffer_add_text(ctx, table, "\n");
    }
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
    add_craft_table(in, clips, tallies, (int)width, &table);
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
    json_begin_object(&to, "craft_of_artists");
    for (uint32_t i = 0; i < CRAFT_COUNT; i++)
        if (!isnan(craft_figures[i].artists[0]))
            json_put_numbers(&to, craft_figures[i].key, craft_figures[i].artists, 2);
    json_end(&to);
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
