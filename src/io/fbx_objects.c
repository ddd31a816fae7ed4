#include "io/fbx_objects.h"

enum { LONGEST_NAME = 1024, FIRST_PROPERTY_VALUE = 4 };

static const char *const class_names[FBX_CLASS_COUNT] = {
    "Model",          "AnimationStack", "AnimationLayer", "AnimationCurveNode",
    "AnimationCurve", "Deformer",       "Pose",           "Constraint"};

static fbx_class class_called(bytes name)
{
    fbx_class found = FBX_MODEL;
    while (found < FBX_CLASS_COUNT && !fbx_is(name, class_names[found]))
        found++;
    return found;
}

static fbx_object **slot_of(const fbx_objects *in, uint64_t id)
{
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15ULL, mask = (1ULL << in->table_bits) - 1;
    uint64_t slot = id * golden_ratio >> (64 - in->table_bits);
    for (; in->table[slot] && in->table[slot]->id != id; slot = (slot + 1) & mask)
        fbx_spend(in->file, 1);
    return &in->table[slot];
}

fbx_object *fbx_object_find(const fbx_objects *in, uint64_t id)
{
    return *slot_of(in, id);
}

static void find_templates(fbx_file *file, const fbx_record **templates)
{
    const fbx_record *definitions = fbx_child(file, &file->root, "Definitions");
    for (const fbx_record *each = fbx_child(file, definitions, "ObjectType"); each; each = each->next) {
        fbx_class class = class_called(fbx_value_at(file, each, 0).text);
        if (class < FBX_CLASS_COUNT)
            templates[class] = fbx_child(file, each, "PropertyTemplate");
    }
}

static void read_objects(fbx_objects *into, const fbx_record *first)
{
    fbx_file *file = into->file;
    const fbx_record *templates[FBX_CLASS_COUNT] = {0};
    fbx_object *last[FBX_CLASS_COUNT] = {0};
    uint32_t count = 1;
    find_templates(file, templates);
    for (const fbx_record *each = first; each; each = each->next)
        count++;
    while (1U << into->table_bits < 2 * count)
        into->table_bits++;
    into->table = TEMP(file->ctx, fbx_object *, (size_t)1 << into->table_bits);
    *slot_of(into, 0) = &into->root;
    for (const fbx_record *each = first; each; each = each->next) {
        fbx_class class = class_called(each->name);
        fbx_spend(file, 1);
        if (class == FBX_CLASS_COUNT)
            continue;
        uint64_t id = fbx_value_at(file, each, 0).whole;
        fbx_object **slot = slot_of(into, id);
        if (*slot) /* Some writers repeat an object, or spell out the root. */
            continue;
        *slot = TEMP(file->ctx, fbx_object, 1);
        **slot = (fbx_object){each, templates[class], class, id, .node = NONE};
        *(last[class] ? &last[class]->next : &into->first[class]) = *slot;
        last[class] = *slot;
        into->counts[class]++;
    }
}

static void read_links(fbx_objects *into, const fbx_record *first)
{
    fbx_file *file = into->file;
    uint32_t count = 0;
    for (const fbx_record *each = first; each; each = each->next)
        count++;
    fbx_link *links = TEMP(file->ctx, fbx_link, count), *link = links;
    for (const fbx_record *each = first; each; each = each->next) {
        bytes rest = each->values, kind = fbx_take_value(file, &rest).text;
        if (!fbx_is(kind, "OO") && !fbx_is(kind, "OP"))
            continue;
        link->source = fbx_object_find(into, fbx_take_value(file, &rest).whole);
        link->target = fbx_object_find(into, fbx_take_value(file, &rest).whole);
        link->property = fbx_is(kind, "OP") ? fbx_take_value(file, &rest).text : (bytes){0};
        link += link->source && link->target && link->source != &into->root;
    }
    while (link > links) {
        link--;
        link->next_in = link->target->in;
        link->next_out = link->source->out;
        link->target->in = link->source->out = link;
    }
}

/* FBX 2019.5 brought a coarser tick. A file that may use it says which it does. */
static double ticks_a_second(fbx_file *file)
{
    enum { FIRST_HEADER_WITH_A_CHOICE = 1004, CHOICE_OF_OLD_TICKS = 127, FIRST_VERSION_WITH_NEW_TICKS = 8000 };
    const fbx_record *header = fbx_child(file, &file->root, "FBXHeaderExtension");
    const fbx_record *choice = fbx_child(file, fbx_child(file, header, "OtherFlags"), "TCDefinition");
    bool is_old = file->version < FIRST_VERSION_WITH_NEW_TICKS;
    if (choice &&
        fbx_value_at(file, fbx_child(file, header, "FBXHeaderVersion"), 0).whole >= FIRST_HEADER_WITH_A_CHOICE)
        is_old = fbx_value_at(file, choice, 0).whole == CHOICE_OF_OLD_TICKS;
    return is_old ? 46186158000.0 : 141120000.0;
}

fbx_objects *fbx_objects_read(fbx_file *file)
{
    fbx_objects *read = TEMP(file->ctx, fbx_objects, 1);
    read->file = file;
    read->settings = fbx_child(file, &file->root, "GlobalSettings");
    read->ticks_a_second = ticks_a_second(file);
    read_objects(read, fbx_child(file, &file->root, "Objects")->child);
    read_links(read, fbx_child(file, &file->root, "Connections")->child);
    return read;
}

/* Binary files have the name, a 0, a 1 and the class. Text has the class, two colons and the name. */
static bytes without_class(const fbx_file *file, bytes name)
{
    const char *mark = file->is_binary ? "\0\1" : "::";
    for (size_t i = 0; i + 1 < name.size; i++)
        if (memcmp(name.data + i, mark, 2) == 0)
            return file->is_binary ? (bytes){name.data, i} : (bytes){name.data + i + 2, name.size - i - 2};
    return name;
}

const char *fbx_object_name(fbx_file *file, const fbx_object *object)
{
    static const char escaped_quote[] = "&quot;";
    const size_t escape_size = strlen(escaped_quote);
    bytes name = fbx_value_at(file, object->record, 1).text;
    name = without_class(file, (bytes){name.data, name.size < LONGEST_NAME ? name.size : LONGEST_NAME});
    buffer text = {0};
    for (size_t i = 0; i < name.size;) {
        const char *at = (const char *)name.data + i;
        if (!file->is_binary && name.size - i >= escape_size && memcmp(at, escaped_quote, escape_size) == 0) {
            buffer_add_text(file->ctx, &text, "\"");
            i += escape_size;
        } else {
            i += buffer_add_utf8_or_latin1(file->ctx, &text, at, (const char *)name.data + name.size);
        }
    }
    return text.size ? buffer_text(&text) : "";
}

bytes fbx_object_type(fbx_file *file, const fbx_object *object)
{
    return fbx_value_at(file, object->record, 2).text;
}

/* A property is a record of its name, two type names, its flags, and then its numbers. */
static bool read_numbers(fbx_file *file, const fbx_record *owner, const char *name, double *numbers, uint32_t count)
{
    const fbx_record *each = fbx_child(file, fbx_child(file, owner, "Properties70"), "P");
    for (; each && !fbx_is(fbx_value_at(file, each, 0).text, name); each = each->next)
        fbx_spend(file, 1);
    bytes rest = each ? each->values : (bytes){0};
    for (uint32_t i = 0; each && i < FIRST_PROPERTY_VALUE + count; i++) {
        fbx_value value = fbx_take_value(file, &rest);
        if (i >= FIRST_PROPERTY_VALUE && value.kind == FBX_NUMBER)
            numbers[i - FIRST_PROPERTY_VALUE] = value.number;
    }
    return each != NULL;
}

static void read_property(fbx_file *file, const fbx_object *object, const char *name, double *numbers, uint32_t count)
{
    if (!read_numbers(file, object->record, name, numbers, count))
        read_numbers(file, object->defaults, name, numbers, count);
    for (uint32_t i = 0; i < count; i++)
        if (!fbx_is_finite(numbers[i]))
            fbx_fail_not_finite(file, object->id ? fbx_object_name(file, object) : name);
}

double fbx_property(fbx_file *file, const fbx_object *object, const char *name, double otherwise)
{
    read_property(file, object, name, &otherwise, 1);
    return otherwise;
}

vec3 fbx_property_vector(fbx_file *file, const fbx_object *object, const char *name, vec3 otherwise)
{
    double numbers[] = {otherwise.x, otherwise.y, otherwise.z};
    read_property(file, object, name, numbers, COUNT_OF(numbers));
    return v3((float)numbers[0], (float)numbers[1], (float)numbers[2]);
}

double fbx_setting(const fbx_objects *of, const char *name, double otherwise)
{
    return fbx_property(of->file, &(fbx_object){of->settings}, name, otherwise);
}
