#include "base/text.h"

#include <math.h>
#include <stdio.h>

void buffer_reserve(context *ctx, buffer *to, size_t more)
{
    if (to->data && to->size + more < to->capacity)
        return;
    size_t needed = to->size + more + 1, doubled = 2 * to->capacity + 64;
    to->capacity = needed > doubled ? needed : doubled;
    to->data = WIDEN(ctx, uint8_t, to->data, to->size, to->capacity);
}

void buffer_add(context *ctx, buffer *to, const void *data, size_t size)
{
    buffer_reserve(ctx, to, size);
    if (size)
        memcpy(to->data + to->size, data, size);
    to->size += size;
}

void buffer_add_text(context *ctx, buffer *to, const char *text)
{
    buffer_add(ctx, to, text, strlen(text));
}

void buffer_add_character(context *ctx, buffer *to, uint32_t code_point)
{
    static const uint8_t leads[] = {0, 0, 0xc0, 0xe0, 0xf0};
    if (code_point >> 11 == 0x1b)
        code_point = 0xfffd; /* half of a surrogate pair */
    size_t size = 1U + (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
    uint8_t encoded[4];
    for (size_t i = size - 1; i > 0; i--, code_point >>= 6)
        encoded[i] = (uint8_t)(0x80 | (code_point & 0x3f));
    encoded[0] = (uint8_t)(leads[size] | code_point);
    buffer_add(ctx, to, encoded, size);
}

size_t buffer_add_utf8_or_latin1(context *ctx, buffer *to, const char *text, const char *end)
{
    size_t size = text_character_size(text, end);
    buffer_add_character(ctx, to, size ? text_code_point(text, size) : (uint8_t)*text);
    return size ? size : 1;
}

void buffer_format(context *ctx, buffer *to, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = text_format_list(ctx, format, arguments);
    va_end(arguments);
    buffer_add_text(ctx, to, text);
}

const char *buffer_text(const buffer *from)
{
    return from->data ? (const char *)from->data : "";
}

bytes buffer_bytes(const buffer *from)
{
    return (bytes){(const uint8_t *)buffer_text(from), from->size};
}

char *text_copy(context *ctx, const char *text, size_t length)
{
    return WIDEN(ctx, char, text, length, length + 1);
}

char *text_format_list(context *ctx, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    size_t size = length > 0 ? (size_t)length + 1 : 1;
    char *text = NEW(ctx, char, size);
    (void)vsnprintf(text, size, format, arguments);
    return text;
}

char *text_format(context *ctx, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = text_format_list(ctx, format, arguments);
    va_end(arguments);
    return text;
}

/* What "%.*g" gives, many times faster. False for a number that needs an exponent, or is too near a tie to round. */
static bool print_plainly(char *into, double value, int digits)
{
    static const double tens[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8, 1e9,
                                  1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18};
    double size = fabs(value);
    if (digits < 1 || digits > 15 || !(size == 0 || (size > 1.001e-4 && size < tens[digits] - 1)))
        return false;
    int decimals = 0;
    while (size > 0 && size * tens[decimals] < tens[digits - 1])
        decimals++;
    double scaled = size * tens[decimals];
    uint64_t whole = (uint64_t)(scaled + 0.5);
    if (fabs(scaled - (double)whole) > 0.5 - 3e-16 * scaled)
        return false;
    for (; decimals && whole % 10 == 0; decimals--)
        whole /= 10;
    char text[NUMBER_TEXT_SIZE] = {0}, *first = text + NUMBER_TEXT_SIZE - 1;
    for (; whole || decimals >= 0; whole /= 10) {
        *--first = (char)('0' + whole % 10);
        if (--decimals == 0)
            *--first = '.';
    }
    if (value < 0)
        *--first = '-';
    memcpy(into, first, (size_t)(text + NUMBER_TEXT_SIZE - first));
    return true;
}

char *number_print(char into[NUMBER_TEXT_SIZE], double value, int digits)
{
    if (print_plainly(into, value, digits))
        return into;
    char local[NUMBER_TEXT_SIZE];
    (void)snprintf(local, sizeof local, "%.*g", digits, value == 0 ? 0.0 : value);
    /* Whatever stands between the digits is the locale's decimal mark. */
    size_t length = 0;
    for (const char *at = local; *at; at++) {
        if (strchr("0123456789+-einfa", *at))
            into[length++] = *at;
        else if (length && into[length - 1] != '.')
            into[length++] = '.';
    }
    into[length] = 0;
    return into;
}

const char *text_number(context *ctx, double value)
{
    return number_print(NEW(ctx, char, NUMBER_TEXT_SIZE), value, fabs(value) < 9999 ? 4 : 10);
}

const char *text_rounded(context *ctx, double value)
{
    return text_number(ctx, round(100 * value) / 100);
}

static bool is_digit_at(const char *at, const char *end)
{
    return at < end && *at >= '0' && *at <= '9';
}

static double times_power_of_ten(double value, int exponent)
{
    for (; exponent > 22; exponent -= 22)
        value *= 1e22;
    for (; exponent < -22; exponent += 22)
        value /= 1e22;
    double power = 1;
    for (int i = exponent < 0 ? -exponent : exponent; i > 0; i--)
        power *= 10;
    return exponent < 0 ? value / power : value * power;
}

static const char *parse_exponent(const char *at, const char *end, int *exponent)
{
    if (at == end || (*at != 'e' && *at != 'E'))
        return at;
    const char *digits = at + 1 + (at + 1 < end && (at[1] == '-' || at[1] == '+'));
    if (!is_digit_at(digits, end))
        return at;
    int written = 0;
    for (; is_digit_at(digits, end); digits++)
        written = written < 1000 ? 10 * written + (*digits - '0') : written;
    *exponent += at[1] == '-' ? -written : written;
    return digits;
}

const char *number_parse(const char *text, const char *end, double *value)
{
    bool negative = text < end && *text == '-', in_fraction = false, any = false;
    const char *at = text + (text < end && (*text == '-' || *text == '+'));
    uint64_t mantissa = 0;
    int exponent = 0;
    for (; is_digit_at(at, end) || (at < end && *at == '.' && !in_fraction); at++) {
        if (*at == '.') {
            in_fraction = true;
            continue;
        }
        any = true;
        if (mantissa < UINT64_MAX / 10 - 9) {
            mantissa = 10 * mantissa + (uint64_t)(*at - '0');
            exponent -= in_fraction && exponent > -10000;
        } else {
            exponent += !in_fraction && exponent < 10000;
        }
    }
    if (!any)
        return NULL;
    at = parse_exponent(at, end, &exponent);
    /* So that 1.50 and 15e-1 round alike. */
    for (; mantissa && mantissa % 10 == 0; mantissa /= 10)
        exponent++;
    double size = times_power_of_ten((double)mantissa, exponent);
    *value = negative ? -size : size;
    return at;
}

const char *text_printable(context *ctx, const char *text)
{
    char *copy = text_copy(ctx, text, strlen(text));
    for (uint8_t *at = (uint8_t *)copy; *at; at++) {
        if (at[0] == 0xc2 && at[1] >= 0x80 && at[1] < 0xa0)
            at[0] = at[1] = '?';
        if (*at < ' ' || *at == 0x7f)
            *at = '?';
    }
    return copy;
}

uint32_t text_code_point(const char *text, size_t size)
{
    const uint8_t *at = (const uint8_t *)text;
    uint32_t code_point = size > 1 ? at[0] & (0x7fU >> size) : at[0];
    for (size_t i = 1; i < size; i++)
        code_point = code_point << 6 | (at[i] & 0x3fU);
    return code_point;
}

size_t text_character_size(const char *text, const char *end)
{
    const uint8_t *at = (const uint8_t *)text;
    if (at[0] < 0x80)
        return 1;
    size_t size = 2U + (at[0] >= 0xe0) + (at[0] >= 0xf0);
    if (at[0] < 0xc2 || at[0] > 0xf4 || (size_t)(end - text) < size)
        return 0;
    for (size_t i = 1; i < size; i++)
        if (at[i] >> 6 != 2)
            return 0;
    uint32_t code_point = text_code_point(text, size);
    bool overlong = (size == 3 && code_point < 0x800) || (size == 4 && code_point < 0x10000);
    return overlong || code_point >> 11 == 0x1b || code_point > 0x10ffff ? 0 : size;
}

bool text_starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

bool text_mentions(const char *text, const char *word)
{
    for (; *text; text++) {
        size_t same = 0;
        while (word[same] && (text[same] == word[same] || (text[same] | ('a' - 'A')) == word[same]))
            same++;
        if (!word[same])
            return true;
    }
    return false;
}

bool text_ends_with(const char *text, const char *ending)
{
    size_t length = strlen(text), wanted = strlen(ending);
    return length >= wanted && strcmp(text + length - wanted, ending) == 0;
}

/* Edits between two words, where letter case is free and swapping neighbours is one. */
static uint32_t edit_distance(const char *a, const char *b)
{
    enum { LONGEST = 40 };
    size_t rows = strlen(a), columns = strlen(b);
    if (rows > LONGEST || columns > LONGEST)
        return NONE;
    uint32_t cost[LONGEST + 1][LONGEST + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            uint32_t best = (uint32_t)(i + j);
            if (i && j) {
                best = cost[i - 1][j - 1] + ((a[i - 1] | 32) != (b[j - 1] | 32));
                best = cost[i - 1][j] + 1 < best ? cost[i - 1][j] + 1 : best;
                best = cost[i][j - 1] + 1 < best ? cost[i][j - 1] + 1 : best;
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1] && cost[i - 2][j - 2] + 1 < best)
                best = cost[i - 2][j - 2] + 1;
            cost[i][j] = best;
        }
    }
    return cost[rows][columns];
}

const char *text_suggest(context *ctx, const char *word, const char *const *choices, uint32_t count)
{
    enum { MOST_LISTED = 80 };
    uint32_t nearest = NONE, least = (uint32_t)strlen(word) / 3 + 2;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t distance = edit_distance(word, choices[i]);
        if (distance < least) {
            least = distance;
            nearest = i;
        }
    }
    if (nearest != NONE)
        return text_format(ctx, "did you mean \"%s\"?", choices[nearest]);
    if (!count)
        return "there are none to choose from";
    buffer list = {0};
    for (uint32_t i = 0; i < count && i < MOST_LISTED; i++)
        buffer_format(ctx, &list, "%s%s", i ? ", " : "use one of: ", choices[i]);
    buffer_add_text(ctx, &list, count > MOST_LISTED ? ", ..." : "");
    return buffer_text(&list);
}

char *number_print_short(char into[NUMBER_TEXT_SIZE], double value)
{
    double size = fabs(value);
    return number_print(into,
                        size < 0.0005 ? 0
                        : size < 100  ? value
                                      : floor(value + 0.5),
                        size < 0.01  ? 2
                        : size < 100 ? 3
                                     : 10);
}

double number_as_printed(double value)
{
    char digits[NUMBER_TEXT_SIZE];
    number_print_short(digits, value);
    (void)number_parse(digits, digits + strlen(digits), &value);
    return value;
}
