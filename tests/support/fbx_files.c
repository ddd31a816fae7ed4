#include "support/fbx_files.h"

#include "io/fbx.h"
#include "io/fbx_records.h"
#include "io/png_parts.h"

static const double TICKS_A_SECOND = 46186158000.0;

typedef struct encoder {
    context *ctx;
    fbx_file *text;
    fbx_form form;
    buffer out;
} encoder;

static const char *or_nothing(const char *text)
{
    return text ? text : "";
}

void draft_link(fbx_draft *to, uint32_t source, uint32_t target, const char *property)
{
    if (property)
        buffer_format(to->ctx, &to->links, "C: \"OP\",%u,%u, \"%s\"\n", source, target, property);
    else
        buffer_format(to->ctx, &to->links, "C: \"OO\",%u,%u\n", source, target);
}

uint32_t draft_object(fbx_draft *to, const char *class, const char *name, const char *type, const char *properties,
                      const char *records, uint32_t parent)
{
    buffer_format(to->ctx, &to->objects, "%s: %u, \"%s::%s\", \"%s\" {\nProperties70:  {\n%s}\n%s}\n", class,
                  ++to->last_id, class, name, type, or_nothing(properties), or_nothing(records));
    if (parent != NONE)
        draft_link(to, to->last_id, parent, NULL);
    return to->last_id;
}

uint32_t draft_bone(fbx_draft *to, const char *name, uint32_t parent, const char *properties)
{
    return draft_object(to, "Model", name, "LimbNode", properties, NULL, parent);
}

uint32_t draft_stack(fbx_draft *to, const char *name, double start, double stop)
{
    const char *times = text_format(to->ctx, P("LocalStart", "%.0f") P("LocalStop", "%.0f"), start * TICKS_A_SECOND,
                                    stop * TICKS_A_SECOND);
    return draft_object(to, "AnimationStack", name, "", times, NULL, NONE);
}

uint32_t draft_layer(fbx_draft *to, uint32_t stack, const char *properties)
{
    return draft_object(to, "AnimationLayer", "", "", properties, NULL, stack);
}

uint32_t draft_curve_node(fbx_draft *to, uint32_t layer, uint32_t target, const char *property, const char *properties)
{
    uint32_t id = draft_object(to, "AnimationCurveNode", "", "", properties, NULL, layer);
    draft_link(to, id, target, property);
    return id;
}

void draft_curve(fbx_draft *to, uint32_t curve_node, const char *axis, const drafted_key *keys, uint32_t count,
                 const char *records)
{
    static const char *const names[] = {"KeyTime", "KeyValueFloat", "KeyAttrFlags", "KeyAttrDataFloat",
                                        "KeyAttrRefCount"};
    context *ctx = to->ctx;
    buffer arrays[COUNT_OF(names)] = {0}, all = {0};
    for (const drafted_key *key = keys; key < keys + count; key++) {
        const char *comma = key > keys ? "," : "";
        uint32_t flags = key->flags ? key->flags : LINEAR;
        int32_t bits[3];
        memcpy(bits, key->numbers, sizeof bits);
        if (key->weight_out > 0) {
            flags |= 0x3000000;
            bits[2] = (int32_t)roundf(1e4f * key->weight_out) | (int32_t)roundf(1e4f * key->next_weight_in) << 16;
        }
        buffer_format(ctx, &arrays[0], "%s%.0f", comma, key->seconds * TICKS_A_SECOND);
        buffer_format(ctx, &arrays[1], "%s%.9g", comma, key->value);
        buffer_format(ctx, &arrays[2], "%s%u", comma, flags);
        buffer_format(ctx, &arrays[3], "%s%d,%d,%d,0", comma, bits[0], bits[1], bits[2]);
        buffer_format(ctx, &arrays[4], "%s1", comma);
    }
    for (uint32_t a = 0; a < COUNT_OF(names); a++)
        buffer_format(ctx, &all, "%s: *%u {\na: %s\n}\n", names[a], a == 3 ? 4 * count : count,
                      buffer_text(&arrays[a]));
    buffer_add_text(ctx, &all, or_nothing(records));
    draft_link(to, draft_object(to, "AnimationCurve", "", "", NULL, buffer_text(&all), NONE), curve_node, axis);
}

const char *draft_text(const fbx_draft *from)
{
    return text_format(from->ctx,
                       "; FBX 7.4.0 project file\nFBXHeaderExtension:  {\nFBXVersion: 7400\n%s}\n"
                       "GlobalSettings:  {\nProperties70:  {\n%s}\n}\nDefinitions:  {\n%s}\n"
                       "Objects:  {\n%s}\nConnections:  {\n%s}\n",
                       or_nothing(from->header), or_nothing(from->settings), or_nothing(from->definitions),
                       buffer_text(&from->objects), buffer_text(&from->links));
}

static void store(const encoder *e, uint8_t *at, uint64_t value, size_t size)
{
    for (size_t i = 0; i < size; i++)
        at[e->form.is_big_endian ? size - 1 - i : i] = (uint8_t)(value >> 8 * i);
}

static void add(encoder *e, buffer *to, uint64_t value, size_t size)
{
    uint8_t stored[8];
    store(e, stored, value, size);
    buffer_add(e->ctx, to, stored, size);
}

static uint64_t bits_of(double number, uint8_t type)
{
    uint64_t wide;
    uint32_t narrow;
    memcpy(&wide, &number, sizeof wide);
    memcpy(&narrow, &(float){(float)number}, sizeof narrow);
    return type == 'd' ? wide : type == 'f' ? narrow : (uint64_t)(int64_t)number;
}

static bytes deflated(context *ctx, bytes data)
{
    deflate_tally *tally = TEMP(ctx, deflate_tally, 1);
    deflate_count(tally, data.data, data.size);
    deflate_code code = deflate_fit_code(ctx, tally);
    uint8_t *stream = NEW(ctx, uint8_t, deflate_room(data.size) + 16);
    stream[0] = 0x78;
    stream[1] = 1;
    bit_writer writer = deflate_begin_block(stream + 2, &code);
    deflate_write(&writer, &code, data.data, data.size);
    uint8_t *end = deflate_end_block(&writer, &code);
    uint32_t adler = png_adler(1, data.data, data.size);
    const uint8_t last_block[] = {3, 0, adler >> 24, adler >> 16 & 255, adler >> 8 & 255, adler & 255};
    memcpy(end, last_block, sizeof last_block);
    return (bytes){stream, (size_t)(end - stream) + sizeof last_block};
}

static void add_array(encoder *e, const fbx_record *record)
{
    bool is_bits = fbx_is(record->name, "KeyAttrDataFloat");
    uint8_t type = fbx_is(record->name, "KeyTime")                    ? 'l'
                   : fbx_is(record->name, "KeyValueFloat") || is_bits ? 'f'
                   : record->name.data[0] == 'K'                      ? 'i'
                                                                      : 'd';
    uint32_t count = fbx_array_length(e->text, record);
    const double *numbers = fbx_array(e->text, record, count);
    buffer items = {0};
    for (uint32_t i = 0; i < count; i++)
        add(e, &items, bits_of(numbers[i], is_bits ? 'i' : type), type == 'l' || type == 'd' ? 8 : 4);
    bytes data = e->form.is_deflated ? deflated(e->ctx, buffer_bytes(&items)) : buffer_bytes(&items);
    add(e, &e->out, type, 1);
    add(e, &e->out, count, 4);
    add(e, &e->out, e->form.is_deflated, 4);
    add(e, &e->out, data.size, 4);
    buffer_add(e->ctx, &e->out, data.data, data.size);
}

static void add_string(encoder *e, bytes text)
{
    const char *copy = text_copy(e->ctx, (const char *)text.data, text.size), *colons = strstr(copy, "::");
    add(e, &e->out, 'S', 1);
    add(e, &e->out, text.size, 4);
    buffer_add_text(e->ctx, &e->out, colons ? colons + 2 : copy);
    if (colons) {
        buffer_add(e->ctx, &e->out, "\0\1", 2);
        buffer_add(e->ctx, &e->out, copy, (size_t)(colons - copy));
    }
}

static void add_number(encoder *e, const fbx_value *value)
{
    bool is_letter = isnan(value->number) && value->text.size == 1;
    bool is_whole = value->number == (double)(int64_t)value->whole, is_small = fabs(value->number) < 1e9;
    add(e, &e->out, is_letter ? 'C' : !is_whole ? 'D' : is_small ? 'I' : 'L', 1);
    if (is_letter)
        add(e, &e->out, value->text.data[0], 1);
    else
        add(e, &e->out, is_whole ? value->whole : bits_of(value->number, 'd'), is_whole && is_small ? 4 : 8);
}

static void add_records(encoder *e, const fbx_record *record)
{
    static const uint8_t zeros[25];
    size_t field = e->form.version >= 7500 ? 8 : 4;
    for (; record; record = record->next) {
        size_t start = e->out.size, count = 0;
        fbx_value value = {0};
        buffer_add(e->ctx, &e->out, zeros, 3 * field);
        add(e, &e->out, record->name.size, 1);
        buffer_add(e->ctx, &e->out, record->name.data, record->name.size);
        size_t values_start = e->out.size;
        for (bytes rest = record->values; rest.size; count++) {
            value = fbx_take_value(e->text, &rest);
            if (value.kind == FBX_ARRAY)
                add_array(e, record);
            else if (value.kind == FBX_TEXT)
                add_string(e, value.text);
            else
                add_number(e, &value);
        }
        store(e, e->out.data + start + field, count, field);
        store(e, e->out.data + start + 2 * field, e->out.size - values_start, field);
        if (record->child && value.kind != FBX_ARRAY)
            add_records(e, record->child);
        store(e, e->out.data + start, e->out.size, field);
    }
    buffer_add(e->ctx, &e->out, zeros, 3 * field + 1);
}

bytes fbx_as_binary(context *ctx, const char *text, fbx_form form)
{
    encoder e = {ctx, fbx_open(ctx, bytes_of(text), "text.fbx"), form};
    buffer_add(ctx, &e.out, "Kaydara FBX Binary  \0\x1a", 22);
    add(&e, &e.out, form.is_big_endian, 1);
    add(&e, &e.out, form.version, 4);
    add_records(&e, e.text->root.child);
    return buffer_bytes(&e.out);
}

static void require_same_animation(const scene_animation *a, const scene_animation *b)
{
    assert_string_equal(a->name, b->name);
    assert_int_equal(a->channel_count, b->channel_count);
    for (uint32_t c = 0; c < a->channel_count; c++) {
        const asset_channel *one = &a->channels[c], *other = &b->channels[c];
        assert_int_equal(one->key_count, other->key_count);
        assert_memory_equal(one->times, other->times, one->key_count * sizeof(float));
        assert_memory_equal(one->values, other->values,
                            one->key_count * sizeof(float) * (one->path == PATH_ROTATION ? 4 : 3));
    }
}

void require_same_scene(const scene *a, const scene *b)
{
    assert_int_equal(a->node_count, b->node_count);
    for (uint32_t n = 0; n < a->node_count; n++) {
        assert_string_equal(a->nodes[n].name, b->nodes[n].name);
        assert_int_equal(a->nodes[n].parent, b->nodes[n].parent);
        assert_memory_equal(&a->nodes[n].local, &b->nodes[n].local, sizeof(transform));
    }
    assert_int_equal(a->skins->joint_count, b->skins->joint_count);
    assert_memory_equal(a->skins->inverse_binds, b->skins->inverse_binds, a->skins->joint_count * sizeof(affine));
    assert_int_equal(a->animation_count, b->animation_count);
    for (uint32_t i = 0; i < a->animation_count; i++)
        require_same_animation(&a->animations[i], &b->animations[i]);
}

const scene *read_in_every_form(context *ctx, const char *text)
{
    const fbx_form forms[] = {{7100}, {7400, true}, {7500, true}, {7700, true, true}};
    const scene *read = fbx_read(ctx, bytes_of(text), "take.fbx", NULL);
    for (uint32_t f = 0; f < COUNT_OF(forms); f++)
        require_same_scene(read, fbx_read(ctx, fbx_as_binary(ctx, text, forms[f]), "take.fbx", NULL));
    return read;
}

affine world_at(context *ctx, const scene *in, const char *node, float seconds)
{
    transform *locals = TEMP(ctx, transform, in->node_count);
    affine *worlds = TEMP(ctx, affine, in->node_count);
    assert_int_not_equal(scene_find_node(in, node), NONE);
    scene_sample(in, in->animation_count ? in->animations : NULL, seconds, locals);
    scene_place(in, locals, worlds);
    return worlds[scene_find_node(in, node)];
}
