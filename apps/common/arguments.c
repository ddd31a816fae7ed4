#include "common/command.h"
#include "common/system.h"

const flag build_flags[] = {
    {"--threads", "N", "threads to use (default: one for each core)"},
    {"--triangles", "N", "the triangle budget, in place of the file's"},
    {"--texture", "N", "the texture's side in texels, in place of the file's"},
    {"--draft", NULL, "coarse mesh, rig and vertex colours; no textures, clips or checks"},
    {"--clip", "NAME=PATH[#CLIP]", "take the clip NAME from a glTF, BVH or FBX file; may be repeated"},
    {"--set", "KEY.PATH=VALUE", "override one value of the creature file; may be repeated"},
    {"--unlimited", NULL, "build it even if that takes over a minute of work or 2 GiB"},
    {NULL},
};

static const flag help_flags[] = {{"--help"}, {"-h"}, {NULL}};

static const flag *find_flag(context *ctx, const command *of, const char *name)
{
    const flag *const tables[] = {of->flags, of->builds ? build_flags : NULL, help_flags};
    LIST(const char *) known = {0};
    for (uint32_t i = 0; i < COUNT_OF(tables); i++) {
        for (const flag *one = tables[i]; one && one->name; one++) {
            if (text_equal(one->name, name))
                return tables[i] == help_flags ? help_flags : one;
            *PUSH(ctx, known) = one->name;
        }
    }
    fail(ctx, NOWHERE, "usage.flag", "sinew %s has no flag \"%s\"; %s", of->name, name,
         text_suggest(ctx, name, known.items, known.count));
}

/* Gives how many words the flag took. */
static uint32_t take_flag(context *ctx, const command *of, const char *word, const char *next, arguments *into)
{
    const char *equals = strchr(word, '=');
    const flag *found = find_flag(ctx, of, equals ? text_copy(ctx, word, (size_t)(equals - word)) : word);
    const char *value = equals ? equals + 1 : next;
    if (!found->value && equals)
        fail(ctx, NOWHERE, "usage.value", "%s takes no value; write it alone", found->name);
    if (found->value && (!value || !value[0] || (!equals && text_starts_with(value, "--"))))
        fail(ctx, NOWHERE, "usage.value", "%s needs a value; write %s %s", found->name, found->name, found->value);
    *PUSH(ctx, into->flags) = (given_flag){found->name, found->value ? value : ""};
    return found->value && !equals ? 2 : 1;
}

arguments arguments_parse(context *ctx, const command *of, const char *const *words, uint32_t count)
{
    arguments given = {.words = words};
    bool only_files = false;
    for (uint32_t i = 1; i < count;) {
        if (only_files || words[i][0] != '-' || !words[i][1]) {
            *PUSH(ctx, given.files) = words[i++];
        } else if (text_equal(words[i], "--")) {
            only_files = true;
            i++;
        } else {
            i += take_flag(ctx, of, words[i], i + 1 < count ? words[i + 1] : NULL, &given);
        }
    }
    if (flag_given(&given, "--help"))
        return given;
    if (given.files.count < of->least_files)
        fail(ctx, NOWHERE, "usage.files", "a file is missing; write sinew %s %s", of->name, of->usage);
    if (given.files.count > of->most_files)
        fail(ctx, NOWHERE, "usage.files", "\"%s\" is one file too many; write sinew %s %s",
             given.files.items[of->most_files], of->name, of->usage);
    return given;
}

const char *flag_text(const arguments *given, const char *name, const char *fallback)
{
    for (uint32_t i = given->flags.count; i-- > 0;)
        if (text_equal(given->flags.items[i].name, name))
            return given->flags.items[i].value;
    return fallback;
}

bool flag_given(const arguments *given, const char *name)
{
    return flag_text(given, name, NULL) != NULL;
}

static bool read_number(const char *text, double least, double most, double *value)
{
    const char *end = text + strlen(text);
    return number_parse(text, end, value) == end && *value >= least && *value <= most;
}

double flag_number(context *ctx, const arguments *given, const char *name, double least, double most, double fallback)
{
    const char *text = flag_text(given, name, NULL);
    double value = fallback;
    if (text && !read_number(text, least, most, &value))
        fail(ctx, NOWHERE, "usage.value", "%s cannot be \"%s\"; give a number from %s to %s", name, text,
             text_number(ctx, least), text_number(ctx, most));
    return value;
}

uint32_t flag_count(context *ctx, const arguments *given, const char *name, uint32_t least, uint32_t most,
                    uint32_t fallback)
{
    const char *text = flag_text(given, name, NULL);
    double value = fallback;
    if (text && (!read_number(text, least, most, &value) || value != (uint32_t)value))
        fail(ctx, NOWHERE, "usage.value", "%s cannot be \"%s\"; give a whole number from %u to %u", name, text, least,
             most);
    return (uint32_t)value;
}

const char *const *flag_all(context *ctx, const arguments *given, const char *name, uint32_t *count)
{
    LIST(const char *) values = {0};
    for (uint32_t i = 0; i < given->flags.count; i++)
        if (text_equal(given->flags.items[i].name, name))
            *PUSH(ctx, values) = given->flags.items[i].value;
    *count = values.count;
    return values.items;
}

static sinew_vectors chosen_vectors(context *ctx)
{
    const char *name = system_variable("SINEW_VECTORS");
    if (!name || !name[0])
        return SINEW_VECTORS_BEST;
    if (text_equal(name, "portable"))
        return SINEW_VECTORS_PORTABLE;
    if (text_equal(name, "avx2"))
        return SINEW_VECTORS_AVX2;
    fail(ctx, NOWHERE, "usage.value", "SINEW_VECTORS cannot be \"%s\"; set it to portable or avx2, or unset it", name);
}

sinew_options build_options(context *ctx, const arguments *given, const char *path)
{
    /* The budgets' real ranges belong to the creature file's keys, and the library holds these to them. */
    enum { MOST_THREADS_ASKED = 1024, MOST_BUDGET = 1000000000 };
    /* These are the user's own files. */
    sinew_options options = {.size = sizeof options, .path = path, .draft = flag_given(given, "--draft"), .root = "/"};
    options.threads = flag_count(ctx, given, "--threads", 1, MOST_THREADS_ASKED, 0);
    options.triangles = flag_count(ctx, given, "--triangles", 1, MOST_BUDGET, 0);
    options.texture = flag_count(ctx, given, "--texture", 1, MOST_BUDGET, 0);
    options.sets = flag_all(ctx, given, "--set", &options.set_count);
    options.clips = flag_all(ctx, given, "--clip", &options.clip_count);
    bool unlimited = flag_given(given, "--unlimited");
    options.most_milliseconds = unlimited ? SINEW_NONE : SINEW_FILE_MILLISECONDS;
    options.most_mebibytes = unlimited ? SINEW_NONE : SINEW_FILE_MEBIBYTES;
    options.vectors = chosen_vectors(ctx);
    return options;
}
