#include "check/verdict.h"

static const char *const clip_checks[] = {
    "bone.step",  "clip.contact", "clip.join",  "clip.still", "clip.travel",  "export.bone", "floor.float",
    "floor.sink", "foot.glide",   "foot.hover", "foot.slide", "foot.sole",    "head.gap",    "limb.buried",
    "loop.seam",  "piece.gap",    "piece.warp", "skin.sheet", "skin.stretch", "gear.buried",
};
static const char *const rest_checks[] = {
    "atlas.use",  "budget.bones", "budget.texture", "budget.triangles", "clip.none",
    "head.loose", "piece.loose",  "skin.contrast",  "skin.edges",       "skin.inside_out",
    "skin.parts", "skin.slivers", "skin.weights",
};

/* Stored files may waive this, though nothing checks it. */
static const char retired_check[] = "bench.reach";

static bool is_among(const char *word, const char *const *choices, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (text_equal(word, choices[i]))
            return true;
    return false;
}

static void check_waiver(context *ctx, const waiver *one, const char *const *clip_names, uint32_t clip_count)
{
    if (text_equal(one->check, retired_check))
        return;
    bool looks_at_clips = is_among(one->check, clip_checks, COUNT_OF(clip_checks));
    if (!looks_at_clips && !is_among(one->check, rest_checks, COUNT_OF(rest_checks))) {
        const char *all[COUNT_OF(clip_checks) + COUNT_OF(rest_checks)];
        for (uint32_t i = 0; i < COUNT_OF(all); i++)
            all[i] = i < COUNT_OF(clip_checks) ? clip_checks[i] : rest_checks[i - COUNT_OF(clip_checks)];
        const char *name = one->check ? one->check : "";
        fail(ctx, one->at, "waiver.check", "there is no check \"%s\" to waive; %s", name,
             text_suggest(ctx, name, all, COUNT_OF(all)));
    }
    if (!one->reason || !one->reason[strspn(one->reason, " \t\r\n")])
        fail(ctx, one->at, "waiver.reason", "the waiver of %s gives no reason; say why the fault is acceptable",
             one->check);
    if (looks_at_clips && !one->clip)
        fail(ctx, one->at, "waiver.clip", "%s can only be waived on one clip at a time; add \"clip\"", one->check);
    if (!looks_at_clips && one->clip)
        fail(ctx, one->at, "waiver.clip", "%s looks at no clip; take \"clip\" out of its waiver", one->check);
    if (one->clip && !is_among(one->clip, clip_names, clip_count))
        fail(ctx, one->at, "waiver.clip", "there is no clip \"%s\" to waive %s on; %s", one->clip, one->check,
             text_suggest(ctx, one->clip, clip_names, clip_count));
}

verdict verdict_open(context *ctx, const study *of, const played_clip *clips)
{
    uint32_t clip_count = of->subject.asset->clips.count;
    const char **names = NEW(ctx, const char *, clip_count);
    for (uint32_t c = 0; c < clip_count; c++)
        names[c] = clips[c].name;
    for (uint32_t w = 0; w < of->expected->waiver_count; w++)
        check_waiver(ctx, &of->expected->waivers[w], names, clip_count);
    return (verdict){ctx, of, NEW(ctx, bool, of->expected->waiver_count)};
}

place verdict_bone_place(const verdict *in, uint32_t bone)
{
    for (uint32_t b = 0; bone != NONE && b < in->of->expected->bone_count; b++)
        if (in->of->found_bones[b] == bone)
            return in->of->expected->bones[b].at;
    return NOWHERE;
}

const char *verdict_figure(context *ctx, double value, double limit)
{
    char text[NUMBER_TEXT_SIZE];
    int digits = fabs(value) < 999 ? 3 : 7;
    if (value != limit && fabs(value - limit) < 0.01 * fabs(limit))
        digits += 2;
    return text_format(ctx, "%s", number_print(text, fabs(value) < 999 ? value : round(value), digits));
}

static const char *to_the_millimetre(context *ctx, float metres)
{
    return text_number(ctx, round(1000.0 * metres) / 1000 + 0.0);
}

static const char *whereabouts(context *ctx, const fault *found)
{
    buffer text = {0};
    buffer_add_text(ctx, &text, "");
    if (found->clip)
        buffer_format(ctx, &text, " in %s", found->clip->name);
    if (found->clip && found->is_located)
        buffer_format(ctx, &text, ", frame %u", found->frame);
    if (found->is_located)
        buffer_format(ctx, &text, ", at (%s, %s, %s)", to_the_millimetre(ctx, found->position.x),
                      to_the_millimetre(ctx, found->position.y), to_the_millimetre(ctx, found->position.z));
    return buffer_text(&text);
}

static const waiver *use_waiver(verdict *in, const fault *found)
{
    const waiver *used = NULL;
    for (uint32_t w = 0; w < in->of->expected->waiver_count; w++) {
        const waiver *one = &in->of->expected->waivers[w];
        if (text_equal(one->check, found->code) &&
            (!one->clip || (found->clip && text_equal(one->clip, found->clip->name)))) {
            in->waiver_used[w] = true;
            used = one;
        }
    }
    return used;
}

static place whole_file(const verdict *in)
{
    return (place){in->of->is_build ? in->of->expected->file : in->of->subject.asset->path, 0, 0};
}

/* The part's place, or else its clip's. A place in the creature's own file beats one in a file that it extends. */
static place best_place(const verdict *in, const fault *found)
{
    place file = whole_file(in);
    place clip = found->clip && found->clip->expected ? found->clip->expected->at : NOWHERE;
    if (found->at.file && (text_equal(found->at.file, file.file) || !text_equal(clip.file, file.file)))
        return found->at;
    return clip.file ? clip : file;
}

void verdict_give(verdict *to, fault found)
{
    context *ctx = to->ctx;
    const waiver *waived = use_waiver(to, &found);
    const char *where = whereabouts(ctx, &found);
    sinew_finding *finding = NULL;
    if (waived)
        finding = report(ctx, SINEW_SEVERITY_NOTE, waived->at, found.code, "%s%s; %s is waived: %s", found.what, where,
                         found.code, waived->reason);
    else
        finding = report(ctx, found.only_warns ? SINEW_SEVERITY_WARNING : SINEW_SEVERITY_CHECK, best_place(to, &found),
                         found.code, "%s%s; %s", found.what, where, found.mend);
    finding->part = found.part;
    finding->clip = found.clip ? found.clip->name : NULL;
    finding->frame = found.frame;
    finding->measured = found.measured;
    finding->limit = found.limit;
    finding->has_position = found.is_located;
    for (uint32_t axis = 0; axis < 3; axis++)
        finding->position[axis] = v3_at(found.position, axis);
}

void verdict_skip(verdict *to, const char *what_and_why)
{
    *PUSH(to->ctx, to->unchecked) = what_and_why;
}

void verdict_close(verdict *of)
{
    for (uint32_t i = 0; i < of->unchecked.count; i++)
        report(of->ctx, SINEW_SEVERITY_NOTE, whole_file(of), "check.skipped", "not checked: %s",
               of->unchecked.items[i]);
    for (uint32_t w = 0; w < of->of->expected->waiver_count; w++) {
        const waiver *one = &of->of->expected->waivers[w];
        if (text_equal(one->check, retired_check))
            report(of->ctx, SINEW_SEVERITY_WARNING, one->at, "waiver.unused",
                   "there is no check %s; take its waiver out", one->check);
        else if (!of->waiver_used[w])
            report(of->ctx, SINEW_SEVERITY_WARNING, one->at, "waiver.unused",
                   "%s holds%s%s without its waiver; take it out", one->check, one->clip ? " in " : "",
                   one->clip ? one->clip : "");
    }
}
