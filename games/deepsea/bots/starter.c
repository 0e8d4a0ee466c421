/* A Deep Sea bot. `hilltop play` shows what it prints. */

/* "whale" breeds in layers 16 to 20, "shark" in 8 to 12, and "squid" in 0 to 4. */
#define SPECIES "shark"
#define DASHES

/* Each animal has one of these to remember things in. */
typedef struct {
    int turns_at_home;
} Mind;

#include "deepsea.h"

static int homewards(const View *view) {
    return view->z < 8 ? 1 : view->z > 12 ? -1 : 0;
}

/* Only sharks may have this: an extra step, into an empty cell. */
static Decision dash(Mind *mind, const View *view) {
    (void)mind;
    return move(0, 0, homewards(view));
}

static Decision act(Mind *mind, const View *view) {
    int dz = homewards(view);
    if (dz != 0) return at(view, 0, 0, dz) == ' ' ? move(0, 0, dz) : move_and(1, 0, dz, PAPER);
    mind->turns_at_home++;
    return view->counter == 0 ? BREED : STAY;
}
