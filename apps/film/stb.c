/* Debian's stb_truetype, compiled here so that the program links no further library. */
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb/stb_truetype.h>
