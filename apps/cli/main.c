#include "common/command.h"

#define COMMAND(name) extern const command command_##name;
#include "commands.inc"
#undef COMMAND

#define COMMAND(name) &command_##name,
static const command *const commands[] = {
#include "commands.inc"
    NULL};
#undef COMMAND

int main(int count, char **words)
{
    return commands_run(commands, count, words);
}
