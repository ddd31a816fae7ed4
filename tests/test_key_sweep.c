/* Changes every key of the creature, clip, manner and `more` files in turn, and expects other bytes or a warning.
 * The key tables drive it, so a new key is tried as soon as it is in one. With the names of built-in plans as
 * arguments, it sweeps those instead. */
#include "base/file.h"
#include "compile/read/keys.h"
#include "compile/read/read.h"
#include "io/json_tree.h"
#include "io/json_writer.h"
#include "support/actor.h"
#include "support/marionette.h"
#include "support/program.h"
#include "support/specimen.h"

enum { ENTRIES_OF_A_PLAN = 4 }; /* that are swept, of each map */
enum { ENOUGH_MOVES = 2 };      /* a key that has given other bytes in so many records is not tried in more */

static const char *const side_files[] = {"gait.jsonc", "leap.jsonc",   "change.jsonc",
                                         "nod.jsonc",  "manner.jsonc", "more.jsonc"};

/* What the checks are held to makes no bytes, and each has its own tests. */
static const char *const limits[] = {"budget.bones", "creature.checks"};
/* One change cannot also bring about what these choose between: a body that lacks a limb, a file of two clips. */
static const char *const conditional[] = {"clip file.otherwise", "clip choice.clip"};
/* On a plan, these may miss by chance: a change finer than a texel, flesh that owns no triangle, a patch that lies
 * elsewhere, a layer that is off before the change and after it. */
static const char *const chancy[] = {"layer.soft",  "material.pupil", "flesh.detail", "layer.patchy",
                                     "when.muscle", "when.fat",       "when.gaunt",   "when.age"};
/* Where these show nothing they still shift some rounding: of the field's bounds, or of the reliefs' heights. */
static const char *const rounding[] = {"eye.slant",   "bone.blend", "layer.size", "layer.relief", "layer.like",
                                       "when.muscle", "when.fat",   "when.gaunt", "when.age"};

static char **plan_names;

typedef LIST(const key_rule *) key_list;

typedef struct sweep {
    context *ctx;
    const char *folder;
    const char *base;    /* the creature */
    const char *changed; /* the side file whose keys are changed; NULL for the creature's own */
    const json *samples;
    uint32_t most_entries;
    built draft, whole; /* before any change */
    key_list moved;     /* keys that gave other bytes */
    uint32_t faults;
} sweep;

/* The keys from the top of a file down to one. */
typedef struct trail {
    const struct trail *above;
    const char *name;
    bool inherits; /* through `like`, so a value that is not written may be any */
} trail;

static const char *text_of(context *ctx, const json *value)
{
    json_writer to = {.ctx = ctx};
    json_put_tree(&to, NULL, value);
    return buffer_text(&to.out);
}

static const char *nested(context *ctx, const trail *at, const char *value)
{
    const char *member = text_format(ctx, "\"%s\": %s", at->name, value);
    return at->above ? nested(ctx, at->above, text_format(ctx, "{%s}", member)) : member;
}

/* The change is the second line of a file that extends the base, as a user would write it. */
static bytes text_over(context *ctx, const char *base, const char *members)
{
    return bytes_of(text_format(ctx, "{\"sinew\": 1, \"extends\": \"%s\",\n%s}", base, members));
}

static built build_changed(const sweep *in, const char *members, bool draft)
{
    context *ctx = in->ctx;
    if (in->changed)
        write_file(ctx, in->folder, in->changed, text_over(ctx, text_format(ctx, "base/%s", in->changed), members));
    bytes text = text_over(ctx, in->base, in->changed ? "" : members);
    return build_with(ctx, (sinew_options){.path = path_in(ctx, in->folder, "changed.jsonc"),
                                           .data = text.data,
                                           .data_size = text.size,
                                           .draft = draft,
                                           .threads = 1});
}

static const sinew_finding *warning_at_change(const sweep *in, const built *result)
{
    for (const sinew_finding *each = result->findings; each < result->findings + result->finding_count; each++)
        if (each->severity == SINEW_SEVERITY_WARNING && text_starts_with(each->code, "key.") && each->line == 2 &&
            !strstr(each->file, "base/") &&
            text_equal(path_name(each->file), in->changed ? in->changed : "changed.jsonc"))
            return each;
    return NULL;
}

static bool is_among(context *ctx, const key_table *table, const key_rule *entry, const char *const *list,
                     uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (text_equal(list[i], text_format(ctx, "%s.%s", table->name, entry->name)))
            return true;
    return false;
}

typedef enum outcome { REFUSED, SILENT, WARNED, MOVED } outcome;

/* A draft settles most keys, at a tenth of the cost. */
static outcome try_change(sweep *in, const key_table *table, const key_rule *entry, const char *members)
{
    built result = {0};
    bool same = true;
    for (int draft = !in->changed && table != &clip_choice_keys; draft >= 0 && same; draft--) {
        result = build_changed(in, members, draft);
        if (result.status > SINEW_CHECK_FAILED)
            return REFUSED;
        same = same_bytes(result.glb, draft ? in->draft.glb : in->whole.glb);
    }
    const sinew_finding *warning = warning_at_change(in, &result);
    bool rounds = *plan_names && is_among(in->ctx, table, entry, rounding, COUNT_OF(rounding));
    if (!same && !rounds && warning && text_equal(warning->code, "key.no_effect")) {
        print_error("%s gives other bytes, and yet: %s\n", members, warning->message);
        in->faults++;
    }
    return !same ? MOVED : warning ? WARNED : SILENT;
}

/* About a quarter more or less, within the key's range. */
static json shifted(context *ctx, const key_rule *entry, const json *value, double way, uint32_t nth)
{
    if (value->type == JSON_ARRAY) {
        json list = {.type = JSON_ARRAY};
        for (uint32_t i = 0; i < value->count; i++)
            json_add(ctx, &list, NULL, shifted(ctx, entry, &value->items[i], way, i));
        return list;
    }
    double size = fabs(value->number), span = entry->most - entry->least;
    double step = size > 0 ? 0.25 * size : span >= 45 && text_equal(entry->unit, "degrees") ? 12 : 0.2;
    step = entry->type == KEY_COUNT ? ceil(step) : step / (1 + 0.3 * nth);
    return json_number(fmin(fmax(value->number + way * step, entry->least), entry->most));
}

/* The last number of a row is always a value, and never a time. */
static json with_other_row(context *ctx, const json *value)
{
    json changed = *value;
    if (value->type == JSON_NUMBER)
        changed.number = value->number > 0.5 ? 0.5 * value->number : value->number + 0.4;
    if (value->type != JSON_ARRAY)
        return changed;
    changed.items = CLONE(ctx, json, value->items, value->count);
    changed.items[value->count - 1] = with_other_row(ctx, &value->items[value->count - 1]);
    return changed;
}

static json values_to_try(const sweep *in, const key_table *table, const key_rule *entry, const json *now,
                          const json *map)
{
    context *ctx = in->ctx;
    const json *samples = json_get(in->samples, text_format(ctx, "%s.%s", table->name, entry->name));
    samples = samples ? samples : json_get(in->samples, entry->name);
    if (samples && !(now && (entry->type == KEY_NUMBER || entry->type == KEY_PAIR || entry->type == KEY_VECTOR)))
        return *samples;
    json values = {.type = JSON_ARRAY};
    if (entry->type == KEY_CHOICE) {
        for (uint32_t i = 0; entry->choices[i]; i++)
            json_add(ctx, &values, NULL, json_text(entry->choices[i]));
    } else if (entry->type == KEY_BOOL) {
        for (uint32_t i = 0; i < 2; i++)
            json_add(ctx, &values, NULL, (json){.type = JSON_BOOL, .number = i});
    } else if (text_equal(entry->name, "like")) {
        for (uint32_t i = 0; map && i < map->count; i++)
            json_add(ctx, &values, NULL, json_text(map->items[i].key));
    } else if (entry->type == KEY_ROWS && now) {
        json_add(ctx, &values, NULL, with_other_row(ctx, now));
    } else if (entry->type == KEY_TEXT || entry->type == KEY_NAMES || entry->type == KEY_ROWS) {
        fail_msg("give %s.%s a value in tests/data/keys/samples.jsonc", table->name, entry->name);
    } else {
        json usual = entry->type == KEY_VECTOR ? json_vector(ctx, v3(0.2f, 0.7f, 0.4f))
                                               : json_number(fmin(fmax(entry->least + 4, 0), 0.6 * entry->most));
        json_add(ctx, &values, NULL, shifted(ctx, entry, now ? now : &usual, 1, 0));
        json_add(ctx, &values, NULL, shifted(ctx, entry, now ? now : &usual, -1, 0));
    }
    return values;
}

static uint32_t count_moves(const sweep *in, const key_rule *entry)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < in->moved.count; i++)
        count += in->moved.items[i] == entry;
    return count;
}

static void sweep_key(sweep *in, const key_table *table, const key_rule *entry, const json *written, const json *map,
                      const trail *at)
{
    context *ctx = in->ctx;
    if (!*plan_names && count_moves(in, entry) >= ENOUGH_MOVES)
        return;
    const json *now = written || !entry->fallback ? written : json_parse(ctx, bytes_of(entry->fallback), NULL);
    json values = values_to_try(in, table, entry, now, map);
    /* A value that is worked out or inherited may be the very one that is tried, and two choices may come to the same.
     * Then the next must tell. */
    bool known = entry->type != KEY_CHOICE && (written || (now && !at->inherits));
    const char *silent = NULL;
    uint32_t silences = 0;
    for (const json *value = values.items; value < values.items + values.count && !(silent && known); value++) {
        if (json_equal(value, now))
            continue;
        const char *members = nested(ctx, at, text_of(ctx, value));
        outcome result = try_change(in, table, entry, members);
        if (result == MOVED)
            *PUSH(ctx, in->moved) = entry;
        if (result == MOVED || result == WARNED)
            return;
        silences += result == SILENT;
        silent = result == SILENT ? members : silent;
    }
    /* An entry that overrides all of its model is not changed by `like`, and the bone before is the usual `after`. */
    bool may_restate = text_equal(entry->name, "like") || text_equal(entry->name, "after");
    may_restate |= *plan_names && is_among(ctx, table, entry, chancy, COUNT_OF(chancy));
    if (silences > !known && !may_restate && !is_among(ctx, table, entry, conditional, COUNT_OF(conditional))) {
        print_error("%s: %s changes nothing, with no warning\n", in->changed ? in->changed : in->base, silent);
        in->faults++;
    }
}

static void sweep_record(sweep *in, const key_table *table, const json *record, const json *map, const trail *above);

static void sweep_map(sweep *in, const key_table *table, const json *map, const trail *above)
{
    uint32_t stride = (map->count + in->most_entries - 1) / in->most_entries;
    for (uint32_t i = 0; map->type == JSON_OBJECT && i < map->count; i += stride) {
        const json *entry = &map->items[i];
        trail at = {above, entry->key, above->inherits || json_get(entry, "like")};
        if (entry->type != JSON_NULL && key_table_is_bare(table))
            sweep_key(in, table, table->keys, entry, NULL, &at);
        else if (entry->type != JSON_NULL)
            sweep_record(in, table, entry, map, &at);
    }
}

static void sweep_record(sweep *in, const key_table *table, const json *record, const json *map, const trail *above)
{
    for (const key_rule *entry = table->keys; entry->name; entry++) {
        const json *value = json_get(record, entry->name);
        value = value && value->type != JSON_NULL ? value : NULL;
        trail at = {above, entry->name, above && above->inherits};
        if ((entry->offset == NOT_STORED && !entry->table) || is_among(in->ctx, table, entry, limits, COUNT_OF(limits)))
            continue;
        if (entry->type == KEY_MAP && value)
            sweep_map(in, entry->table, value, &at);
        else if (entry->type == KEY_RECORD && value)
            sweep_record(in, entry->table, value, NULL, &at);
        else if (!entry->table)
            sweep_key(in, table, entry, value, map, &at);
    }
}

static const json *read_data(context *ctx, const char *name)
{
    return json_parse(ctx, read_file(ctx, path_in(ctx, "tests/data/keys", name)), name);
}

static void copy_data(const sweep *in, const char *name, const char *as)
{
    write_file(in->ctx, in->folder, as, read_file(in->ctx, path_in(in->ctx, "tests/data/keys", name)));
}

static sweep open_sweep(context *ctx, uint32_t most_entries)
{
    sweep made = {ctx, temporary_folder(ctx), .samples = read_data(ctx, "samples.jsonc"), most_entries};
    for (uint32_t i = 0; i < COUNT_OF(side_files); i++) {
        copy_data(&made, side_files[i], side_files[i]);
        copy_data(&made, side_files[i], text_format(ctx, "base/%s", side_files[i]));
    }
    write_file(ctx, made.folder, "no_more.jsonc", bytes_of("{\"sinew\": 1}"));
    return made;
}

/* Gives the base's values. `members` is NULL for a file of tests/data/keys. */
static json start_from(sweep *in, const char *name, const char *members)
{
    context *ctx = in->ctx;
    if (members)
        write_file(ctx, in->folder, name, bytes_of(file_text(ctx, members)));
    else
        copy_data(in, name, name);
    in->base = name;
    in->draft = build_changed(in, "", true);
    in->whole = build_changed(in, "", false);
    if (in->whole.status > SINEW_CHECK_FAILED)
        require_status(&in->whole, SINEW_OK);
    json values;
    read_creature(ctx, &(sinew_options){.path = path_in(ctx, in->folder, name)}, NEW(ctx, spec, 1), &values);
    return values;
}

static void require_all_moved(sweep *in, const key_table *table)
{
    for (const key_rule *entry = table->keys; entry->name; entry++) {
        bool moved = entry->offset == NOT_STORED || is_among(in->ctx, table, entry, conditional, COUNT_OF(conditional));
        if (is_among(in->ctx, table, entry, limits, COUNT_OF(limits)))
            continue;
        moved |= count_moves(in, entry) > 0;
        if (entry->table) {
            require_all_moved(in, entry->table);
        } else if (!moved) {
            print_error("no change to %s.%s gave other bytes; give it a use in tests/data/keys\n", table->name,
                        entry->name);
            *PUSH(in->ctx, in->moved) = entry;
            in->faults++;
        }
    }
}

static void sweep_clip_from_file(sweep *in)
{
    context *ctx = in->ctx;
    write_file(ctx, in->folder, "actor.gltf", scene_as_gltf(ctx, actor_scene(ctx, &(actor){0})));
    write_file(ctx, in->folder, "other.gltf", scene_as_gltf(ctx, actor_scene(ctx, &(actor){.units = 100})));
    json values =
        start_from(in, "walker.jsonc",
                   "'extends': 'humanoid', 'budget': {'triangles': 2400, 'texture': 64},"
                   "'motion': {'clips': {'idle': null, 'walk': null, 'run': null, 'attack': null, 'hit': null,"
                   "'death': null, 'act': {'file': 'actor.gltf', 'map': {'Head': 'Head'}}}}");
    sweep_map(in, &clip_choice_keys, json_path(ctx, &values, "motion.clips"),
              &(trail){&(trail){NULL, "motion"}, "clips"});
}

#define BRIEFLY ", 'motion': {'set': null, 'clips': {'idle': {'use': 'pant', 'frames': 2}}}"

static void sweep_mesh_base(sweep *in, const char *members)
{
    const json values = start_from(in, "model.jsonc", members);
    sweep_record(in, &mesh_keys, json_get(&values, "mesh"), NULL, &(trail){NULL, "mesh"});
    if (json_get(&values, "skeleton"))
        sweep_map(in, &line_keys, json_get(&values, "skeleton"), &(trail){NULL, "skeleton"});
}

static void sweep_meshes(sweep *in)
{
    write_file(in->ctx, in->folder, "beast.glb", marionette_glb(in->ctx, (marionette){0}));
    write_file(in->ctx, in->folder, "other.glb", marionette_glb(in->ctx, (marionette){.mid_stride = true}));
    sweep_mesh_base(in, "'mesh': {'file': 'beast.glb', 'rig': 'new'}" BRIEFLY);
    sweep_mesh_base(
        in, "'mesh': {'file': 'beast.glb'}, 'skeleton': {'spine': {'is': 'spine', 'bones': ['Rump', 'Loin', 'Ribs']},"
            "'hind': {'is': 'leg', 'bones': ['Haunch.L', 'Gaskin.L', 'Hock.L'], 'right_bones': ['Haunch.R', "
            "'Gaskin.R', 'Hock.R']}}" BRIEFLY);
    sweep_mesh_base(in, "'mesh': {'file': 'beast.glb', 'rig': 'new'}, 'skeleton': {"
                        "'spine': {'is': 'spine', 'joints': [[0, 0.66, -0.36], [0, 0.66, 0], [0, 0.7, 0.36]]},"
                        "'hind': {'is': 'leg', 'joints': [[0.11, 0.62, -0.3], [0.12, 0.4, -0.22], [0.12, 0.19, -0.34], "
                        "[0.12, 0.08, -0.32], [0.12, 0.02, -0.3]]}}" BRIEFLY);
}

static void sweep_gear(sweep *in)
{
    static const char *const bases[] = {"'holds': {'right': {'use': 'club', 'colours': {'wood': [0.2, 0.1, 0.1]}}}, "
                                        "'sockets': {'Back': {'on': 'Spine'}}",
                                        "'holds': {'left': {'use': 'club', 'file': 'beast.glb'}}"};
    for (uint32_t i = 0; i < COUNT_OF(bases); i++) {
        const json values = start_from(
            in, "armed.jsonc",
            text_format(in->ctx,
                        "'extends': 'humanoid', 'budget': {'triangles': 12000, 'texture': 64}, %s, 'motion': {'clips': "
                        "{'walk': null, 'run': null, 'attack': null, 'hit': null, 'death': null}}",
                        bases[i]));
        sweep_record(in, key_named(&creature_keys, "holds")->table, json_get(&values, "holds"), NULL,
                     &(trail){NULL, "holds"});
        if (!i)
            sweep_map(in, key_named(&creature_keys, "sockets")->table, json_get(&values, "sockets"),
                      &(trail){NULL, "sockets"});
    }
}

static void sweep_clothes(sweep *in)
{
    const json values = start_from(in, "dressed.jsonc",
                                   "'extends': 'humanoid', 'wears': {'bracers': {}}, 'motion': {'clips': "
                                   "{'walk': null, 'run': null, 'attack': null, 'hit': null, 'death': null}}");
    sweep_map(in, key_named(&creature_keys, "wears")->table, json_get(&values, "wears"), &(trail){NULL, "wears"});
}

static void sweep_fur(sweep *in)
{
    const json values = start_from(in, "furry.jsonc", NULL);
    sweep_map(in, key_named(&creature_keys, "fur")->table, json_get(&values, "fur"), &(trail){NULL, "fur"});
}

static void every_key_gives_other_bytes_or_a_warning(context *ctx)
{
    static const key_table *const tables[] = {&clip_keys, &clip_keys, &clip_keys, &clip_keys, &manner_keys, &more_keys};
    sweep work = open_sweep(ctx, 1000);
    json values = start_from(&work, "balls.jsonc", NULL);
    sweep_map(&work, key_named(&creature_keys, "balls")->table, json_get(&values, "balls"), &(trail){NULL, "balls"});
    sweep_key(&work, &motion_keys, key_named(&motion_keys, "floats"), NULL, NULL,
              &(trail){&(trail){NULL, "motion"}, "floats"});
    sweep_clip_from_file(&work);
    sweep_meshes(&work);
    sweep_gear(&work);
    sweep_clothes(&work);
    sweep_fur(&work);
    values = start_from(&work, "creature.jsonc", NULL);
    sweep_record(&work, &creature_keys, &values, NULL, NULL);
    for (uint32_t i = 0; i < COUNT_OF(side_files); i++) {
        work.changed = side_files[i];
        sweep_record(&work, tables[i], read_data(ctx, side_files[i]), NULL, NULL);
        copy_data(&work, side_files[i], side_files[i]);
    }
    require_all_moved(&work, &creature_keys);
    for (uint32_t i = 0; i < COUNT_OF(tables); i++)
        require_all_moved(&work, tables[i]);
    assert_int_equal(work.faults, 0);
}

static void every_key_of_a_plan_gives_other_bytes_or_a_warning(context *ctx)
{
    sweep work = open_sweep(ctx, ENTRIES_OF_A_PLAN);
    for (char **plan = plan_names; *plan; plan++) {
        json values =
            start_from(&work, text_format(ctx, "%s.jsonc", *plan),
                       text_format(ctx, "'extends': '%s', 'budget': {'triangles': 4000, 'texture': 512}", *plan));
        sweep_record(&work, &creature_keys, &values, NULL, NULL);
    }
    assert_int_equal(work.faults, 0);
}

int main(int count, char **words)
{
    const struct CMUnitTest sample[] = {TEST(every_key_gives_other_bytes_or_a_warning)},
                            wide[] = {TEST(every_key_of_a_plan_gives_other_bytes_or_a_warning)};
    plan_names = words + 1;
    return count > 1 ? cmocka_run_group_tests(wide, NULL, NULL) : cmocka_run_group_tests(sample, NULL, NULL);
}
