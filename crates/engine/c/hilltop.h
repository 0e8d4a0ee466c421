/* The part of a WebAssembly bot that is the same in every Hilltop game.
 * Include it in one source file, and define hilltop_handle, or let the game's header do so. */
#ifndef HILLTOP_H
#define HILLTOP_H

#include <stdint.h>
#include <stdlib.h>

#define HILLTOP_EXPORT(name) __attribute__((export_name(#name))) name

/* Takes one message, which is followed by a zero byte. Writes at most `room` bytes of answer, and
 * returns how many. `room` is 0 for a message that needs no answer. */
uint32_t HILLTOP_EXPORT(hilltop_handle)(const char *message, uint32_t length, char *answer, uint32_t room);

/* Gives the host somewhere to put the next message and its answer. */
void *HILLTOP_EXPORT(hilltop_buffer)(uint32_t size) {
    static void *buffer;
    static uint32_t capacity;
    if (size > capacity) {
        free(buffer);
        capacity = size + size / 2;
        buffer = malloc(capacity);
    }
    return buffer;
}

#endif
