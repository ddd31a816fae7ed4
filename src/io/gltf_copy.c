#include "io/gltf_copy.h"

gltf_copier copier_open(context *ctx, bytes file, const char *path, glb_writer *to)
{
    gltf_copier made = {gltf_open(ctx, file, path, false), to};
    made.views = TEMP(ctx, uint32_t, gltf_count(&made.from, made.from.root, "bufferViews"));
    made.accessors = TEMP(ctx, uint32_t, gltf_count(&made.from, made.from.root, "accessors"));
    return made;
}

/* Of the object's "bufferView"; NONE if it has none. */
static uint32_t copy_view(gltf_copier *with, const json *holder)
{
    uint32_t view = gltf_index(&with->from, json_get(holder, "bufferView"), "bufferViews");
    if (view == NONE)
        return NONE;
    if (!with->views[view]) {
        bytes content = gltf_view(&with->from, view);
        gltf_spend(&with->from, holder, content.size);
        with->views[view] = glb_add_view(with->to, content) + 1;
        with->to->views.items[with->views[view] - 1].written = gltf_item(&with->from, "bufferViews", view);
    }
    return with->views[view] - 1;
}

uint32_t copier_accessor(gltf_copier *with, const json *index)
{
    if (!index)
        gltf_fail(&with->from, NULL, "gltf.invalid", "a sampler lacks its input or output; export the file again");
    uint32_t accessor = gltf_index(&with->from, index, "accessors");
    if (!with->accessors[accessor]) {
        const json *entry = gltf_item(&with->from, "accessors", accessor), *sparse = json_get(entry, "sparse");
        glb_accessor made = {.written = entry, .view = copy_view(with, entry)};
        made.sparse_views[0] = copy_view(with, json_get(sparse, "indices"));
        made.sparse_views[1] = copy_view(with, json_get(sparse, "values"));
        *PUSH(with->from.ctx, with->to->accessors) = made;
        with->accessors[accessor] = with->to->accessors.count;
    }
    return with->accessors[accessor] - 1;
}

uint32_t copier_packed_accessor(gltf_copier *with, const json *index)
{
    const uint32_t accessor = gltf_index(&with->from, index, "accessors");
    const uint32_t view =
        accessor == NONE
            ? NONE
            : gltf_index(&with->from, json_get(gltf_item(&with->from, "accessors", accessor), "bufferView"),
                         "bufferViews");
    if (view != NONE && !with->accessors[accessor] &&
        json_get(gltf_item(&with->from, "bufferViews", view), "byteStride")) {
        glb_array packed = {.component = GLB_FLOAT, .width = gltf_width(&with->from, accessor)};
        if (packed.width == 1 || packed.width == 3 || packed.width == 4 || packed.width == 16) {
            packed.data = gltf_floats(&with->from, accessor, packed.width, &packed.count);
            packed.bounded = packed.width == 1;
            with->accessors[accessor] = glb_add_accessor(with->to, packed) + 1;
        }
    }
    return copier_accessor(with, index);
}

void copier_attributes(gltf_copier *with, const json *attributes, const char *const *skipped)
{
    for (uint32_t i = 0; attributes && attributes->type == JSON_OBJECT && i < attributes->count; i++) {
        const char *const *start = skipped;
        while (*start && !text_starts_with(attributes->items[i].key, *start))
            start++;
        if (!*start)
            json_put_count(&with->to->json, attributes->items[i].key, copier_accessor(with, &attributes->items[i]));
    }
}

/* Other extensions of a primitive hold a second, compressed copy of its data. */
void copier_primitive_looks(gltf_copier *with, const json *primitive)
{
    json_writer *text = &with->to->json;
    const json *extensions = json_get(primitive, "extensions");
    json_put_members(text, primitive, "material extras");
    if (!json_get(extensions, "KHR_materials_variants"))
        return;
    json_begin_object(text, "extensions");
    json_put_members(text, extensions, "KHR_materials_variants");
    json_end(text);
}

static const char *type_of_picture(const json *entry, bytes content)
{
    static const struct {
        const char *start, *type;
    } signs[] = {
        {"\x89PNG", "image/png"}, {"\xff\xd8\xff", "image/jpeg"}, {"RIFF", "image/webp"}, {"\xabKTX", "image/ktx2"}};
    for (uint32_t i = 0; i < COUNT_OF(signs); i++)
        if (content.size >= strlen(signs[i].start) && !memcmp(content.data, signs[i].start, strlen(signs[i].start)))
            return signs[i].type;
    return json_text_or(json_get(entry, "mimeType"), "application/octet-stream");
}

/* Those in files of their own are taken in. */
static void copy_images(gltf_copier *with)
{
    json_writer *text = &with->to->json;
    uint32_t count = gltf_count(&with->from, with->from.root, "images");
    if (!count)
        return;
    json_begin_array(text, "images");
    for (uint32_t i = 0; i < count; i++) {
        const json *entry = gltf_item(&with->from, "images", i), *uri = json_get(entry, "uri");
        bool addressed = json_text_or(uri, NULL);
        bytes content =
            addressed ? gltf_addressed(&with->from, uri, "picture")
                      : gltf_view(&with->from, gltf_needed_index(&with->from, entry, "bufferView", "bufferViews"));
        json_begin_object(text, NULL);
        json_put_members(text, entry, "name extras");
        json_put_text(text, "mimeType", type_of_picture(entry, content));
        json_put_count(text, "bufferView", addressed ? glb_add_view(with->to, content) : copy_view(with, entry));
        json_end(text);
    }
    json_end(text);
}

void copier_looks(gltf_copier *with)
{
    glb_put_credits(with->to, json_get(with->from.root, "asset"));
    json_put_members(&with->to->json, with->from.root,
                     "extensionsUsed extensionsRequired extensions extras materials textures samplers");
    copy_images(with);
}
