/* Formulas in recipes. Arithmetic on lists goes item by item, and a number stands for a list of itself. */
#include "base/text.h"
#include "compile/recipe/recipe.h"

enum { MOST_ARGUMENTS = 3 };

typedef struct reader {
    drawing *now;
    const char *whole, *next;
    place at;
} reader;

static _Noreturn void fail_formula(const reader *in, const char *what)
{
    fail(in->now->ctx, in->at, "recipe.formula", "%s at \"%.20s\" in \"%s\"; mend the recipe", what, in->next,
         in->whole);
}

static bool take(reader *in, char wanted)
{
    in->next += strspn(in->next, " ");
    bool found = *in->next == wanted;
    in->next += found;
    return found;
}

static double item_of(const reader *in, const json *value, uint32_t index)
{
    const json *item = value->type == JSON_ARRAY ? json_at(value, index) : value;
    if (!item || (item->type != JSON_NUMBER && item->type != JSON_BOOL))
        fail_formula(in, "a number is missing");
    return item->number;
}

static double roll(drawing *now)
{
    return dice_between(&now->luck, 0, 1);
}

/* One channel of a hue, saturation and value as a screen shows them, in linear light. */
static double channel_of(const double *hsv, uint32_t channel)
{
    double turn = hsv[0] / 60 + 5 - 2.0 * channel;
    float sector = (float)(turn - 6 * floor(turn / 6));
    float missing = clamp(lesser(sector, 4 - sector), 0, 1) * clamp((float)hsv[1], 0, 1);
    return power(clamp((float)hsv[2], 0, 1) * (1 - missing), 2.2f);
}

static double operate(char sign, double a, double b, double luck)
{
    switch (sign) {
    case '|':
        return a != 0 || b != 0;
    case '&':
        return a != 0 && b != 0;
    case '<':
        return a < b;
    case '>':
        return a > b;
    case '=':
        return a == b;
    case '~':
        return a + (b - a) * luck;
    case '+':
        return a + b;
    case '-':
        return a - b;
    case '*':
        return a * b;
    default:
        return a / b;
    }
}

static json combine(reader *in, char sign, json a, json b)
{
    if (sign == '=' && (a.type == JSON_STRING || b.type == JSON_STRING))
        return json_number(text_equal(a.text, b.text));
    double luck = sign == '~' ? roll(in->now) : 0;
    json list = {.type = JSON_ARRAY};
    for (uint32_t i = 0; i < greater_count(greater_count(a.count, b.count), 1); i++) {
        double left = item_of(in, &a, i), right = item_of(in, &b, i), result = operate(sign, left, right, luck);
        if (!isfinite(result))
            fail_formula(in, "a division by zero");
        if (!a.count && !b.count)
            return json_number(result);
        json_add(in->now->ctx, &list, NULL, json_number(result));
    }
    return list;
}

static json call(reader *in, const char *name, const json *given)
{
    if (text_equal(name, "if") && given->count == 3)
        return given->items[item_of(in, given, 0) != 0 ? 1 : 2];
    double x[MOST_ARGUMENTS] = {0};
    for (uint32_t i = 0; i < lesser_count(given->count, MOST_ARGUMENTS); i++)
        x[i] = item_of(in, given, i);
    const char *signature = text_format(in->now->ctx, "%s/%u", name, given->count);
    if (text_equal(signature, "chance/1"))
        return json_number(roll(in->now) < x[0]);
    if (text_equal(signature, "whole/2"))
        return json_number(floor(x[0] + (x[1] - x[0] + 1) * roll(in->now)));
    if (text_equal(signature, "spread/2"))
        return json_number(x[0] * power((float)(x[1] / x[0]), (float)roll(in->now)));
    if (text_equal(signature, "min/2") || text_equal(signature, "max/2"))
        return json_number((x[0] < x[1]) == (name[1] == 'i') ? x[0] : x[1]);
    if (text_equal(signature, "pow/2"))
        return json_number(power((float)x[0], (float)x[1]));
    if (text_equal(signature, "sin/1") || text_equal(signature, "cos/1"))
        return json_number((name[0] == 's' ? sine : cosine)((float)x[0] * DEGREE));
    if (text_equal(signature, "round/1"))
        return json_number(floor(x[0] + 0.5));
    if (text_equal(signature, "hsv/3"))
        return json_vector(in->now->ctx, v3((float)channel_of(x, 0), (float)channel_of(x, 1), (float)channel_of(x, 2)));
    fail_formula(in, text_format(in->now->ctx, "no function \"%s\" takes %u values", name, given->count));
}

static json read_level(reader *in, uint32_t level);

static json read_list(reader *in, char closer)
{
    json list = {.type = JSON_ARRAY};
    do
        json_add(in->now->ctx, &list, NULL, read_level(in, 0));
    while (take(in, ','));
    if (!take(in, closer))
        fail_formula(in, "a bracket is left open");
    return list;
}

static json read_term(reader *in)
{
    context *ctx = in->now->ctx;
    if (take(in, '-'))
        return combine(in, '-', json_number(0), read_term(in));
    if (take(in, '!'))
        return combine(in, '=', json_number(0), read_term(in));
    if (take(in, '['))
        return read_list(in, ']');
    if (take(in, '('))
        return read_list(in, ')').items[0];
    bool quoted = take(in, '\'');
    size_t length = quoted ? strcspn(in->next, "'") : strspn(in->next, "abcdefghijklmnopqrstuvwxyz_");
    if (!quoted && !length) {
        double number = 0;
        const char *end = number_parse(in->next, in->next + strlen(in->next), &number);
        if (!end)
            fail_formula(in, "a value is missing");
        in->next = end;
        return json_number(number);
    }
    const char *word = text_copy(ctx, in->next, length);
    in->next += length;
    if (quoted && take(in, '\''))
        return json_text(word);
    if (take(in, '(')) {
        json given = read_list(in, ')');
        return call(in, word, &given);
    }
    const json *known = json_get(&in->now->variables, word);
    if (!known)
        fail_formula(in, text_format(ctx, "\"%s\" has no value yet", word));
    return *known;
}

static json read_level(reader *in, uint32_t level)
{
    static const char *const signs[] = {"|", "&", "<>=", "~", "+-", "*/"};
    if (level == COUNT_OF(signs))
        return read_term(in);
    json value = read_level(in, level + 1);
    for (;;) {
        in->next += strspn(in->next, " ");
        char sign = *in->next;
        if (!sign || !strchr(signs[level], sign))
            return value;
        in->next++;
        json right = read_level(in, level + 1);
        value = combine(in, sign, value, right);
    }
}

json formula_value(drawing *now, const char *text, place at)
{
    reader in = {now, text, text, at};
    json value = read_level(&in, 0);
    if (*in.next)
        fail_formula(&in, "an operator is missing");
    return value;
}
