/* What makes a test's `run` an event module, or with STANDALONE a program. Each `report` is one call of
   INSTANCE_Post, or one printed line. */
static unsigned seed = 12345, hash = 1;
static void (*post)(void *, int, int) = (void *)1;
static void run(void);

static unsigned next(void) { return seed = seed * 1664525u + 1013904223u; }
static void fold(unsigned value) { hash = (hash ^ value) * 16777619u + (hash >> 19); }
static void report(int line) { post(0, line, (int)hash); hash = 1; }

#ifdef STANDALONE
int printf(const char *, ...);
static void print(void *unused, int line, int value) { printf("%d %d\n", line, value); }

int main(void)
{
    unsigned short double_precision = 0x27F;
    __asm__ volatile("fldcw %0" : : "m"(double_precision));
    post = print;
    run();
    return 0;
}
#else
int _fltused = 1;

__attribute__((no_builtin)) void *memcpy(void *to, const void *from, unsigned size)
{
    while (size--) ((char *)to)[size] = ((const char *)from)[size];
    return to;
}

__declspec(dllexport) void EventRelocate(int delta) {}

__declspec(dllexport) void EventMain(void *tracker, void *unit, char *global)
{
    post = *(void **)(global + 240);
    run();
}
#endif
