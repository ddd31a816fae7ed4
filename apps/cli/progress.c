#include "cli/progress.h"

#include "common/system.h"

#include <stdio.h>

enum { BAR_WIDTH = 30, LINE_WIDTH = 56 };

void progress_begin(progress_bar *bar, uint32_t file_count)
{
    bar->file_count = file_count;
    bar->shown = file_count > 1 && system_errors_reach_a_terminal();
    atomic_init(&bar->files_done, 0);
    atomic_init(&bar->hundredths_done, 0);
    atomic_init(&bar->drawing, false);
}

static void advance(progress_share *file, uint32_t hundredths)
{
    progress_bar *bar = file->bar;
    atomic_fetch_add(&bar->hundredths_done, hundredths - file->hundredths);
    file->hundredths = hundredths;
    /* A thread that finds another drawing has nothing to add that the next drawing will not show. */
    if (!bar->shown || atomic_exchange(&bar->drawing, true))
        return;
    char cells[BAR_WIDTH + 1] = {0};
    uint32_t filled = atomic_load(&bar->hundredths_done) / bar->file_count * BAR_WIDTH / 100;
    for (uint32_t i = 0; i < BAR_WIDTH; i++)
        cells[i] = i < filled ? '#' : '.';
    (void)fprintf(stderr, "\r[%s] %u of %u files", cells, atomic_load(&bar->files_done), bar->file_count);
    (void)fflush(stderr);
    atomic_store(&bar->drawing, false);
}

void progress_heard(void *user, const char *stage, float share)
{
    (void)stage;
    advance(user, (uint32_t)(100 * share));
}

void progress_file_done(progress_share *file)
{
    atomic_fetch_add(&file->bar->files_done, 1);
    advance(file, 100);
}

void progress_wipe(const progress_bar *bar)
{
    if (!bar->shown)
        return;
    (void)fprintf(stderr, "\r%*s\r", LINE_WIDTH, "");
    (void)fflush(stderr);
}
