#include "io/gltf_data.h"

#include "base/file.h"
#include "base/text.h"

enum { MOST_BUFFER_MEBIBYTES = 1024, FREE_NUMBERS = 1 << 22, NUMBERS_A_BYTE = 8 };
enum { INT8 = 5120, UINT8, INT16, UINT16, UINT32 = 5125, FLOAT32 };

typedef enum reading { AS_FLOATS, AS_WHOLES, AS_RAW_FLOATS, READINGS } reading;

/* Where an accessor's elements lie, and how each number is stored. */
typedef struct layout {
    const uint8_t *start;
    size_t stride;
    uint32_t count, width, type;
    bool normalised;
} layout;

void gltf_fail(const gltf_file *file, const json *at, const char *code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *cause = text_format_list(file->ctx, format, arguments);
    va_end(arguments);
    place where = at && !file->is_binary ? at->at : (place){file->path, 0, 0};
    fail(file->ctx, where, code, "%s", cause);
}

void gltf_spend(gltf_file *file, const json *at, uint64_t numbers)
{
    if (numbers > file->numbers_left)
        gltf_fail(file, at, "limit.gltf", "the file unpacks to far more data than it holds; export it again");
    file->numbers_left -= numbers;
    context_heed_cancel(file->ctx);
}

static uint32_t read_32(const uint8_t *at)
{
    return at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

/* Gives the JSON chunk, and notes the binary one. */
static bytes split_chunks(gltf_file *file, bytes whole)
{
    if (whole.size < 20 || read_32(whole.data + 8) > whole.size)
        gltf_fail(file, NULL, "gltf.cut_off", "the file is cut off after %zu bytes; copy or export it again",
                  whole.size);
    if (read_32(whole.data + 4) != 2)
        gltf_fail(file, NULL, "gltf.version", "this is a GLB of version %u; export it as glTF 2.0",
                  read_32(whole.data + 4));
    bytes text = {0};
    for (size_t at = 12, end = read_32(whole.data + 8); at + 8 <= end;) {
        bytes chunk = {whole.data + at + 8, read_32(whole.data + at)};
        if (chunk.size > end - at - 8)
            gltf_fail(file, NULL, "gltf.cut_off", "a chunk runs past the end of the file; copy or export it again");
        if (!text.data && memcmp(whole.data + at + 4, "JSON", 4) == 0)
            text = chunk;
        else if (!file->chunk.data && memcmp(whole.data + at + 4, "BIN", 4) == 0)
            file->chunk = chunk;
        at += 8 + chunk.size;
    }
    if (!text.data)
        gltf_fail(file, NULL, "gltf.invalid", "this GLB has no JSON chunk; export it again");
    while (text.size && !text.data[text.size - 1]) /* some exporters pad with zeros, not spaces */
        text.size--;
    return text;
}

static int hex_digit(char c)
{
    int letter = (c | 32) - 'a';
    return c >= '0' && c <= '9' ? c - '0' : letter >= 0 && letter < 6 ? letter + 10 : -1;
}

static const char *without_escapes(context *ctx, const char *uri)
{
    char *plain = text_copy(ctx, uri, strlen(uri)), *to = plain;
    for (; *uri; uri++) {
        int high = *uri == '%' ? hex_digit(uri[1]) : -1, low = high >= 0 ? hex_digit(uri[2]) : -1;
        bool escaped = low >= 0 && high + low > 0;
        *to++ = (char)(escaped ? 16 * high + low : *uri);
        uri += escaped ? 2 : 0;
    }
    *to = 0;
    return plain;
}

/* They are never read, but a sheet of model.gltf must not replace its model.png. */
static void note_images(const gltf_file *file)
{
    enum { MOST_NOTED = 4096 };
    const json *images = json_get(file->root, "images");
    for (uint32_t i = 0; file->path && i < MOST_NOTED && json_at(images, i); i++) {
        const char *uri = json_text_or(json_get(json_at(images, i), "uri"), "data:");
        if (!text_starts_with(uri, "data:"))
            file_note_named(file->ctx, path_beside(file->ctx, file->path, without_escapes(file->ctx, uri)));
    }
}

gltf_file gltf_open(context *ctx, bytes whole, const char *path, bool skim)
{
    gltf_file file = {.ctx = ctx, .path = path, .numbers_left = FREE_NUMBERS + NUMBERS_A_BYTE * (uint64_t)whole.size};
    file.is_binary = whole.size >= 4 && memcmp(whole.data, "glTF", 4) == 0;
    bytes text = file_as_utf8(ctx, file.is_binary ? split_chunks(&file, whole) : whole);
    file.root = json_parse(ctx, skim && file.is_binary ? gltf_skim(ctx, text, file.lists) : text, path);
    const char *version = json_text_or(json_get(json_get(file.root, "asset"), "version"), NULL);
    if (!version && json_get(file.root, "sinew"))
        gltf_fail(&file, file.root, "gltf.invalid", "this is one of Sinew's own files, not glTF; name a built GLB");
    if (!version)
        gltf_fail(&file, file.root, "gltf.invalid", "this has no \"asset\" version, so it is not glTF; check the path");
    if (version[0] != '2')
        gltf_fail(&file, file.root, "gltf.version", "this is glTF %s; export it as glTF 2.0", version);
    file.buffers = NEW(ctx, bytes, gltf_count(&file, file.root, "buffers"));
    file.unpacked = NEW(ctx, const void *, READINGS *(size_t)gltf_count(&file, file.root, "accessors"));
    note_images(&file);
    return file;
}

static const skimmed_list *skimmed(const gltf_file *file, const char *key)
{
    for (uint32_t i = 0; i < SKIMMED_LISTS; i++)
        if (text_equal(file->lists[i].key, key))
            return &file->lists[i];
    return NULL;
}

uint32_t gltf_count(const gltf_file *file, const json *object, const char *key)
{
    const skimmed_list *split = object == file->root ? skimmed(file, key) : NULL;
    if (split)
        return split->items.count;
    const json *list = json_get(object, key);
    if (list && list->type != JSON_ARRAY)
        gltf_fail(file, list, "gltf.invalid", "\"%s\" must be a list; export the file again", key);
    return list ? list->count : 0;
}

static bool is_whole(const json *value)
{
    return value->type == JSON_NUMBER && value->number >= 0 && value->number < NONE &&
           value->number == floor(value->number);
}

static uint32_t whole_or(const gltf_file *file, const json *object, const char *key, uint32_t fallback)
{
    const json *value = json_get(object, key);
    if (value ? !is_whole(value) : fallback == NONE)
        gltf_fail(file, value ? value : object, "gltf.invalid", "\"%s\" must be a whole number; export the file again",
                  key);
    return value ? (uint32_t)value->number : fallback;
}

uint32_t gltf_index(const gltf_file *file, const json *value, const char *list)
{
    if (!value)
        return NONE;
    uint32_t count = gltf_count(file, file->root, list);
    if (!is_whole(value) || value->number >= count)
        gltf_fail(file, value, "gltf.index", "\"%s\" refers to none of the file's %u %s; export the file again",
                  value->key ? value->key : list, count, list);
    return (uint32_t)value->number;
}

uint32_t gltf_needed_index(const gltf_file *file, const json *object, const char *key, const char *list)
{
    const json *value = json_get(object, key);
    if (!value)
        gltf_fail(file, object, "gltf.invalid", "\"%s\" is missing; export the file again", key);
    return gltf_index(file, value, list);
}

const json *gltf_item(const gltf_file *file, const char *list, uint32_t index)
{
    const skimmed_list *split = skimmed(file, list);
    if (!split || index >= split->items.count)
        return json_at(json_get(file->root, list), index);
    skimmed_item *item = &split->items.items[index];
    item->parsed = item->parsed ? item->parsed : json_parse(file->ctx, item->text, file->path);
    return item->parsed;
}

const char *gltf_item_name(const gltf_file *file, const char *list, uint32_t index)
{
    const skimmed_list *split = skimmed(file, list);
    if (!split)
        return json_text_or(json_get(gltf_item(file, list, index), "name"), "");
    bytes name = gltf_skim_member(split->items.items[index].text, "name");
    return name.size ? json_text_or(json_parse(file->ctx, name, file->path), "") : "";
}

bool gltf_lists(const gltf_file *file, const char *list, const char *name)
{
    for (uint32_t i = 0; gltf_item(file, list, i); i++)
        if (text_equal(json_text_or(gltf_item(file, list, i), ""), name))
            return true;
    return false;
}

bool gltf_numbers(const gltf_file *file, const json *object, const char *key, uint32_t count, float *into)
{
    const json *list = json_get(object, key);
    for (uint32_t i = 0; list && i < count; i++) {
        const json *item = json_at(list, i);
        if (list->count != count || !item || item->type != JSON_NUMBER || fabs(item->number) > FAR)
            gltf_fail(file, list, "gltf.invalid", "\"%s\" must be %u finite numbers; export the file again", key,
                      count);
        into[i] = (float)item->number;
    }
    return list != NULL;
}

bytes gltf_embedded(const gltf_file *file, const json *uri)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint8_t worth[256] = {0};
    for (uint8_t i = 0; i < 64; i++)
        worth[(uint8_t)digits[i]] = i + 1;
    const char *at = strstr(uri->text, ";base64,");
    if (!at)
        gltf_fail(file, uri, "gltf.invalid", "embedded data must be in base64; export the file again");
    uint8_t *data = NEW(file->ctx, uint8_t, strlen(at) / 4 * 3 + 3);
    size_t size = 0;
    uint32_t bits = 0, held = 0;
    for (at += strlen(";base64,"); *at && *at != '='; at++) {
        gltf_heed_cancel(file, size);
        if (!worth[(uint8_t)*at])
            gltf_fail(file, uri, "gltf.invalid", "embedded data is not valid base64; export the file again");
        bits = (bits & 0xffff) << 6 | (worth[(uint8_t)*at] - 1U);
        held += 6;
        if (held >= 8) {
            held -= 8;
            data[size++] = (uint8_t)(bits >> held);
        }
    }
    return (bytes){data, size};
}

bytes gltf_addressed(gltf_file *file, const json *uri, const char *what)
{
    if (text_starts_with(uri->text, "data:"))
        return gltf_embedded(file, uri);
    context *ctx = file->ctx;
    const char *relative = path_beside(ctx, NULL, without_escapes(ctx, uri->text));
    const char *path = path_beside(ctx, file->path, relative);
    if (!file->path || relative[0] == '/' || strchr(relative, ':') || text_starts_with(relative, "../") ||
        !file_is_within(ctx, path_folder(ctx, file->path), path))
        gltf_fail(file, uri, "gltf.outside",
                  "the %s \"%s\" lies outside this file's folder; move it beside the file, or export a GLB", what,
                  uri->text);
    bytes content;
    const char *problem = file_try_read(ctx, path, uri->at, MOST_BUFFER_MEBIBYTES, &content);
    if (problem)
        gltf_fail(file, uri, "gltf.missing_buffer", "cannot read the %s \"%s\": %s; put it beside this file", what,
                  relative, problem);
    file->numbers_left += NUMBERS_A_BYTE * (uint64_t)content.size;
    return content;
}

static bytes buffer_at(gltf_file *file, uint32_t index)
{
    if (file->buffers[index].data)
        return file->buffers[index];
    const json *entry = gltf_item(file, "buffers", index), *uri = json_get(entry, "uri");
    const char *address = json_text_or(uri, NULL);
    bytes found = index == 0 ? file->chunk : (bytes){0};
    if (address)
        found = gltf_addressed(file, uri, "buffer");
    uint32_t size = whole_or(file, entry, "byteLength", NONE);
    if (!found.data || found.size < size)
        gltf_fail(file, entry, "gltf.cut_off",
                  "buffer %u (%.40s) is cut off at %zu of %u bytes; copy or export it again", index,
                  address ? address : "in this file", found.size, size);
    file->buffers[index] = (bytes){found.data, size};
    return file->buffers[index];
}

bytes gltf_view(gltf_file *file, uint32_t index)
{
    const json *view = gltf_item(file, "bufferViews", index);
    bytes all = buffer_at(file, gltf_needed_index(file, view, "buffer", "buffers"));
    uint64_t offset = whole_or(file, view, "byteOffset", 0), size = whole_or(file, view, "byteLength", NONE);
    if (offset + size > all.size)
        gltf_fail(file, view, "gltf.range", "buffer view %u runs past its buffer; export the file again", index);
    return (bytes){all.data + offset, size};
}

uint32_t gltf_width(const gltf_file *file, uint32_t accessor)
{
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    const char *type = json_text_or(json_get(gltf_item(file, "accessors", accessor), "type"), "");
    for (uint32_t i = 0; i < COUNT_OF(types); i++)
        if (text_equal(type, types[i]))
            return i + 1;
    return text_equal(type, "MAT4") ? 16 : 0;
}

static size_t size_of_type(uint32_t type)
{
    return type <= UINT8 ? 1 : type <= UINT16 ? 2 : 4;
}

static uint32_t component_type(const gltf_file *file, const json *object, bool whole)
{
    uint32_t type = whole_or(file, object, "componentType", NONE);
    if (type != UINT8 && type != UINT16 && type != UINT32 &&
        (whole || (type != INT8 && type != INT16 && type != FLOAT32)))
        gltf_fail(file, object, "gltf.invalid", "component type %u does not fit its use; export the file again", type);
    return type;
}

/* Points `shape` at the bytes that `object` names, having made sure that they are all there. */
static layout locate(gltf_file *file, const json *object, layout shape)
{
    uint32_t index = gltf_needed_index(file, object, "bufferView", "bufferViews");
    bytes view = gltf_view(file, index);
    uint64_t offset = whole_or(file, object, "byteOffset", 0), element = shape.width * size_of_type(shape.type);
    shape.stride = whole_or(file, gltf_item(file, "bufferViews", index), "byteStride", 0);
    shape.stride = shape.stride ? shape.stride : element;
    if (shape.stride < element ||
        offset + (shape.count ? (shape.count - 1ULL) * shape.stride + element : 0) > view.size)
        gltf_fail(file, object, "gltf.range", "an accessor runs past buffer view %u; export the file again", index);
    shape.start = view.data + offset;
    return shape;
}

static uint32_t whole_at(const uint8_t *at, uint32_t type)
{
    return type <= UINT8 ? at[0] : type <= UINT16 ? at[0] | (uint32_t)at[1] << 8 : read_32(at);
}

static float float_at(const uint8_t *at, uint32_t type, bool normalised)
{
    float value = (float)whole_at(at, type), range = type <= UINT8 ? 256 : 65536;
    if (type == INT8 || type == INT16) {
        value -= value >= range / 2 ? range : 0;
        range /= 2;
    }
    return normalised ? greater(value / (range - 1), -1) : value;
}

/* Floats and whole numbers are both four bytes, so one routine unpacks either. */
static void unpack_element(const layout *from, uint32_t element, bool whole, uint8_t *into)
{
    const uint8_t *at = from->start + element * from->stride;
    size_t size = size_of_type(from->type);
    for (size_t i = 0; i < from->width; i++, at += size) {
        if (whole || from->type == FLOAT32) {
            uint32_t bits = whole_at(at, from->type);
            memcpy(into + 4 * i, &bits, 4);
        } else {
            float value = float_at(at, from->type, from->normalised);
            memcpy(into + 4 * i, &value, 4);
        }
    }
}

static void unpack_sparse(gltf_file *file, const json *sparse, const layout *dense, bool whole, uint8_t *into)
{
    const json *indices = json_get(sparse, "indices");
    layout values = *dense;
    values.count = whole_or(file, sparse, "count", NONE);
    gltf_spend(file, sparse, (uint64_t)values.count * values.width);
    values = locate(file, json_get(sparse, "values"), values);
    layout where = {.count = values.count, .width = 1, .type = component_type(file, indices, true)};
    where = locate(file, indices, where);
    for (uint32_t i = 0; i < values.count; i++) {
        gltf_heed_cancel(file, i);
        size_t element = whole_at(where.start + i * where.stride, where.type);
        if (element >= dense->count)
            gltf_fail(file, sparse, "gltf.range", "a sparse index lies past its accessor; export the file again");
        unpack_element(&values, i, whole, into + 4 * element * values.width);
    }
}

/* Or else `count`. */
static size_t first_endless(const gltf_file *file, const float *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        gltf_heed_cancel(file, i + 1);
        if (!(fabsf(numbers[i]) <= FAR))
            return i;
    }
    return count;
}

static void refuse_endless(const gltf_file *file, uint32_t accessor, const float *numbers, size_t count)
{
    size_t endless = first_endless(file, numbers, count);
    if (endless < count)
        gltf_fail(file, gltf_item(file, "accessors", accessor), "gltf.not_finite",
                  "number %zu of accessor %u is NaN or infinite; mend it where the file was made", endless, accessor);
}

void gltf_require_finite(const gltf_file *file, const void *floats, size_t count)
{
    if (first_endless(file, floats, count) < count)
        gltf_fail(file, NULL, "gltf.not_finite",
                  "a transform of a node, skin or texture is too large; mend it where the file was made");
}

static const void *unpack(gltf_file *file, uint32_t accessor, uint32_t width, reading as, uint32_t *count)
{
    bool whole = as == AS_WHOLES;
    const json *entry = gltf_item(file, "accessors", accessor), *sparse = json_get(entry, "sparse");
    const void **known = &file->unpacked[READINGS * (size_t)accessor + as];
    *count = whole_or(file, entry, "count", NONE);
    if (gltf_width(file, accessor) != width || !*count)
        gltf_fail(file, entry, "gltf.invalid", "accessor %u must hold elements of %u numbers; export the file again",
                  accessor, width);
    if (*known)
        return *known;
    layout dense = {.count = *count, .width = width, .type = component_type(file, entry, whole)};
    dense.normalised = json_number_or(json_get(entry, "normalized"), 0) != 0;
    if (json_get(entry, "bufferView"))
        dense = locate(file, entry, dense);
    size_t numbers = (size_t)*count * width;
    gltf_spend(file, entry, numbers);
    void *into = NEW(file->ctx, float, numbers);
    for (uint32_t i = 0; dense.start && i < dense.count; i++) {
        gltf_heed_cancel(file, i + 1);
        unpack_element(&dense, i, whole, (uint8_t *)into + 4 * (size_t)i * width);
    }
    if (sparse)
        unpack_sparse(file, sparse, &dense, whole, into);
    if (as == AS_FLOATS)
        refuse_endless(file, accessor, into, numbers);
    *known = into;
    return into;
}

const float *gltf_floats(gltf_file *file, uint32_t accessor, uint32_t width, uint32_t *count)
{
    return unpack(file, accessor, width, AS_FLOATS, count);
}

const float *gltf_raw_floats(gltf_file *file, uint32_t accessor, uint32_t width, uint32_t *count)
{
    return unpack(file, accessor, width, AS_RAW_FLOATS, count);
}

const uint32_t *gltf_wholes(gltf_file *file, uint32_t accessor, uint32_t width, uint32_t *count)
{
    return unpack(file, accessor, width, AS_WHOLES, count);
}
