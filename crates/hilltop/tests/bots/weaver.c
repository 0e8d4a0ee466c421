#define SPECIES "shark"
#define DASHES

typedef struct {
    int memory;
} Mind;

#include "deepsea.h"

static Decision dash(Mind *mind, const View *view) {
    return move(mind->memory % 3 - 1, 0, view->z < 8 ? 1 : view->z > 12 ? -1 : 0);
}

static Decision act(Mind *mind, const View *view) {
    static const Decision attacks[] = {ROCK, PAPER, SCISSORS};
    for (int cell = 0; cell < 28; cell++)
        mind->memory = (mind->memory * 31 + at(view, cell % 3 - 1, cell / 3 % 3 - 1, cell / 9 - 1)) % 9973;
    mind->memory += view->age + batch->size + view->blind;
    if (view->counter == 0 && mind->memory % 4 > 0) return BREED;
    return mind->memory % 5 > 0 ? STAY : move_and(0, mind->memory % 3 - 1, 0, attacks[view->age % 3]);
}
