#define CONTEXT GameTracker *gameTracker, StreamUnit *unit, GlobalData *globalData
#define GAME gameTracker, unit, globalData
#define FIELD(type, base, offset) (*(type *)((char *)(base) + (offset)))

/* A level need not use every helper below. */
#if defined(__GNUC__) || defined(__clang__)
#pragma GCC diagnostic ignored "-Wunused-function"
#endif

/* What fails has said why. The level then stops for good. */
#define TRY(step) do { if (!(step)) return 0; } while (0)

typedef struct Block {
    int latched;
    float timer;
    int line;
} Block;

static int stopped = 0;
static int steps = 0;

static inline int fail(GlobalData *globalData, const char *at, const char *cause)
{
    globalData->@PRINT@("%s: %s\n", at, cause);
    stopped = 1;
    return 0;
}

static inline int step(GlobalData *globalData, const char *at)
{
    return ++steps <= @STEP_BUDGET@ || fail(globalData, at, @OUT_OF_STEPS@);
}

static inline int present(GlobalData *globalData, const void *handle, const char *at)
{
    return handle != 0 || fail(globalData, at, @NULL_HANDLE@);
}

static inline int store(GlobalData *globalData, int *to, int value, const char *name, int least, int most, const char *at)
{
    if (value != *to && (value < least || value > most)) {
        globalData->@PRINT@("%s: %s would be %d, outside its range %d..%d\n", at, name, value, least, most);
        stopped = 1;
        return 0;
    }
    *to = value;
    return 1;
}

#define LEAST (-2147483647 - 1)
#define MOST 2147483647
#define TOO_LARGE @OVERFLOW@
#define BY_ZERO @BY_ZERO@

static inline int add(GlobalData *globalData, int *to, int a, int b, const char *at)
{
    if (b > 0 ? a > MOST - b : a < LEAST - b) return fail(globalData, at, TOO_LARGE);
    *to = a + b;
    return 1;
}

static inline int subtract(GlobalData *globalData, int *to, int a, int b, const char *at)
{
    if (b > 0 ? a < LEAST + b : a > MOST + b) return fail(globalData, at, TOO_LARGE);
    *to = a - b;
    return 1;
}

static inline int multiply(GlobalData *globalData, int *to, int a, int b, const char *at)
{
    if (a > 0 ? (b > 0 ? a > MOST / b : b < LEAST / a) : a < 0 && (b > 0 ? a < LEAST / b : b < MOST / a))
        return fail(globalData, at, TOO_LARGE);
    *to = a * b;
    return 1;
}

static inline int divide(GlobalData *globalData, int *to, int a, int b, const char *at)
{
    if (b == 0) return fail(globalData, at, BY_ZERO);
    if (a == LEAST && b == -1) return fail(globalData, at, TOO_LARGE);
    *to = a / b;
    return 1;
}

static inline int modulo(GlobalData *globalData, int *to, int a, int b, const char *at)
{
    if (b == 0) return fail(globalData, at, BY_ZERO);
    *to = b == -1 ? 0 : a % b;
    return 1;
}

static inline int may_wait(GlobalData *globalData, int frames, const char *at)
{
    if (frames >= 0) return 1;
    globalData->@PRINT@("%s: the wait is %d, and must be at least 0\n", at, frames);
    stopped = 1;
    return 0;
}

static inline void wait_at(Block *block, int line, int frames)
{
    block->line = line;
    block->timer = (float)frames;
}

/* Traces a latched block if the game asks for that, and lets a frame of its wait pass. */
static inline int is_waiting(GameTracker *gameTracker, GlobalData *globalData, Block *block, const char *trace)
{
    if (FIELD(int, gameTracker, @DEBUG_FLAGS@) & @TRACING@) globalData->@PRINT@(trace, block->line);
    if (block->timer > 0) block->timer -= FIELD(float, gameTracker, @TIME_STEP@);
    return block->timer > 0;
}
