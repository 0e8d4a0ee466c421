/* Swims straight home and breeds whenever it may. The benchmark defines SPECIES and FLOOR. */
typedef char Mind;

#include "deepsea.h"

static Decision act(Mind *mind, const View *view) {
    (void)mind;
    if (view->z < FLOOR) return move(0, 0, 1);
    if (view->z > FLOOR + 4) return move(0, 0, -1);
    return view->counter == 0 ? BREED : STAY;
}
