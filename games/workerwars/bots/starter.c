/* A Web Worker Wars bot. It shoots whoever it sees, and otherwise wanders.
 * `hilltop play` shows what it prints. */
#include <stdio.h>
#include <string.h>

#include "hilltop.h"

/* The number after the first `key` in `json`. Messages always have their keys in the same order. */
static int number(const char *json, const char *key) {
    return atoi(strstr(json, key) + strlen(key));
}

uint32_t hilltop_handle(const char *message, uint32_t length, char *answer, uint32_t room) {
    static const int steps[4][2] = {{0, -1}, {1, 0}, {0, 1}, {-1, 0}};
    static const char order[] = "{\"action\":\"%s\",\"options\":{\"x\":%d,\"y\":%d},\"direction\":%d}";
    (void)length;
    if (room == 0) return 0; /* An event: onAfterMove, onHit, onDamage, onKill or onDead. */

    int x = number(message, "\"x\":"), y = number(message, "\"y\":");
    for (const char *cell = message; (cell = strstr(cell + 1, "{\"x\":"));) {
        int cell_x = number(cell, "\"x\":"), cell_y = number(cell, "\"y\":");
        int is_a_bot = strstr(cell, "\"object\":")[strlen("\"object\":")] == '{';
        /* A turn has 4 action points: a move costs 1, a shot 2. */
        if (is_a_bot && (cell_x != x || cell_y != y) && number(message, "\"ap\":") >= 2)
            return snprintf(answer, room, order, "shoot", cell_x, cell_y, -1);
    }
    int direction = arc4random_uniform(4); /* Seeded by the match. */
    return snprintf(answer, room, order, "move", x + steps[direction][0], y + steps[direction][1], direction);
}
