/* A contact sheet: rows of cells under a title. */
#ifndef SINEW_FILM_SHEET_H
#define SINEW_FILM_SHEET_H

#include "film/cell.h"

typedef enum sheet_rows { ROW_VIEWS = 1, ROW_BIND = 2, ROW_FACE = 4, ROW_CLIPS = 8, ROW_CHECKS = 16 } sheet_rows;

typedef struct sheet_plan {
    uint32_t rows;                  /* any of sheet_rows */
    const sinew_clip *const *clips; /* each gets a strip from the side and one from the front */
    uint32_t clip_count;
    uint32_t cell_size, frames;
    uint32_t columns; /* 0 to choose */
} sheet_plan;

image sheet_draw(context *ctx, renderer *with, font *face, character *who, const sheet_plan *plan);

#endif
