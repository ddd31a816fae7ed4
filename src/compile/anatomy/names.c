#include "compile/anatomy/names.h"

#include "base/text.h"

enum { MOST_WORDS = 16, LONGEST_WORD = 31 };

typedef struct name_words {
    char items[MOST_WORDS][LONGEST_WORD + 1];
    uint32_t count;
} name_words;

/* Where a name has several of these, the last in the table counts: "LeftHandIndex1" is a finger. */
static const char *const vocabulary[] = {
    [WORD_NONE] = "",
    [WORD_HIP] = "hip hips pelvis",
    [WORD_SPINE] = "spine chest torso abdomen waist thorax ribcage lowerback upperback upperchest",
    [WORD_NECK] = "neck lowerneck upperneck",
    [WORD_HEAD] = "head skull",
    [WORD_JAW] = "jaw lowerjaw mandible",
    [WORD_LEG] = "leg",
    [WORD_THIGH] = "thigh upleg upperleg legupper legup femur",
    [WORD_KNEE] = "knee",
    [WORD_SHIN] = "shin calf lowerleg leglower lowleg loleg leglow downleg foreleg tibia shank",
    [WORD_FOOT] = "foot feet",
    [WORD_ANKLE] = "ankle",
    [WORD_TOE] = "toe toes toebase ball",
    [WORD_COLLAR] = "collar collarbone clavicle clav scapula",
    [WORD_SHOULDER] = "shoulder shldr",
    [WORD_ARM] = "arm",
    [WORD_UPPER_ARM] = "upperarm uparm armupper armup humerus bicep",
    [WORD_ELBOW] = "elbow",
    [WORD_FOREARM] = "forearm lowerarm armlower lowarm loarm armlow downarm radius",
    [WORD_HAND] = "hand palm",
    [WORD_WRIST] = "wrist",
    [WORD_FINGER] = "finger fingers index middle ring pinky pinkie little",
    [WORD_THUMB] = "thumb",
    [WORD_OTHER] = "hair skirt cape cloak coat sleeve tail wing ear eye breast bust weapon prop slot socket armor pad",
};
static const char trim[] =
    "hair ponytail cloth skirt cape cloak coat sleeve scarf ear eye eyelid horn antler antenna whisker "
    "tooth teeth fang tongue breast bust weapon prop slot socket armor saddle rein mane";
static const char *const parts[] = {
    [PART_NONE] = "",
    [PART_TAIL] = "tail tentacle",
    [PART_FIN] = "fin flipper",
    [PART_WING] = "wing",
    [PART_PINCER] = "pincer palp pedipalp chela",
    [PART_TRIM] = trim,
};
static const char controls[] = "ik fk pole target ctrl ctl control effector";
static const char twists[] = "twist roll share corrective helper";
static const char other_aids[] = "mch org vis tweak parent end nub tip top dummy attach heel";

static bool is_upper(char c)
{
    return c >= 'A' && c <= 'Z';
}

static bool is_lower(char c)
{
    return c >= 'a' && c <= 'z';
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static char lowered(char c)
{
    return (char)(is_upper(c) ? c + ('a' - 'A') : c);
}

bool names_match(const char *a, const char *b)
{
    for (; *a && lowered(*a) == lowered(*b); a++)
        b++;
    return *a == *b;
}

/* Between "Left|Arm", "L|Hip" and "Spine|1". */
static bool word_starts_at(const char *at)
{
    return is_digit(at[-1]) != is_digit(*at) || (is_upper(*at) && (is_lower(at[-1]) || is_lower(at[1])));
}

static name_words split(const char *name)
{
    name_words found = {0};
    size_t length = 0;
    for (const char *at = name; *at; at++) {
        if (!is_upper(*at) && !is_lower(*at) && !is_digit(*at)) {
            length = 0;
            continue;
        }
        if (!length || word_starts_at(at)) {
            if (found.count == MOST_WORDS)
                break;
            found.count++;
            length = 0;
        }
        if (length < LONGEST_WORD)
            found.items[found.count - 1][length++] = lowered(*at);
    }
    return found;
}

static bool is_listed(const char *list, const char *word, bool as_stem)
{
    for (size_t length = strlen(word); *list; list += *list == ' ') {
        size_t size = strcspn(list, " ");
        if ((as_stem ? size <= length : size == length) && memcmp(list, word, size) == 0)
            return true;
        list += size;
    }
    return false;
}

bool names_mention(const char *name, const char *stems)
{
    name_words all = split(name);
    for (uint32_t w = 0; w < all.count; w++)
        if (is_listed(stems, all.items[w], true))
            return true;
    return false;
}

static joint_word look_up(const char *word)
{
    for (uint32_t w = 1; w < COUNT_OF(vocabulary); w++)
        if (is_listed(vocabulary[w], word, false))
            return (joint_word)w;
    return WORD_NONE;
}

/* A side run together with its word, as in "lfemur", "LEFTARM" or "handr". */
static joint_word look_up_with_side(const char *word, uint32_t *side)
{
    static const char *const marks[] = {"left", "right", "l", "r"};
    for (uint32_t m = 0; m < COUNT_OF(marks); m++) {
        char stem[LONGEST_WORD + 1] = {0};
        size_t length = strlen(word), mark = strlen(marks[m]);
        if (text_starts_with(word, marks[m]))
            memcpy(stem, word + mark, length - mark + 1);
        if (look_up(stem) == WORD_NONE && text_ends_with(word, marks[m])) {
            memcpy(stem, word, length + 1);
            stem[length - mark] = 0;
        }
        if (look_up(stem) != WORD_NONE) {
            *side = m % 2;
            return look_up(stem);
        }
    }
    return WORD_NONE;
}

static joint_word look_up_joined(const char *first, const char *second)
{
    char joined[2 * LONGEST_WORD + 1];
    size_t length = strlen(first);
    memcpy(joined, first, length + 1);
    memcpy(joined + length, second, strlen(second) + 1);
    return look_up(joined);
}

static bool read_mark(const char *word, joint_name *into)
{
    if (is_listed("l left lf lt", word, false))
        into->side = LEFT;
    else if (is_listed("r right rt", word, false))
        into->side = RIGHT;
    else if (is_listed("def deform", word, false))
        into->deforms = true;
    else if (is_listed(controls, word, false))
        into->is_aid = into->is_control = true;
    else if (is_listed(twists, word, false))
        into->is_aid = into->is_twist = true;
    else if (is_listed(other_aids, word, false))
        into->is_aid = true;
    else
        return false;
    return true;
}

joint_name names_read(const char *name)
{
    const char *colon = strrchr(name, ':'), *bar = strrchr(colon ? colon : name, '|');
    name_words all = split(bar ? bar : colon ? colon : name);
    joint_name read = {.side = NO_SIDE};
    for (uint32_t w = 0; w < all.count; w++) {
        if (read_mark(all.items[w], &read))
            continue;
        for (uint32_t part = read.part + 1; part < COUNT_OF(parts); part++)
            read.part = is_listed(parts[part], all.items[w], false) ? (joint_part)part : read.part;
        joint_word word = w + 1 < all.count ? look_up_joined(all.items[w], all.items[w + 1]) : WORD_NONE;
        if (word != WORD_NONE)
            w++;
        else
            word = look_up(all.items[w]);
        if (word == WORD_NONE)
            word = look_up_with_side(all.items[w], &read.side);
        read.leftovers += word == WORD_NONE || read.word != WORD_NONE;
        read.word = word > read.word ? word : read.word;
    }
    return read;
}
