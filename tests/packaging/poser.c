/* A game that loads a GLB and walks it, and builds nothing. */
#include <sinew.h>

int main(int count, char **words)
{
    sinew_options options = {.size = sizeof options, .path = words[count - 1]};
    sinew_creature *creature = sinew_creature_load(&options, NULL);
    sinew_pose *pose = sinew_pose_make(creature);
    sinew_pose_walk(pose, &(sinew_walk){.size = sizeof(sinew_walk), .seconds = 0.1f, .velocity = {0, 0, 1}});
    int moved = pose && sinew_pose_state(pose)->position[2] > 0;
    sinew_pose_free(pose);
    sinew_creature_free(creature);
    return !moved;
}
