/* A game for levels that are linked into it, with Legend's slots. It prints what they do.
   The test adds `levels`, and `before`, which does what its inputs do. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct { const char *name; void *value; } Entry;
typedef struct {
    void (*main)(void *, void *, void *);
    void (*trigger)(int);
    unsigned (*active)(int);
    Entry *debug;
} Level;

static char tracker[0x200], unit[0x100], level[0x100], player[0x100], instances[3][0x100], signal_1[0x100];
static int vars[2400], present[3], answer, replaying;
static struct { char scratch[0xE0]; int version; void *camera; int *vars; void *slots[500]; } global;

#define PUT(base, offset, type, value) do { type own = (value); memcpy((base) + (offset), &own, sizeof own); } while (0)
#define SLOT(offset, function) global.slots[((offset) - 236) / 4] = (void *)(function)

static const char *name(void *handle)
{
    static const char *const names[] = {"instance 0", "instance 1", "instance 2"};
    return !handle ? "null" : handle == player ? "player" : handle == level ? "level" : names[((char *)handle - instances[0]) / 0x100];
}

static void *find(int id) { printf("INSTANCE_Find(%d)\n", id); return present[id] ? instances[id] : 0; }
static int query(void *handle, int what) { printf("INSTANCE_Query(%s, %d)\n", name(handle), what); return answer; }
static void post(void *handle, int a, int b) { printf("INSTANCE_Post(%s, %d, %d)\n", name(handle), a, b); }
static void *find_signal(void *handle, int id) { printf("SIGNAL_FindSignal(%s, %d)\n", name(handle), id); return signal_1; }
static void display(const char *text, int time) { printf("EVENT_DisplayString(\"%s\", %d)\ntext %s\n", text, time, text); }
static void start_timer(float time) { printf(time == (int)time ? "EVENT_StartTimeTrialTimer(%.1f)\n" : "EVENT_StartTimeTrialTimer(%g)\n", time); }
static float timer(void) { puts("EVENT_TimeTrialTime()"); return 12.75f; }
static int is_replaying(void) { puts("EVENT_IsReplayingLevel()"); return replaying; }

static void print(const char *format, ...)
{
    char text[400];
    va_list rest;
    va_start(rest, format);
    vsnprintf(text, sizeof text, format, rest);
    text[strcspn(text, "\n")] = 0;
    if (strstr(format, "_line %d")) printf("line %s\n", strrchr(text, ' ') + 1);
    else printf("text %s\n", text);
}

#include "schedule.h"

int main(int count, char **words)
{
    const Level *own = &levels[atoi(words[1])];
    Entry *unsaved = own->debug;
    while ((unsaved++)->name) {}
    global.vars = vars;
    SLOT(236, query); SLOT(240, post); SLOT(252, find); SLOT(440, find_signal); SLOT(444, print);
    SLOT(504, display); SLOT(1628, start_timer); SLOT(1632, timer); SLOT(1856, is_replaying);
    PUT(tracker, 0x0C, void *, player);
    PUT(tracker, 0x18, int, count > 2 ? 0x100 : 0);
    PUT(tracker, 0x128, float, 1);
    PUT(unit, 0, int, 7);
    PUT(unit, 8, void *, level);
    PUT(player, 0xB2, short, 7);
    for (int id = 0; id < 3; id++) PUT(instances[id], 0xB2, short, 7);
    for (int frame = 1; frame <= FRAMES; frame++) {
        before(frame, own);
        own->main(tracker, unit, &global);
        printf("frame %d: %d %d %d %d %d\n", frame, vars[0], vars[31], vars[2341], *(int *)unsaved[0].value, *(int *)unsaved[1].value);
    }
    return 0;
}
