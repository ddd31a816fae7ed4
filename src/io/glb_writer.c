#include "io/glb_writer.h"

#include "base/maths.h"

static size_t padded(size_t size)
{
    return (size + 3) / 4 * 4;
}

/* Gives the block's offset within the last view. */
static size_t add_block(glb_writer *to, bytes content, glb_target target, bool may_share)
{
    context *ctx = to->json.ctx;
    if (!may_share || !to->view_is_open)
        *PUSH(ctx, to->views) = (glb_view){target, to->size, 0};
    to->view_is_open = may_share;
    glb_view *view = &to->views.items[to->views.count - 1];
    size_t offset = to->size - view->offset;
    *PUSH(ctx, to->blocks) = (glb_block){content, to->size};
    view->size = offset + content.size;
    to->size += padded(content.size);
    return offset;
}

uint32_t glb_add_view(glb_writer *to, bytes content)
{
    add_block(to, content, GLB_ANY, false);
    return to->views.count - 1;
}

uint32_t glb_add_accessor(glb_writer *to, glb_array array)
{
    size_t size = (size_t)array.count * array.width *
                  (array.component == GLB_BYTE    ? 1
                   : array.component == GLB_SHORT ? 2
                                                  : 4);
    size_t offset = add_block(to, (bytes){array.data, size}, array.target, array.target == GLB_ANY);
    *PUSH(to->json.ctx, to->accessors) = (glb_accessor){array, to->views.count - 1, offset};
    return to->accessors.count - 1;
}

static void put_range(json_writer *to, const glb_array *array)
{
    float least[3] = {FAR, FAR, FAR}, most[3] = {-FAR, -FAR, -FAR};
    const float *values = array->data;
    for (uint32_t i = 0; i < array->count; i++) {
        for (uint32_t k = 0; k < array->width && k < COUNT_OF(least); k++) {
            least[k] = lesser(least[k], values[(size_t)i * array->width + k]);
            most[k] = greater(most[k], values[(size_t)i * array->width + k]);
        }
    }
    json_put_exact(to, "min", least, array->width);
    json_put_exact(to, "max", most, array->width);
}

void glb_put_credits(glb_writer *to, const json *other)
{
    json_begin_object(&to->json, "asset");
    json_put_text(&to->json, "version", "2.0");
    json_put_text(&to->json, "generator", "Sinew " SINEW_VERSION);
    json_put_members(&to->json, other, "copyright extras");
    json_end(&to->json);
}

static void put_copied_accessor(json_writer *to, const glb_accessor *of)
{
    static const char *const halves[] = {"indices", "values"};
    const json *sparse = json_get(of->written, "sparse");
    json_begin_object(to, NULL);
    if (of->view != NONE)
        json_put_count(to, "bufferView", of->view);
    json_put_others(to, of->written, "bufferView sparse");
    if (sparse) {
        json_begin_object(to, "sparse");
        json_put_members(to, sparse, "count");
        for (uint32_t i = 0; i < COUNT_OF(halves); i++) {
            json_begin_object(to, halves[i]);
            json_put_count(to, "bufferView", of->sparse_views[i]);
            json_put_others(to, json_get(sparse, halves[i]), "bufferView");
            json_end(to);
        }
        json_end(to);
    }
    json_end(to);
}

static void put_tables(glb_writer *from)
{
    static const char *const types[] = {[1] = "SCALAR", [2] = "VEC2", [3] = "VEC3", [4] = "VEC4", [16] = "MAT4"};
    json_writer *to = &from->json;
    json_begin_array(to, "accessors");
    for (uint32_t i = 0; i < from->accessors.count; i++) {
        const glb_accessor *each = &from->accessors.items[i];
        if (each->written) {
            put_copied_accessor(to, each);
            continue;
        }
        json_begin_object(to, NULL);
        json_put_count(to, "bufferView", each->view);
        json_put_count(to, "byteOffset", each->offset);
        json_put_count(to, "componentType", each->array.component);
        json_put_count(to, "count", each->array.count);
        json_put_text(to, "type", types[each->array.width]);
        if (each->array.bounded)
            put_range(to, &each->array);
        json_end(to);
    }
    json_end(to);
    json_begin_array(to, "bufferViews");
    for (uint32_t i = 0; i < from->views.count; i++) {
        json_begin_object(to, NULL);
        json_put_count(to, "buffer", 0);
        json_put_count(to, "byteOffset", from->views.items[i].offset);
        json_put_count(to, "byteLength", from->views.items[i].size);
        if (from->views.items[i].target)
            json_put_count(to, "target", from->views.items[i].target);
        json_put_members(to, from->views.items[i].written, "byteStride target");
        json_end(to);
    }
    json_end(to);
    json_begin_array(to, "buffers");
    json_begin_object(to, NULL);
    json_put_count(to, "byteLength", from->size);
    json_end(to);
    json_end(to);
}

bytes glb_finish(glb_writer *from)
{
    enum { MAGIC = 0x46546c67, JSON_CHUNK = 0x4e4f534a, BINARY_CHUNK = 0x004e4942, HEADER = 20, CHUNK_HEADER = 8 };
    put_tables(from);
    json_end(&from->json);
    bytes text = buffer_bytes(&from->json.out);
    size_t binary = HEADER + padded(text.size) + CHUNK_HEADER, size = binary + from->size;
    uint8_t *file = NEW(from->json.ctx, uint8_t, size + 1);
    const uint32_t header[] = {MAGIC, 2, (uint32_t)size, (uint32_t)padded(text.size), JSON_CHUNK},
                   chunk_header[] = {(uint32_t)from->size, BINARY_CHUNK};
    memcpy(file, header, HEADER);
    memset(file + HEADER, ' ', padded(text.size));
    memcpy(file + HEADER, text.data, text.size);
    memcpy(file + binary - CHUNK_HEADER, chunk_header, CHUNK_HEADER);
    for (uint32_t i = 0; i < from->blocks.count; i++) {
        context_heed_cancel(from->json.ctx);
        memcpy(file + binary + from->blocks.items[i].offset, from->blocks.items[i].content.data,
               from->blocks.items[i].content.size);
    }
    return (bytes){file, size};
}
