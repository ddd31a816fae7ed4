#include "compile/read/style.h"

#include "base/embedded.h"
#include "compile/read/record.h"
#include "compile/recipe/recipe.h"

static const char *const style_files[] = {[STYLE_TOON] = "styles/toon.jsonc", [STYLE_FACETED] = "styles/faceted.jsonc"};

static void default_budget(const budget_spec *budget, const char *key, uint32_t usual, uint32_t *to)
{
    /* What is made of a ball tree has a budget of its own, which the user did not ask for. */
    bool stated = false;
    for (const usage *each = budget->from.usage ? budget->from.usage->first : NULL; each; each = each->next)
        stated |= text_equal(each->name, key) && (each->by_user || text_starts_with(each->at.file, "--"));
    if (usual && !(stated && origin_has(&budget->from, key)))
        *to = usual;
}

void style_excuse(const origin *of, const char *key)
{
    for (usage *each = of->usage ? of->usage->first : NULL; each; each = each->next)
        each->told |= !key || text_equal(each->name, key);
}

void style_apply(context *ctx, spec *creature)
{
    if (creature->mesh.file)
        creature->style = STYLE_NATURAL;
    if (creature->style == STYLE_NATURAL)
        return;
    const json *values = recipe_parse(ctx, embedded_find(embedded_library, style_files[creature->style]));
    record_read(ctx, &style_keys, values, "style", &creature->styling);
    budget_spec *budget = &creature->budget;
    default_budget(budget, "triangles", creature->styling.triangles, &budget->triangles);
    default_budget(budget, "texture", creature->styling.texture, &budget->texture);
    style_paint(creature);
    style_forms(ctx, creature);
}
