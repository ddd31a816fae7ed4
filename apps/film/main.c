/* sinew-pictures, which `sinew sheet` and `sinew film` start. */
#include "common/programs.h"
#include "film/run.h"

typedef struct picture_job {
    sinew_status (*run)(context *ctx, const arguments *given, character_list *owner);
    const arguments *given;
    character_list characters;
    sinew_status status;
} picture_job;

static void run_job(context *ctx, void *data)
{
    picture_job *job = data;
    job->status = job->run(ctx, job->given, &job->characters);
}

static sinew_status run_and_free(context *ctx, picture_job job)
{
    bool finished = context_try(ctx, run_job, &job);
    characters_free(&job.characters);
    if (!finished)
        fail_again(ctx, ctx->status, &ctx->failure);
    return job.status;
}

static sinew_status start_sheet(context *ctx, const arguments *given)
{
    return run_and_free(ctx, (picture_job){run_sheet, given});
}

static sinew_status start_film(context *ctx, const arguments *given)
{
    return run_and_free(ctx, (picture_job){run_film, given});
}

int main(int count, char **words)
{
    command sheet = command_sheet, film = command_film;
    sheet.run = start_sheet;
    film.run = start_film;
    return commands_run((const command *const[]){&sheet, &film, NULL}, count, words);
}
