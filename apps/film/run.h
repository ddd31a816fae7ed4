/* The work of the commands that sinew-pictures does. apps/common describes their flags. */
#ifndef SINEW_FILM_RUN_H
#define SINEW_FILM_RUN_H

#include "common/command.h"
#include "film/character.h"

/* The characters that they load join `owner`. */
sinew_status run_sheet(context *ctx, const arguments *given, character_list *owner);
sinew_status run_film(context *ctx, const arguments *given, character_list *owner);

#endif
