/* An OBJ's MTL files, and the pictures that they name. */
#include "base/file.h"
#include "base/text.h"
#include "io/obj_parts.h"

enum { MOST_MTL_MEBIBYTES = 16, MOST_IMAGE_MEBIBYTES = 256, MOST_LIBRARIES = 64, MOST_WARNINGS = 20 };
/* A material that says nothing, and the top of Ns, as Blender has them. */
static const float PLAIN_GREY = 0.8f, PLAIN_ROUGHNESS = 0.5f, SHINIEST = 1000;

typedef struct reader {
    context *ctx;
    obj_file *file;
    scene *into;
    obj_text text; /* the MTL that is being read */
    obj_names pictures;
    LIST(uint32_t) picture_images; /* for each of those, or NONE if it cannot be used */
    LIST(asset_image) images;
    bool *defined, *cut_out;
    uint32_t warnings, libraries_read, libraries_missed;
} reader;

static bool may_warn(reader *r)
{
    return r->warnings++ < MOST_WARNINGS;
}

/* Gives the reason in words if it cannot be read, or else NULL. */
static const char *read_within(reader *r, const char *path, uint32_t most_mebibytes, bytes *content)
{
    const char *model = r->file->text.path;
    if (!model || !file_is_within(r->ctx, path_folder(r->ctx, model), path))
        return "it lies outside the model's folder";
    return file_try_read(r->ctx, path, (place){model}, most_mebibytes, content);
}

/* Exporters write the paths of the artist's machine, so a file that is not where it is said to be is sought beside
 * the one that names it. */
static const char *read_beside(reader *r, const char *from, const char **name, uint32_t most_mebibytes, bytes *content)
{
    const char *path = path_beside(r->ctx, from, *name), *near = path_beside(r->ctx, from, path_name(*name));
    const char *problem = read_within(r, path, most_mebibytes, content);
    if (problem && !text_equal(path, near) && !read_within(r, near, most_mebibytes, content)) {
        *name = near;
        return NULL;
    }
    *name = path;
    return problem;
}

static const char *mime_type_of(bytes data)
{
    if (data.size > 8 && memcmp(data.data, "\x89PNG", 4) == 0)
        return "image/png";
    return data.size > 8 && memcmp(data.data, "\xff\xd8\xff", 3) == 0 ? "image/jpeg" : NULL;
}

static uint32_t image_named(reader *r, const char *name, const char *at)
{
    uint32_t picture = obj_name_index(&r->text, &r->pictures, path_beside(r->ctx, r->text.path, name), "textures");
    if (picture < r->picture_images.count)
        return r->picture_images.items[picture];
    bytes data = {0};
    const char *path = name, *problem = read_beside(r, r->text.path, &path, MOST_IMAGE_MEBIBYTES, &data);
    const char *type = problem ? NULL : mime_type_of(data);
    *PUSH(r->ctx, r->picture_images) = type ? r->images.count : NONE;
    if (type)
        *PUSH(r->ctx, r->images) = (asset_image){path_stem(r->ctx, name), type, data};
    else if (may_warn(r))
        report(r->ctx, SINEW_SEVERITY_WARNING, obj_place(&r->text, at), "obj.texture",
               "the texture \"%s\" is left out: %s; %s", name, problem ? problem : "it is neither a PNG nor a JPEG",
               problem ? "put it beside this file" : "save it as one of those");
    return r->picture_images.items[picture];
}

/* Takes up to `most` words while they are numbers, and gives how many. */
static uint32_t take_numbers(obj_text *text, float *into, uint32_t most)
{
    for (uint32_t i = 0; i < most; i++) {
        const char *before = text->at;
        if (!obj_number(obj_next_word(text), &into[i])) {
            text->at = before;
            return i;
        }
    }
    return most;
}

typedef struct map {
    const char *name, *at;
    obj_mapping mapping;
    asset_sampler sampler;
    float bump;
} map;

static map read_map(obj_text *text)
{
    static const char *const WITH_A_WORD[] = {"-blendu", "-blendv", "-cc", "-imfchan", "-type", "-colorspace"};
    map made = {.mapping = {{1, 1}}, .bump = 1};
    for (;;) {
        obj_word option = obj_next_word(text);
        float values[3] = {0};
        bool has_word = false;
        for (uint32_t i = 0; i < COUNT_OF(WITH_A_WORD); i++)
            has_word |= obj_word_is(option, WITH_A_WORD[i]);
        uint32_t count = !obj_is_empty(option) && *option.start == '-' ? take_numbers(text, values, 3) : 0;
        if (obj_word_is(option, "-s") && count) {
            made.mapping.scale = (vec2){values[0], count > 1 ? values[1] : 1};
        } else if (obj_word_is(option, "-o")) {
            made.mapping.offset = (vec2){values[0], values[1]};
        } else if (obj_word_is(option, "-bm") && count) {
            made.bump = values[0];
        } else if (obj_word_is(option, "-clamp") && !count) {
            if (obj_word_is(obj_next_word(text), "on"))
                made.sampler.wrap_u = made.sampler.wrap_v = SINEW_WRAP_CLAMP;
        } else if (has_word && !count) {
            obj_next_word(text);
        } else if (!count) {
            made.at = text->at = option.start;
            made.name = obj_rest(text);
            return made;
        }
    }
}

/* A bump map holds heights, which glTF has no place for; but Blender writes its normal maps under that word. */
static bool is_normal_map(obj_word keyword, const char *name)
{
    bool is_bump = obj_word_is(keyword, "map_bump") || obj_word_is(keyword, "bump");
    return obj_word_is(keyword, "norm") || obj_word_is(keyword, "map_kn") ||
           (is_bump && (text_mentions(name, "nor") || text_mentions(name, "nrm") || text_mentions(name, "_n.")));
}

static void use_map(reader *r, obj_word keyword, uint32_t index)
{
    asset_material *material = &r->into->materials[index];
    map read = read_map(&r->text);
    if (!*read.name)
        return;
    if (obj_word_is(keyword, "map_kd")) {
        material->colour_image = image_named(r, read.name, read.at);
        material->colour_sampler = read.sampler;
        r->file->mappings[index] = read.mapping;
    } else if (obj_word_is(keyword, "map_ke")) {
        material->emissive_image = image_named(r, read.name, read.at);
        material->emissive_sampler = read.sampler;
    } else if (is_normal_map(keyword, read.name)) {
        material->normal_image = image_named(r, read.name, read.at);
        material->normal_sampler = read.sampler;
        material->normal_scale = read.bump;
    } else {
        r->cut_out[index] |= obj_word_is(keyword, "map_d");
        if (r->file->text.path)
            file_note_named(r->ctx, path_beside(r->ctx, r->text.path, read.name));
    }
}

static void use_numbers(obj_word keyword, const float *values, uint32_t count, asset_material *material)
{
    float first = clamp(values[0], 0, 1);
    vec3 colour = count < 3 ? v3(first, first, first) : v3(first, clamp(values[1], 0, 1), clamp(values[2], 0, 1));
    if (obj_word_is(keyword, "kd"))
        memcpy(material->base_colour, &colour, sizeof colour);
    else if (obj_word_is(keyword, "ke"))
        material->emissive = colour;
    else if (obj_word_is(keyword, "ns"))
        material->roughness = 1 - sqrtf(clamp(values[0] / SHINIEST, 0, 1));
    else if (obj_word_is(keyword, "pr"))
        material->roughness = first;
    else if (obj_word_is(keyword, "pm"))
        material->metallic = first;
    /* Exporters disagree on which end of these two is clear, and nobody means a part to be invisible. */
    else if (obj_word_is(keyword, "d") && first > 0)
        material->base_colour[3] = first;
    else if (obj_word_is(keyword, "tr") && first < 1)
        material->base_colour[3] = 1 - first;
}

static uint32_t material_named(const reader *r, const char *name)
{
    for (uint32_t i = 0; i < r->into->material_count; i++)
        if (text_equal(r->into->materials[i].name, name))
            return i;
    return NONE;
}

static void read_statements(reader *r)
{
    uint32_t index = NONE;
    for (obj_word keyword; keyword = obj_next_statement(&r->text), !obj_is_empty(keyword);) {
        float values[3];
        if (obj_word_is(keyword, "newmtl")) {
            index = material_named(r, obj_rest(&r->text));
            if (index != NONE)
                r->defined[index] = true;
        } else if (index == NONE) {
            continue;
        } else if (obj_word_is(keyword, "bump") || obj_word_is(keyword, "norm") ||
                   (keyword.end - keyword.start > 4 &&
                    obj_word_is((obj_word){keyword.start, keyword.start + 4}, "map_"))) {
            use_map(r, keyword, index);
        } else {
            uint32_t count = take_numbers(&r->text, values, 3);
            if (count)
                use_numbers(keyword, values, count, &r->into->materials[index]);
        }
    }
}

/* One statement may name several files, and one file's name may hold blanks. */
static void read_library(reader *r, const char *name)
{
    bytes content;
    const char *path = name, *problem = read_beside(r, r->file->text.path, &path, MOST_MTL_MEBIBYTES, &content);
    const char *blank = strstr(name, ".mtl ");
    if (!problem) {
        r->libraries_read++;
        r->text = obj_text_open(r->ctx, content, path);
        read_statements(r);
    } else if (blank) {
        blank += strlen(".mtl");
        read_library(r, text_copy(r->ctx, name, (size_t)(blank - name)));
        read_library(r, blank + strspn(blank, " "));
    } else {
        r->libraries_missed++;
        if (may_warn(r))
            report(r->ctx, SINEW_SEVERITY_WARNING, (place){r->file->text.path}, "obj.materials",
                   "the materials in \"%s\" are left out: %s; put that file beside this one", name, problem);
    }
}

/* Exporters leave any colour beside a map, often black, and mean the map alone. */
static void settle(reader *r, uint32_t index)
{
    asset_material *material = &r->into->materials[index];
    bool has_map = material->colour_image != NONE;
    for (uint32_t c = 0; c < 3 && (has_map || (!r->defined[index] && r->file->colours.count)); c++)
        material->base_colour[c] = 1;
    if (material->emissive_image != NONE && v3_most(material->emissive) == 0)
        material->emissive = v3(1, 1, 1);
    if (material->base_colour[3] < 1)
        material->alpha_mode = SINEW_ALPHA_BLEND;
    else if (has_map && r->cut_out[index])
        material->alpha_mode = SINEW_ALPHA_MASK;
    if (!r->defined[index] && !r->libraries_missed && may_warn(r))
        report(r->ctx, SINEW_SEVERITY_WARNING, (place){r->file->text.path}, "obj.materials",
               "no MTL file has the material \"%s\", so it is plain grey; export the materials too", material->name);
}

void obj_read_materials(obj_file *file, scene *into)
{
    context *ctx = file->text.ctx;
    uint32_t count = file->materials.list.count;
    reader r = {ctx, file, into, .defined = NEW(ctx, bool, count), .cut_out = NEW(ctx, bool, count)};
    into->material_count = count;
    into->materials = NEW(ctx, asset_material, count);
    file->mappings = NEW(ctx, obj_mapping, count);
    for (uint32_t i = 0; i < count; i++) {
        file->mappings[i].scale = (vec2){1, 1};
        /* OBJ cannot say that a sheet has one side, and the programs that show it draw both. */
        into->materials[i] = (asset_material){file->materials.list.items[i],
                                              {PLAIN_GREY, PLAIN_GREY, PLAIN_GREY, 1},
                                              .roughness = PLAIN_ROUGHNESS,
                                              .normal_scale = 1,
                                              .occlusion_strength = 1,
                                              .colour_image = NONE,
                                              .metallic_roughness_image = NONE,
                                              .normal_image = NONE,
                                              .occlusion_image = NONE,
                                              .emissive_image = NONE,
                                              .double_sided = true,
                                              .alpha_cutoff = 0.5f};
    }
    for (uint32_t i = 0; i < file->libraries.list.count && r.libraries_read < MOST_LIBRARIES; i++)
        if (*file->libraries.list.items[i])
            read_library(&r, file->libraries.list.items[i]);
    for (uint32_t i = 0; i < count; i++)
        settle(&r, i);
    into->images = r.images.items;
    into->image_count = r.images.count;
}
