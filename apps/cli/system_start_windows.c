/* Starts the program on Windows as it starts elsewhere: with its words in UTF-8, and with streams that change no byte.
 */
#include "base/os_windows.h"
#include "sinew.h"

#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>

/* Windows' shells leave *.jsonc for the program to expand, and this asks the C library to. */
int _dowildcard = 1; /* NOLINT: the C library's name */

int main(int count, char **words);
int wmain(int count, wchar_t **wide_words);

static char *as_utf8(const wchar_t *wide)
{
    int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
    char *text = malloc((size_t)size);
    if (text)
        WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, size, NULL, NULL);
    return text;
}

static int run_in_utf8(int count, char **words)
{
    (void)_setmode(_fileno(stdout), _O_BINARY);
    (void)_setmode(_fileno(stderr), _O_BINARY);
    /* Unbuffered, a console would get the bytes of one character in separate writes. */
    (void)setvbuf(stdout, NULL, _IOFBF, BUFSIZ);
    UINT shells_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    int status = main(count, words);
    (void)fflush(NULL);
    SetConsoleOutputCP(shells_page);
    return status;
}

int wmain(int count, wchar_t **wide_words)
{
    char **words = calloc((size_t)count + 1, sizeof *words);
    int converted = 0, status = SINEW_MACHINE_FAILED;
    for (; words && converted < count; converted++) {
        words[converted] = as_utf8(wide_words[converted]);
        if (!words[converted])
            break;
    }
    if (words && converted == count)
        status = run_in_utf8(count, words);
    else
        (void)fputs("sinew: error: out of memory; free some\n", stderr);
    while (converted > 0)
        free(words[--converted]);
    free(words);
    return status;
}
