#include "io/bvh.h"

#include "base/file.h"
#include "base/text.h"

enum { MOST_CHANNELS = 9, LONGEST_NUMBER = 64, SHOWN_LETTERS = 40, BYTES_BETWEEN_CANCELS = 1 << 16 };
static const double LARGEST_NUMBER = 1e12;

typedef struct word {
    const char *start, *end;
} word;

typedef struct joint {
    scene_node node;
    uint8_t channels[MOST_CHANNELS]; /* 3 x channel_path + axis */
    uint32_t channel_count;
    float *values[3]; /* for each channel_path that the joint has */
} joint;

typedef struct reader {
    context *ctx;
    const char *path, *start, *at, *end;
    LIST(joint) joints;
    uint32_t columns, frames;
    float *times;
    uint32_t unheeded; /* bytes passed since a cancel was last heeded */
} reader;

static bool ends_line(char c)
{
    return c == '\n' || c == '\r';
}

static place place_of(const reader *r, const char *where)
{
    place found = {r->path, 1, 1};
    for (const char *at = r->start; at < where; at++) {
        bool breaks = *at == '\n' || (*at == '\r' && (at + 1 == r->end || at[1] != '\n'));
        found.line += breaks;
        found.column = breaks ? 1 : found.column + ((uint8_t)*at >> 6 != 2);
    }
    return found;
}

/* The length of the blank at `at`, or 0. Text pasted from a web page has no-break spaces. */
static size_t blank_size(const reader *r, const char *at)
{
    if ((uint8_t)*at <= ' ')
        return 1;
    return *at == '\xc2' && at + 1 < r->end && at[1] == '\xa0' ? 2 : 0;
}

static void pass(reader *r, size_t size)
{
    r->at += size;
    r->unheeded += (uint32_t)size;
    if (r->unheeded >= BYTES_BETWEEN_CANCELS) {
        r->unheeded = 0;
        context_heed_cancel(r->ctx);
    }
}

static void skip_blanks(reader *r)
{
    while (r->at < r->end && blank_size(r, r->at))
        pass(r, blank_size(r, r->at));
}

static bool is_mark(char c)
{
    return c == '{' || c == '}' || c == ':';
}

static word next_word(reader *r)
{
    skip_blanks(r);
    word found = {r->at, r->at};
    if (r->at < r->end && is_mark(*r->at))
        pass(r, 1);
    else
        while (r->at < r->end && !blank_size(r, r->at) && !is_mark(*r->at))
            pass(r, 1);
    found.end = r->at;
    return found;
}

static bool word_is(word found, const char *wanted)
{
    size_t length = strlen(wanted);
    if ((size_t)(found.end - found.start) != length)
        return false;
    for (size_t i = 0; i < length; i++)
        if ((found.start[i] | 32) != (wanted[i] | 32))
            return false;
    return true;
}

static bool take_word(reader *r, const char *wanted)
{
    const char *before = r->at;
    bool found = word_is(next_word(r), wanted);
    r->at = found ? r->at : before;
    return found;
}

static _Noreturn void fail_expecting(const reader *r, word found, const char *wanted)
{
    place at = place_of(r, found.start);
    if (found.start == r->end)
        fail(r->ctx, at, "bvh.cut_off", "the file is cut off where %s should be; copy or export it again", wanted);
    const char *shown = found.start;
    while (shown < found.end && shown - found.start < SHOWN_LETTERS && text_character_size(shown, found.end))
        shown += text_character_size(shown, found.end);
    fail(r->ctx, at, "bvh.syntax", "expected %s, but found \"%.*s\"; mend it, or export the file again", wanted,
         (int)(shown - found.start), found.start);
}

static void expect(reader *r, const char *wanted)
{
    word found = next_word(r);
    if (!word_is(found, wanted))
        fail_expecting(r, found, wanted);
}

/* Numbers are parted by blanks, so a lone comma can only be a decimal one, as some locales write it. */
static bool parse_with_comma(word found, double *value)
{
    char copy[LONGEST_NUMBER];
    size_t length = (size_t)(found.end - found.start);
    const char *comma = memchr(found.start, ',', length);
    if (!comma || length > sizeof copy)
        return false;
    memcpy(copy, found.start, length);
    copy[comma - found.start] = '.';
    return number_parse(copy, copy + length, value) == copy + length;
}

static double next_number(reader *r)
{
    double value = 0;
    skip_blanks(r);
    const char *start = r->at, *after = number_parse(start, r->end, &value);
    if (after && (after == r->end || blank_size(r, after) || is_mark(*after))) {
        pass(r, (size_t)(after - start));
    } else {
        word found = next_word(r);
        const char *bare = start + (start < r->end && (*start == '-' || *start == '+'));
        word head = {bare, found.end - bare > 3 ? bare + 3 : found.end};
        if (word_is(head, "nan") || word_is(head, "inf") || word_is(head, "1.#"))
            value = INFINITY;
        else if (!parse_with_comma(found, &value))
            fail_expecting(r, found, "a number");
    }
    if (!(fabs(value) <= LARGEST_NUMBER))
        fail(r->ctx, place_of(r, start), "bvh.not_finite",
             "this value is NaN, infinite or far too large; mend it where the file was made");
    return value;
}

static uint32_t next_count(reader *r, uint32_t most, const char *wanted)
{
    skip_blanks(r);
    const char *start = r->at;
    double value = next_number(r);
    if (value < 0 || value > most || value != floor(value))
        fail_expecting(r, (word){start, r->at}, wanted);
    return (uint32_t)value;
}

/* A name runs to the end of its line, so it may hold spaces. */
static const char *read_name(reader *r)
{
    buffer name = {0};
    skip_blanks(r);
    for (bool gap = false; r->at < r->end && !ends_line(*r->at) && *r->at != '{';) {
        size_t blank = blank_size(r, r->at);
        if (!blank && gap)
            buffer_add_text(r->ctx, &name, " ");
        gap = blank > 0;
        pass(r, blank ? blank : buffer_add_utf8_or_latin1(r->ctx, &name, r->at, r->end));
    }
    return name.size ? buffer_text(&name) : "";
}

static uint32_t open_joint(reader *r, uint32_t parent, bool is_tip)
{
    const char *name = read_name(r);
    expect(r, "{");
    *PUSH(r->ctx, r->joints) = (joint){.node = {.name = is_tip ? "" : name,
                                                .parent = parent,
                                                .local = NO_TRANSFORM,
                                                .mesh = NONE,
                                                .skin = NONE,
                                                .is_tip = is_tip}};
    return r->joints.count - 1;
}

static void read_channels(reader *r, joint *into)
{
    static const char *const names[MOST_CHANNELS] = {"Xposition", "Yposition", "Zposition", "Xrotation", "Yrotation",
                                                     "Zrotation", "Xscale",    "Yscale",    "Zscale"};
    r->columns -= into->channel_count;
    into->channel_count = next_count(r, MOST_CHANNELS, "a count of channels, from 0 to 9");
    r->columns += into->channel_count;
    for (uint32_t c = 0; c < into->channel_count; c++) {
        word found = next_word(r);
        uint8_t kind = 0;
        while (kind < MOST_CHANNELS && !word_is(found, names[kind]))
            kind++;
        if (kind == MOST_CHANNELS)
            fail_expecting(r, found, "a channel such as Xposition or Zrotation");
        into->channels[c] = kind;
    }
}

static vec3 read_offset(reader *r)
{
    vec3 offset;
    offset.x = (float)next_number(r);
    offset.y = (float)next_number(r);
    offset.z = (float)next_number(r);
    return offset;
}

static void read_tree(reader *r)
{
    for (uint32_t open = open_joint(r, NONE, false); open != NONE;) {
        word found = next_word(r);
        if (word_is(found, "OFFSET"))
            r->joints.items[open].node.local.translation = read_offset(r);
        else if (word_is(found, "CHANNELS"))
            read_channels(r, &r->joints.items[open]);
        else if (word_is(found, "JOINT"))
            open = open_joint(r, open, false);
        else if (word_is(found, "End") || word_is(found, "EndSite"))
            open = open_joint(r, open, true);
        else if (word_is(found, "}"))
            open = r->joints.items[open].node.parent;
        else
            fail_expecting(r, found, "OFFSET, CHANNELS, JOINT, End Site or }");
    }
}

/* For values that do not fill the stated frames. Fails unless each line is a whole frame. */
static uint32_t count_rows(reader *r, const char *rows_at)
{
    uint32_t rows = 0;
    r->at = rows_at;
    for (skip_blanks(r); r->at < r->end; rows++) {
        const char *line = r->at, *line_end = line;
        uint32_t values = 0;
        while (line_end < r->end && !ends_line(*line_end))
            line_end++;
        for (; r->at < line_end; skip_blanks(r), values++)
            next_word(r);
        /* An unended last line may have lost digits, which is likely only if several frames are missing too. */
        if (r->at == r->end &&
            (values < r->columns || (values == r->columns && line_end == r->end && rows + 2 < r->frames)))
            fail(r->ctx, place_of(r, line), "bvh.cut_off",
                 "the file is cut off in frame %u of %u; copy or export it again", rows + 1, r->frames);
        if (values != r->columns)
            fail(r->ctx, place_of(r, line), "bvh.row",
                 "this frame has %u values, but the joints have %u channels; mend the line", values, r->columns);
    }
    return rows;
}

static void make_room(reader *r, joint *of)
{
    context_heed_cancel(r->ctx);
    memset(of->values, 0, sizeof of->values);
    for (uint32_t c = 0; c < of->channel_count; c++) {
        uint32_t path = of->channels[c] / 3U;
        if (!of->values[path])
            of->values[path] = NEW(r->ctx, float, (size_t)r->frames *(path == PATH_ROTATION ? 4 : 3));
    }
}

static void store_frame(const joint *of, size_t frame, const double *values)
{
    static const vec3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const vec3 *offset = &of->node.local.translation;
    float linear[3][3] = {{offset->x, offset->y, offset->z}, {0}, {1, 1, 1}};
    quat turn = NO_TURN;
    for (uint32_t c = 0; c < of->channel_count; c++) {
        uint32_t path = of->channels[c] / 3U, axis = of->channels[c] % 3U;
        if (path != PATH_ROTATION)
            linear[path][axis] = (float)values[c];
        else if (values[c] != 0)
            turn = quat_mul(turn, quat_about(axes[axis], (float)values[c] * DEGREE));
    }
    if (of->values[PATH_TRANSLATION])
        memcpy(of->values[PATH_TRANSLATION] + 3 * frame, linear[PATH_TRANSLATION], sizeof linear[0]);
    if (of->values[PATH_ROTATION])
        memcpy(of->values[PATH_ROTATION] + 4 * frame, &turn, sizeof turn);
    if (of->values[PATH_SCALE])
        memcpy(of->values[PATH_SCALE] + 3 * frame, linear[PATH_SCALE], sizeof linear[0]);
}

/* False if the file ends first. */
static bool read_frame(reader *r, uint32_t frame)
{
    for (uint32_t j = 0; j < r->joints.count; j++) {
        const joint *each = &r->joints.items[j];
        double values[MOST_CHANNELS];
        r->unheeded++; /* a joint with no channels costs time but no bytes */
        for (uint32_t c = 0; c < each->channel_count; c++) {
            skip_blanks(r);
            if (r->at == r->end)
                return false;
            values[c] = next_number(r);
        }
        store_frame(each, frame, values);
    }
    return true;
}

/* False unless the values fill exactly that many frames. */
static bool read_frames(reader *r, const char *rows_at, double seconds)
{
    r->at = rows_at;
    if (2ULL * r->frames * r->columns > (uint64_t)(r->end - r->at) + 1)
        return false;
    r->times = NEW(r->ctx, float, r->frames);
    for (uint32_t j = 0; j < r->joints.count; j++)
        make_room(r, &r->joints.items[j]);
    for (uint32_t f = 0; f < r->frames; f++) {
        r->times[f] = (float)(f * seconds);
        if (!read_frame(r, f))
            return false;
    }
    skip_blanks(r);
    return r->at == r->end;
}

static double read_frame_time(reader *r)
{
    if (!take_word(r, "FrameTime")) {
        expect(r, "Frame");
        expect(r, "Time");
    }
    take_word(r, ":");
    skip_blanks(r);
    const char *start = r->at;
    double seconds = next_number(r);
    if (seconds < 1e-4 || seconds > 10)
        fail_expecting(r, (word){start, r->at}, "the seconds that one frame lasts, such as 0.033333");
    /* Files cut 1/120 short as .0083333 or .008333, which would drift against whole frames. */
    double rate = round(1 / seconds);
    return fabs(rate * seconds - 1) < 5e-4 ? 1 / rate : seconds;
}

static void read_motion(reader *r)
{
    expect(r, "MOTION");
    expect(r, "Frames");
    take_word(r, ":");
    skip_blanks(r);
    const char *count_at = r->at;
    r->frames = next_count(r, INT32_MAX, "a count of frames");
    double seconds = read_frame_time(r);
    const char *rows_at = r->at;
    if (!r->columns)
        fail(r->ctx, place_of(r, count_at), "bvh.no_motion", "no joint has CHANNELS; export the file with its motion");
    uint32_t stated = r->frames;
    if (!read_frames(r, rows_at, seconds)) {
        r->frames = count_rows(r, rows_at);
        read_frames(r, rows_at, seconds);
    }
    if (!r->frames)
        fail(r->ctx, place_of(r, count_at), "bvh.no_motion", "the file has no frames; export it with its motion");
    if (r->frames != stated)
        report(r->ctx, SINEW_SEVERITY_WARNING, place_of(r, count_at), "bvh.frame_count",
               "the frame count is %u, but the file has %u, which are all read; correct the count%s", stated, r->frames,
               r->frames < stated ? ", or copy the file again if it is cut off" : "");
}

/* Most makers write a joint's position in place of its offset, but some write what is added to it. */
static void add_offsets_if_meant(const reader *r)
{
    float as_whole = 0, as_added = 0;
    for (uint32_t j = 0; j < r->joints.count; j++) {
        const joint *each = &r->joints.items[j];
        const float *first = each->values[PATH_TRANSLATION];
        if (first && each->node.parent != NONE) {
            as_whole += v3_distance(v3(first[0], first[1], first[2]), each->node.local.translation);
            as_added += v3_length(v3(first[0], first[1], first[2]));
        }
    }
    for (uint32_t j = 0; as_added < as_whole / 2 && j < r->joints.count; j++) {
        const joint *each = &r->joints.items[j];
        context_heed_cancel(r->ctx);
        bool placed = each->node.parent != NONE && each->values[PATH_TRANSLATION];
        for (uint32_t c = 0; placed && c < each->channel_count; c++)
            for (size_t f = 0, axis = each->channels[c]; axis < 3 && f < r->frames; f++)
                each->values[PATH_TRANSLATION][3 * f + axis] += v3_at(each->node.local.translation, each->channels[c]);
    }
}

static scene *make_scene(const reader *r)
{
    scene *made = NEW(r->ctx, scene, 1);
    *made = (scene){.path = r->path, .format = FORMAT_BVH, .node_count = r->joints.count, .animation_count = 1};
    made->nodes = NEW(r->ctx, scene_node, made->node_count);
    scene_animation *clip = made->animations = NEW(r->ctx, scene_animation, 1);
    *clip = (scene_animation){.name = "", .channels = NEW(r->ctx, asset_channel, 3 * (size_t)made->node_count)};
    for (uint32_t j = 0; j < r->joints.count; j++) {
        const joint *each = &r->joints.items[j];
        made->nodes[j] = each->node;
        for (uint32_t path = 0; path < 3; path++)
            if (each->values[path])
                clip->channels[clip->channel_count++] =
                    (asset_channel){j, (channel_path)path, KEYS_LINEAR, r->frames, r->times, each->values[path]};
    }
    scene_sort_nodes(r->ctx, made);
    scene_find_span(clip);
    return made;
}

scene *bvh_read(context *ctx, bytes file, const char *path)
{
    bytes text = file_as_utf8(ctx, file);
    const char *start = text.size ? (const char *)text.data : "";
    reader r = {.ctx = ctx, .path = path, .start = start, .at = start, .end = start + text.size};
    expect(&r, "HIERARCHY");
    expect(&r, "ROOT");
    do
        read_tree(&r);
    while (take_word(&r, "ROOT"));
    read_motion(&r);
    add_offsets_if_meant(&r);
    return make_scene(&r);
}
