#include "support/card.h"

#include "io/png.h"
#include "support/actor.h"

enum { BYTE = 5120, UNSIGNED_BYTE, SHORT, FLOAT = 5126 };

typedef struct card_array {
    const void *data;
    size_t size;
    uint32_t component, count;
    const char *type;
} card_array;

#define NUMBERS(type, ...) (const type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__})
#define FOUR_TIMES(...) __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__

static void add_arrays(context *ctx, buffer *to)
{
    const card_array arrays[] = {
        {NUMBERS(float, 0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0), FLOAT, 4, "VEC3"},
        {NUMBERS(float, FOUR_TIMES(0, 0, 1)), FLOAT, 4, "VEC3"},
        {NUMBERS(float, FOUR_TIMES(1, 0, 0, 1)), FLOAT, 4, "VEC4"},
        {NUMBERS(float, 0, 1, 1, 1, 1, 0, 0, 0), FLOAT, 4, "VEC2"},
        {NUMBERS(uint8_t, 0, 1, 2, 0, 2, 3), UNSIGNED_BYTE, 6, "SCALAR"},
        {NUMBERS(float, 1, 0, 0, 0, 0, 1, 1, 1), FLOAT, 4, "VEC2"},
        {NUMBERS(uint8_t, FOUR_TIMES(0, 0, 0, 0)), UNSIGNED_BYTE, 4, "VEC4"},
        {NUMBERS(float, FOUR_TIMES(1, 0, 0, 0)), FLOAT, 4, "VEC4"},
        {NUMBERS(int16_t, -500, 0, 0, 500, 0, 0, 500, 1000, 0, -500, 1000, 0), SHORT, 4, "VEC3"},
        {NUMBERS(int8_t, FOUR_TIMES(0, 75, 100)), BYTE, 4, "VEC3"},
        {NUMBERS(float, 0.001f, 0, 0, 0, 0, 0.001f, 0, 0, 0, 0, 0.001f, 0, 0.5f, -2, 0, 1), FLOAT, 1, "MAT4"},
        {NUMBERS(float, 0, 1), FLOAT, 2, "SCALAR"},
        {NUMBERS(float, 0, 0, 0, 0, 0, 5), FLOAT, 2, "VEC3"},
        {NUMBERS(float, FOUR_TIMES(0, 0, -1)), FLOAT, 4, "VEC3"}};
    buffer buffers = {0}, views = {0}, accessors = {0};
    for (uint32_t i = 0; i < COUNT_OF(arrays); i++) {
        const card_array *each = &arrays[i];
        const char *comma = i ? "," : "";
        buffer_format(ctx, &buffers, "%s{'byteLength':%zu,'uri':'data:;base64,%s'}", comma, each->size,
                      base64_text(ctx, (bytes){each->data, each->size}));
        buffer_format(ctx, &views, "%s{'buffer':%u,'byteLength':%zu}", comma, i, each->size);
        buffer_format(ctx, &accessors, "%s{'bufferView':%u,'componentType':%u,'count':%u,'type':'%s','normalized':%s}",
                      comma, i, each->component, each->count, each->type, each->component == BYTE ? "true" : "false");
    }
    buffer_format(ctx, to, "'buffers':[%s],'bufferViews':[%s],'accessors':[%s],", buffer_text(&buffers),
                  buffer_text(&views), buffer_text(&accessors));
}

bytes card_gltf(context *ctx, card of)
{
    bytes picture = of.picture;
    if (!picture.size)
        png_encode(ctx, &(image){2, 1, (uint8_t[]){255, 0, 0, 0, 255, 0}}, 1, &picture);
    buffer text = {0};
    buffer_add_text(ctx, &text, "{'asset':{'version':'2.0'},");
    add_arrays(ctx, &text);
    buffer_format(ctx, &text,
                  "'nodes':[%s],'meshes':[{'primitives':[{'attributes':{%s},'indices':4,'material':0}]}],"
                  "'materials':[{%s}],'images':[{'uri':'data:image/png;base64,%s'}],%s}",
                  of.nodes ? of.nodes : "{'mesh':0}",
                  of.attributes ? of.attributes : "'POSITION':0,'NORMAL':1,'TANGENT':2,'TEXCOORD_0':3",
                  of.material ? of.material : "'pbrMetallicRoughness':{'metallicFactor':0}", base64_text(ctx, picture),
                  of.more ? of.more : "'extras':{}");
    for (size_t i = 0; i < text.size; i++)
        text.data[i] = text.data[i] == '\'' ? '"' : text.data[i];
    return buffer_bytes(&text);
}
