/* sinew-pictures, which `sinew sheet` and `sinew film` start. */
#include "common/programs.h"
#include "film/run.h"

int main(int count, char **words)
{
    command sheet = command_sheet, film = command_film;
    sheet.run = run_sheet;
    film.run = run_film;
    return commands_run((const command *const[]){&sheet, &film, NULL}, count, words);
}
