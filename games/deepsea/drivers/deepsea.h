/* Deep Sea for a WebAssembly bot in C. Before including this, define SPECIES and the type Mind,
 * which is one animal's memory and begins as zeroes. For a shark that dashes, define DASHES too. */
#ifndef DEEPSEA_H
#define DEEPSEA_H

#include <string.h>

#include "hilltop.h"

/* A decision is a step from 0 to 26, plus 27 times an action. So each action alone means staying. */
typedef uint8_t Decision;
enum { ROCK = 13, PAPER = 40, SCISSORS = 67, BREED = 94, STAY = ROCK };

typedef struct {
    uint32_t id, age;
    uint8_t z, counter, blind, unused;
    char cells[];
} View;

typedef struct {
    uint8_t phase, sight, width, unused;
    uint32_t size, animals, dead, dead_ids[];
} Batch;

/* The batch being answered. `batch->size` is the side of the sea. */
static const Batch *batch;

static inline Decision move_and(int dx, int dy, int dz, Decision action) {
    return abs(dx) > 1 || abs(dy) > 1 || abs(dz) > 1 ? 0xfe : action + dx + 3 * dy + 9 * dz;
}

static inline Decision move(int dx, int dy, int dz) {
    return move_and(dx, dy, dz, ROCK);
}

static inline char at(const View *view, int dx, int dy, int dz) {
    int sight = batch->sight, side = 2 * sight + 1;
    if (abs(dx) > sight || abs(dy) > sight || abs(dz) > sight) return '?';
    return view->cells[((dz + sight) * side + dy + sight) * side + dx + sight];
}

static Decision act(Mind *mind, const View *view);
#ifdef DASHES
static Decision dash(Mind *mind, const View *view);
#endif

const char *HILLTOP_EXPORT(hilltop_species)(void) {
    return SPECIES;
}

static Mind *mind_of(uint32_t id) {
    static Mind *minds;
    static uint32_t count;
    if (id >= count) {
        uint32_t more = 2 * id + 64;
        if (!(minds = realloc(minds, more * sizeof(Mind)))) abort();
        memset(minds + count, 0, (more - count) * sizeof(Mind));
        count = more;
    }
    return &minds[id];
}

uint32_t hilltop_handle(const char *message, uint32_t length, char *answer, uint32_t room) {
    (void)length;
    batch = (const Batch *)message;
    for (uint32_t dead = 0; dead < batch->dead; dead++) memset(mind_of(batch->dead_ids[dead]), 0, sizeof(Mind));
    const char *record = (const char *)&batch->dead_ids[batch->dead];
    for (uint32_t animal = 0; animal < room; animal++, record += batch->width) {
        const View *view = (const View *)record;
        if (batch->phase == 1) {
            answer[animal] = act(mind_of(view->id), view);
        } else {
#ifdef DASHES
            answer[animal] = dash(mind_of(view->id), view);
#else
            return 0; /* An empty answer says that this entry never dashes. */
#endif
        }
    }
    return room;
}

#endif
