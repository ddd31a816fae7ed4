/* An OBJ's statements. */
#include "base/file.h"
#include "base/text.h"
#include "io/obj_parts.h"

enum { POSITION, UV, NORMAL, ATTRIBUTES };
static const char *const ATTRIBUTE_NAMES[] = {"vertices", "UVs", "normals"};

typedef struct reader {
    obj_file file;
    obj_names parts;
    const char *object, *group, *material_name;
    uint32_t part, material; /* NONE until a face needs them */
    /* A face may come before its vertices, so the highest numbers are checked at the end. */
    uint32_t highest[ATTRIBUTES];
    const char *highest_at[ATTRIBUTES];
    const char *curve_at; /* the first free-form surface */
} reader;

static _Noreturn void fail_expecting(const obj_text *text, obj_word found, const char *wanted)
{
    place at = obj_place(text, found.start);
    if (found.start == text->end)
        fail(text->ctx, at, "obj.cut_off", "the file is cut off where %s should be; copy or export it again", wanted);
    if (obj_is_empty(found))
        fail(text->ctx, at, "obj.syntax", "the line ends where %s should be; mend it, or export the file again",
             wanted);
    fail(text->ctx, at, "obj.syntax", "expected %s, but found \"%s\"; mend it, or export the file again", wanted,
         obj_shown(text->ctx, found));
}

static void require_room(const obj_text *text, uint32_t count, uint32_t most, const char *what)
{
    if (count > most)
        fail(text->ctx, obj_place(text, text->at), "limit.mesh",
             "this file has over %u %s; decimate the mesh, or export the creature alone", most, what);
}

/* Gives how many there were. Exporters write NaN for the normals and UVs of slivers, and `forgiving` takes it as 0. */
static uint32_t read_numbers(obj_text *text, float *into, uint32_t least, uint32_t most, bool forgiving)
{
    for (uint32_t i = 0; i < most; i++) {
        obj_word word = obj_next_word(text);
        if (obj_is_empty(word) && i >= least)
            return i;
        if (obj_number(word, &into[i]))
            continue;
        const char *shown = obj_shown(text->ctx, word);
        bool is_special = text_mentions(shown, "nan") || text_mentions(shown, "inf");
        if (!forgiving || !is_special)
            fail_expecting(text, word, "a number within a million million of 0");
    }
    return most;
}

static void read_position(obj_file *file)
{
    context *ctx = file->text.ctx;
    float read[6] = {0};
    require_room(&file->text, file->positions.count + 1, OBJ_MOST_VERTICES, ATTRIBUTE_NAMES[POSITION]);
    if (read_numbers(&file->text, read, 3, 6, false) == 6) {
        while (file->colours.count < file->positions.count)
            *PUSH(ctx, file->colours) = v3(-1, 0, 0);
        *PUSH(ctx, file->colours) = v3(greater(read[3], 0), read[4], read[5]);
    }
    *PUSH(ctx, file->positions) = v3(read[0], read[1], read[2]);
}

static void read_uv(obj_file *file)
{
    float read[2] = {0};
    require_room(&file->text, file->uvs.count + 1, OBJ_MOST_VERTICES, ATTRIBUTE_NAMES[UV]);
    read_numbers(&file->text, read, 1, 2, true);
    *PUSH(file->text.ctx, file->uvs) = (vec2){read[0], read[1]};
}

static void read_normal(obj_file *file)
{
    float read[3] = {0};
    require_room(&file->text, file->normals.count + 1, OBJ_MOST_VERTICES, ATTRIBUTE_NAMES[NORMAL]);
    read_numbers(&file->text, read, 3, 3, true);
    *PUSH(file->text.ctx, file->normals) = v3(read[0], read[1], read[2]);
}

static uint32_t count_of(const obj_file *file, uint32_t attribute)
{
    return attribute == POSITION ? file->positions.count : attribute == UV ? file->uvs.count : file->normals.count;
}

static _Noreturn void fail_index(const reader *r, const char *at, uint32_t attribute)
{
    fail(r->file.text.ctx, obj_place(&r->file.text, at), "obj.index",
         "this face names none of the %u %s, which count from 1, or back from -1; export the file again",
         count_of(&r->file, attribute), ATTRIBUTE_NAMES[attribute]);
}

/* Takes a number from the start of `rest`. Some exporters write 0 for a UV or a normal that is not there. */
static uint32_t take_index(reader *r, obj_word *rest, uint32_t attribute)
{
    const char *start = rest->start;
    bool backward = start < rest->end && *start == '-';
    uint32_t number = 0, count = count_of(&r->file, attribute);
    rest->start += backward || (start < rest->end && *start == '+');
    for (; rest->start < rest->end && *rest->start >= '0' && *rest->start <= '9'; rest->start++)
        number = lesser_count(10 * number + (uint32_t)(*rest->start - '0'), OBJ_MOST_VERTICES + 1);
    if (!number)
        return NONE;
    if (backward && number > count)
        fail_index(r, start, attribute);
    if (!backward && number > r->highest[attribute]) {
        r->highest[attribute] = number;
        r->highest_at[attribute] = start;
    }
    return backward ? count - number : number - 1;
}

static obj_corner read_corner(reader *r, obj_word word)
{
    uint32_t indices[ATTRIBUTES] = {NONE, NONE, NONE};
    obj_word rest = word;
    for (uint32_t attribute = 0; attribute < ATTRIBUTES; attribute++) {
        indices[attribute] = take_index(r, &rest, attribute);
        if (obj_is_empty(rest) || *rest.start != '/')
            break;
        rest.start++;
    }
    if (!obj_is_empty(rest))
        fail_expecting(&r->file.text, word, "a corner such as 7, 7/2, 7//5 or 7/2/5");
    if (indices[POSITION] == NONE)
        fail_index(r, word.start, POSITION);
    return (obj_corner){indices[POSITION], indices[UV], indices[NORMAL]};
}

/* Groups of one name in different objects are different parts. */
static void choose_part(reader *r)
{
    obj_text *text = &r->file.text;
    const char *key = text_format(text->ctx, "%s\n%s", r->object, r->group);
    r->part = obj_name_index(text, &r->parts, key, "objects and groups");
    if (r->part < r->file.part_names.count)
        return;
    const char *unnamed = text->path ? path_stem(text->ctx, text->path) : "";
    *PUSH(text->ctx, r->file.part_names) = *r->group ? r->group : *r->object ? r->object : unnamed;
}

static void read_face(reader *r)
{
    obj_file *file = &r->file;
    obj_text *text = &file->text;
    obj_face face = {file->corners.count};
    obj_word word = obj_next_word(text);
    for (; !obj_is_empty(word); word = obj_next_word(text)) {
        require_room(text, ++face.count, OBJ_MOST_CORNERS, "corners in one face");
        obj_corner corner = read_corner(r, word);
        *PUSH(text->ctx, file->corners) = corner;
    }
    if (face.count < 3) {
        if (word.start == text->end)
            fail_expecting(text, word, "a face's third corner");
        file->corners.count = face.first; /* a loose edge, as old exporters write one */
        return;
    }
    file->triangle_count += face.count - 2;
    require_room(text, file->triangle_count, OBJ_MOST_TRIANGLES, "triangles");
    if (r->part == NONE)
        choose_part(r);
    if (r->material == NONE && *r->material_name)
        r->material = obj_name_index(text, &file->materials, r->material_name, "materials");
    face.part = r->part;
    face.material = r->material;
    *PUSH(text->ctx, file->faces) = face;
}

/* Blender writes "(null)" and Maya "default" for no name. */
static const char *read_name(obj_text *text, const char *none)
{
    const char *name = obj_rest(text);
    return text_equal(name, "(null)") || text_equal(name, none) ? "" : name;
}

/* Whatever else a file holds, such as lines, smoothing groups and a maker's own statements, is passed over. */
static void read_statement(reader *r, obj_word keyword)
{
    obj_text *text = &r->file.text;
    if (obj_word_is(keyword, "v")) {
        read_position(&r->file);
    } else if (obj_word_is(keyword, "vt")) {
        read_uv(&r->file);
    } else if (obj_word_is(keyword, "vn")) {
        read_normal(&r->file);
    } else if (obj_word_is(keyword, "f") || obj_word_is(keyword, "fo")) {
        read_face(r);
    } else if (obj_word_is(keyword, "o")) {
        r->object = read_name(text, NULL);
        r->group = "";
        r->part = NONE;
    } else if (obj_word_is(keyword, "g")) {
        r->group = read_name(text, "default");
        r->part = NONE;
    } else if (obj_word_is(keyword, "usemtl")) {
        r->material_name = read_name(text, NULL);
        r->material = NONE;
    } else if (obj_word_is(keyword, "mtllib")) {
        obj_name_index(text, &r->file.libraries, obj_rest(text), "MTL files");
    } else if (obj_word_is(keyword, "surf") && !r->curve_at) {
        r->curve_at = keyword.start;
    }
}

static void require_faces(const reader *r)
{
    const obj_text *text = &r->file.text;
    for (uint32_t attribute = 0; attribute < ATTRIBUTES; attribute++) {
        /* Some tools strip the UVs or the normals and leave their numbers in the faces. */
        bool stripped = attribute != POSITION && !count_of(&r->file, attribute);
        if (!stripped && r->highest[attribute] > count_of(&r->file, attribute))
            fail_index(r, r->highest_at[attribute], attribute);
    }
    if (r->curve_at && r->file.faces.count)
        report(text->ctx, SINEW_SEVERITY_WARNING, obj_place(text, r->curve_at), "obj.curves",
               "free-form surfaces are left out; convert them to polygons");
    if (r->file.faces.count)
        return;
    fail(text->ctx, obj_place(text, r->curve_at ? r->curve_at : text->start), "obj.no_faces", "%s",
         r->curve_at               ? "this file has only free-form surfaces; convert them to polygons"
         : r->file.positions.count ? "this file has points but no faces; export it as a mesh"
                                   : "this file has no vertices and no faces; check that it is a Wavefront OBJ");
}

scene *obj_read(context *ctx, bytes file, const char *path)
{
    reader r = {{obj_text_open(ctx, file, path)}, .object = "", .group = "", .material_name = "", NONE, NONE};
    for (obj_word keyword; keyword = obj_next_statement(&r.file.text), !obj_is_empty(keyword);)
        read_statement(&r, keyword);
    require_faces(&r);
    scene *made = CLONE(ctx, scene, (&(scene){path, FORMAT_OBJ}), 1);
    obj_read_materials(&r.file, made);
    obj_make_meshes(&r.file, made);
    scene_sort_nodes(ctx, made);
    return made;
}
