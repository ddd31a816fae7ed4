/* Reads a shot file. One table gives each key of a shot its type and range. */
#include "base/file.h"
#include "base/os.h"
#include "base/text.h"
#include "common/outputs.h"
#include "film/script.h"

typedef enum key_kind { KEY_NUMBER, KEY_SWITCH, KEY_TEXT, KEY_COLOUR, KEY_OTHER } key_kind;

typedef struct shot_key {
    const char *name;
    key_kind kind;
    size_t offset;
    float least, most;
} shot_key;

/* Those before "caption" may also stand at the top of the file, for every shot. */
static const shot_key keys[] = {
    {"distance", KEY_NUMBER, offsetof(shot, distance), 0.05f, 10000},
    {"eye_height", KEY_NUMBER, offsetof(shot, eye_height), 0.01f, 10000},
    {"lens", KEY_NUMBER, offsetof(shot, lens), 5, 110},
    {"angle", KEY_NUMBER, offsetof(shot, angle), -360, 360},
    {"health", KEY_NUMBER, offsetof(shot, health), 0, 1},
    {"walls", KEY_COLOUR, offsetof(shot, walls)},
    {"floor", KEY_COLOUR, offsetof(shot, floor)},
    {"figure", KEY_SWITCH, offsetof(shot, figure)},
    {"labels", KEY_SWITCH, offsetof(shot, labels)},
    {"caption", KEY_TEXT, offsetof(shot, caption)},
    {"clip", KEY_TEXT, offsetof(shot, clip)},
    {"seconds", KEY_NUMBER, offsetof(shot, seconds), 0.04f, 600},
    {"hold", KEY_NUMBER, offsetof(shot, hold), 0, 100000},
    {"still", KEY_TEXT, offsetof(shot, still)},
    {"still_at", KEY_NUMBER, offsetof(shot, still_at), 0, 600},
    {"crop", KEY_SWITCH, offsetof(shot, crop)},
    {"show", KEY_OTHER},
    {"before", KEY_OTHER},
    {"after", KEY_OTHER},
    {"blocks", KEY_OTHER},
    {"recording", KEY_OTHER},
};
enum { SHARED_KEYS = 9 };

static const json *require_type(context *ctx, const json *value, json_type type)
{
    if (value->type != type)
        fail(ctx, value->at, "shots.type", "%s is %s; write %s", value->key ? value->key : "this",
             json_type_name(value->type), json_type_name(type));
    return value;
}

static const json *require_member(context *ctx, const json *object, const char *key)
{
    const json *value = json_get(object, key);
    if (!value)
        fail(ctx, object->at, "shots.missing", "\"%s\" is missing here; add it", key);
    return value;
}

static void allow_only(context *ctx, const json *object, const char *const *names, uint32_t count)
{
    require_type(ctx, object, JSON_OBJECT);
    for (uint32_t i = 0; i < object->count; i++) {
        const json *member = &object->items[i];
        bool known = false;
        for (uint32_t j = 0; j < count; j++)
            known |= text_equal(member->key, names[j]);
        if (!known)
            fail(ctx, member->key_at, "shots.key", "unknown key \"%s\"; %s", member->key,
                 text_suggest(ctx, member->key, names, count));
    }
}

static float read_number(context *ctx, const json *value, const char *name, float least, float most)
{
    double number = require_type(ctx, value, JSON_NUMBER)->number;
    if (fabs(number) > FAR || (float)number < least || (float)number > most)
        fail(ctx, value->at, "shots.range", "%s cannot be %s; give a number from %s to %s", name,
             text_number(ctx, number), text_number(ctx, least), text_number(ctx, most));
    return (float)number;
}

static vec3 read_three(context *ctx, const json *value, float least, float most)
{
    if (value->type != JSON_ARRAY || value->count != 3)
        fail(ctx, value->at, "shots.type", "%s takes three numbers; write it like [0.2, 0.3, 0.2]", value->key);
    float parts[3];
    for (uint32_t i = 0; i < 3; i++)
        parts[i] = read_number(ctx, &value->items[i], value->key, least, most);
    return v3(parts[0], parts[1], parts[2]);
}

static void read_values(context *ctx, const json *object, shot *into)
{
    for (const shot_key *key = keys; key < keys + COUNT_OF(keys); key++) {
        const json *value = json_get(object, key->name);
        void *field = (char *)into + key->offset;
        if (value && key->kind == KEY_NUMBER)
            *(float *)field = read_number(ctx, value, key->name, key->least, key->most);
        else if (value && key->kind == KEY_SWITCH)
            *(bool *)field = require_type(ctx, value, JSON_BOOL)->number != 0;
        else if (value && key->kind == KEY_TEXT)
            *(const char **)field = require_type(ctx, value, JSON_STRING)->text;
        else if (value && key->kind == KEY_COLOUR)
            *(vec3 *)field = read_three(ctx, value, 0, 1);
    }
}

static const char *read_path(context *ctx, const json *value)
{
    const char *path = path_beside(ctx, value->at.file, require_type(ctx, value, JSON_STRING)->text);
    uint64_t size = 0;
    const char *trouble = os_file_size(path, &size);
    if (trouble)
        fail(ctx, value->at, "shots.file", "cannot read \"%s\": %s; paths start from the shot file's folder", path,
             trouble);
    return path;
}

static void read_sets(context *ctx, const json *list, sinew_options *into)
{
    require_type(ctx, list, JSON_ARRAY);
    if (outputs_is_glb(into->path))
        fail(ctx, list->at, "shots.set", "a GLB is already built, so nothing in it can be set; name its creature file");
    const char **sets = WIDEN(ctx, const char *, into->sets, into->set_count, into->set_count + list->count);
    for (uint32_t i = 0; i < list->count; i++)
        sets[into->set_count++] = require_type(ctx, &list->items[i], JSON_STRING)->text;
    into->sets = sets;
}

static role *read_role(context *ctx, const json *entry, const sinew_options *base)
{
    static const char *const names[] = {"file", "label", "head", "set"};
    role *made = NEW(ctx, role, 1);
    *made = (role){.name = entry->key, .label = entry->key, .source.options = *base};
    if (entry->type != JSON_STRING)
        allow_only(ctx, entry, names, COUNT_OF(names));
    made->source.options.path = read_path(ctx, entry->type == JSON_STRING ? entry : require_member(ctx, entry, "file"));
    if (json_get(entry, "label"))
        made->label = require_type(ctx, json_get(entry, "label"), JSON_STRING)->text;
    if (json_get(entry, "head"))
        made->source.head = read_path(ctx, json_get(entry, "head"));
    if (json_get(entry, "set"))
        read_sets(ctx, json_get(entry, "set"), &made->source.options);
    return made;
}

static void add_role(context *ctx, const script *in, const json *name, shot *to)
{
    const char **names = NEW(ctx, const char *, in->roles.count);
    role *found = NULL;
    require_type(ctx, name, JSON_STRING);
    for (uint32_t i = 0; i < in->roles.count; i++) {
        names[i] = in->roles.items[i]->name;
        found = text_equal(names[i], name->text) ? in->roles.items[i] : found;
    }
    if (!found)
        fail(ctx, name->at, "shots.role", "the cast has no \"%s\"; %s", name->text,
             text_suggest(ctx, name->text, names, in->roles.count));
    for (uint32_t i = 0; i < to->roles.count; i++)
        if (to->roles.items[i] == found)
            fail(ctx, name->at, "shots.role",
                 "\"%s\" is in this shot twice; put its file in the cast under a second name", name->text);
    *PUSH(ctx, to->roles) = found;
}

static void read_roles(context *ctx, const script *in, const json *entry, shot *into)
{
    const json *show = json_get(entry, "show");
    into->compares = json_get(entry, "before") || json_get(entry, "after");
    if (into->compares && show)
        fail(ctx, show->key_at, "shots.key", "a shot has \"show\", or \"before\" and \"after\"; leave one kind out");
    if (into->compares) {
        add_role(ctx, in, require_member(ctx, entry, "before"), into);
        add_role(ctx, in, require_member(ctx, entry, "after"), into);
    } else if (require_member(ctx, entry, "show")->type != JSON_ARRAY) {
        add_role(ctx, in, show, into);
    }
    for (uint32_t i = 0; json_at(show, i); i++)
        add_role(ctx, in, json_at(show, i), into);
    if (!into->roles.count)
        fail(ctx, entry->at, "shots.missing", "this shot shows nothing; name one of the cast in \"show\"");
}

static block read_block(context *ctx, const json *entry, vec3 colour)
{
    static const char *const names[] = {"from", "to", "colour"};
    allow_only(ctx, entry, names, COUNT_OF(names));
    bounds box = bounds_with(NO_BOUNDS, read_three(ctx, require_member(ctx, entry, "from"), -10000, 10000));
    box = bounds_with(box, read_three(ctx, require_member(ctx, entry, "to"), -10000, 10000));
    return (block){box, json_get(entry, "colour") ? read_three(ctx, json_get(entry, "colour"), 0, 1) : colour};
}

/* A still's name goes into a file's name beside the film, so it cannot be a path. */
static void check_still(context *ctx, const script *in, const json *still)
{
    size_t length = strlen(still->text);
    if (!length || length > 64 ||
        strspn(still->text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-") != length)
        fail(ctx, still->at, "shots.still", "a still cannot be named \"%s\"; use up to 64 letters, digits, - and _",
             still->text);
    for (uint32_t i = 0; i < in->shots.count; i++)
        if (text_equal(in->shots.items[i].still, still->text))
            fail(ctx, still->at, "shots.still", "there is already a still named \"%s\"; rename one", still->text);
}

/* Shots that name one file share it. */
static recording *read_recording(context *ctx, const script *in, const json *path)
{
    const char *file = read_path(ctx, path);
    for (const shot *each = in->shots.items; each && each < LIST_END(in->shots); each++)
        for (uint32_t i = 0; each->recorded && i < each->roles.count; i++)
            if (text_equal(each->recorded[i]->names->at.file, file))
                return each->recorded[i];
    return recording_read(ctx, file, path->at);
}

static void read_recordings(context *ctx, const script *in, const json *paths, shot *into)
{
    bool is_list = paths->type == JSON_ARRAY;
    if (into->clip || into->compares || into->roles.count != (is_list ? paths->count : 1))
        fail(ctx, paths->key_at, "shots.key",
             "a recording is of one creature, in place of a clip; give one for each in \"show\", with no \"clip\"");
    into->recorded = NEW(ctx, recording *, into->roles.count);
    for (uint32_t i = 0; i < into->roles.count; i++)
        into->recorded[i] = read_recording(ctx, in, is_list ? &paths->items[i] : paths);
    into->labels = false;
}

static shot read_shot(context *ctx, const script *in, const json *entry, shot made)
{
    const char *names[COUNT_OF(keys)];
    for (uint32_t i = 0; i < COUNT_OF(keys); i++)
        names[i] = keys[i].name;
    allow_only(ctx, entry, names, COUNT_OF(names));
    made.at = entry->at;
    made.clip_at = json_get(entry, "clip") ? json_get(entry, "clip")->at : entry->at;
    read_values(ctx, entry, &made);
    read_roles(ctx, in, entry, &made);
    const json *blocks = json_get(entry, "blocks");
    for (uint32_t i = 0; blocks && i < require_type(ctx, blocks, JSON_ARRAY)->count; i++) {
        block one = read_block(ctx, &blocks->items[i], made.walls);
        *PUSH(ctx, made.blocks) = one;
    }
    if (json_get(entry, "recording"))
        read_recordings(ctx, in, json_get(entry, "recording"), &made);
    if (made.still)
        check_still(ctx, in, json_get(entry, "still"));
    return made;
}

script script_read(context *ctx, const json *file, const sinew_options *base)
{
    const char *names[SHARED_KEYS + 2] = {"cast", "shots"};
    for (uint32_t i = 0; i < SHARED_KEYS; i++)
        names[i + 2] = keys[i].name;
    allow_only(ctx, file, names, COUNT_OF(names));
    shot usual = shot_usual();
    read_values(ctx, file, &usual);
    script made = {0};
    const json *cast = require_type(ctx, require_member(ctx, file, "cast"), JSON_OBJECT);
    const json *shots = require_type(ctx, require_member(ctx, file, "shots"), JSON_ARRAY);
    if (!cast->count || !shots->count)
        fail(ctx, (cast->count ? shots : cast)->at, "shots.missing", "%s is empty; add at least one",
             (cast->count ? shots : cast)->key);
    for (uint32_t i = 0; i < cast->count; i++) {
        role *one = read_role(ctx, &cast->items[i], base);
        *PUSH(ctx, made.roles) = one;
    }
    for (uint32_t i = 0; i < shots->count; i++) {
        shot one = read_shot(ctx, &made, &shots->items[i], usual);
        *PUSH(ctx, made.shots) = one;
    }
    return made;
}

const json *script_file_at(context *ctx, const char *path)
{
    if (outputs_is_glb(path) || text_ends_with(path, ".gltf"))
        return NULL;
    const json *file = json_parse(ctx, file_as_utf8(ctx, file_read(ctx, path, (place){path, 0, 0}, 16)), path);
    return json_get(file, "shots") || json_get(file, "cast") ? file : NULL;
}
