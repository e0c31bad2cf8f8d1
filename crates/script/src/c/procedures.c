/* The procedures and triggers that are running, in the order in which they were started. */
typedef int Procedure(CONTEXT, void *state);
static struct { Procedure *function; void *state; } running[@PROCEDURES@] = {{0, 0}};
static int running_count = 0;

static inline void append(Procedure *function, void *state)
{
    running[running_count].function = function;
    running[running_count].state = state;
    running_count++;
}

/* One that is started here runs in this same frame. */
static inline void run_procedures(CONTEXT, const char *at)
{
    int next = 0, later;
    while (next < running_count && !stopped && step(globalData, at)) {
        if (running[next].function(GAME, running[next].state)) {
            next++;
            continue;
        }
        running_count--;
        for (later = next; later < running_count; later++) {
            running[later].function = running[later + 1].function;
            running[later].state = running[later + 1].state;
        }
    }
}

EXPORT void EventRelocate(int delta)
{
    int each;
    for (each = 0; each < running_count; each++) {
        running[each].function = (Procedure *)((char *)running[each].function + delta);
        running[each].state = (char *)running[each].state + delta;
    }
}
