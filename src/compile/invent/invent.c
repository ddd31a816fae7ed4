#include "compile/invent/invent.h"

#include "base/file.h"
#include "base/text.h"
#include "compile/invent/layout.h"
#include "compile/model/spec.h"
#include "compile/recipe/recipe.h"

static const embedded_file *find_plan(context *ctx, const char *folder, const char *plan)
{
    names known = {0};
    for (const embedded_file *file = embedded_library; file->name; file++) {
        if (!text_starts_with(file->name, folder))
            continue;
        const char *name = path_stem(ctx, file->name);
        if (text_equal(name, plan))
            return file;
        *PUSH(ctx, known) = name;
    }
    if (!plan)
        fail(ctx, NOWHERE, "name.unknown", "no plan is named; %s", text_suggest(ctx, "", known.items, known.count));
    fail(ctx, NOWHERE, "name.unknown", "unknown plan \"%s\"; %s", plan,
         text_suggest(ctx, plan, known.items, known.count));
}

bytes invent_starter(context *ctx, const char *plan)
{
    return find_plan(ctx, "starters/", plan)->content;
}

/* The plan has dice of its own, so naming the plan that a seed draws anyway changes nothing. */
static const char *draw_plan(context *ctx, uint32_t seed)
{
    json plans = json_object(NOWHERE);
    for (const embedded_file *file = embedded_library; file->name; file++)
        if (text_starts_with(file->name, "random/plans/"))
            json_add(ctx, &plans, path_stem(ctx, file->name), *recipe_parse(ctx, file));
    uint32_t chosen = recipe_pick(&(drawing){ctx, embedded_library, dice_for(seed, "plan")}, &plans);
    return chosen < plans.count ? plans.items[chosen].key : NULL;
}

bytes invent_random(context *ctx, uint32_t seed, const char *plan)
{
    plan = path_stem(ctx, find_plan(ctx, "random/plans/", plan ? plan : draw_plan(ctx, seed))->name);
    drawing now = {ctx, embedded_library, dice_for(seed, plan), json_object(NOWHERE)};
    json_add(ctx, &now.variables, "seed", json_number(seed));
    json_add(ctx, &now.variables, "plan", json_text(plan));
    json creature = recipe_draw(&now, recipe_parse(ctx, embedded_find(embedded_library, "random/creature.jsonc")));
    return layout_creature(ctx, text_format(ctx, "Drawn by: sinew random --seed %u --plan %s", seed, plan), &creature);
}
