/* What optimising compilers turn into jump tables, multiplications by reciprocals, conditional moves,
   vector loops and x87 stacks. Every float is stored as it is made, so its precision is certain. */
#include "module.h"

typedef struct { short a; signed char b; unsigned bits : 5; float at[4]; int rest[9]; } Thing;
static Thing things[8] = {{1}};
static int table[64] = {1};
static unsigned char bytes[64] = {1};
static short halves[64] = {1};

static int choose(int which, int value)
{
    switch (which) {
    case 0: return value / 7;
    case 1: return value % 10;
    case 2: return (unsigned)value / 3;
    case 3: return value < 0 ? -value : value;
    case 4: return value >> (which + (value & 15));
    case 5: return (signed char)value * (short)(value >> 8);
    case 6: return value / (int)(next() >> 20 | 1);
    case 8: return (value & 0x30) == 0x10 || value > 1000;
    default: return ~value;
    }
}

static int twice(int value) { return value + value; }
static int halve(int value) { return value / 2; }
static int (*const volatile operations[])(int) = {twice, halve};
static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

static void run(void)
{
    for (int lap = 0; lap < 300; lap++) {
        int value = (int)next() >> 2;
        unsigned long long wide = (unsigned long long)next() << 32;
        wide = (wide | (unsigned)value) * next() + (wide >> (lap & 63)) - ((long long)wide >> (lap & 31));
        fold(choose(lap % 11, value));
        fold(operations[lap & 1](value));
        fold((unsigned)(wide >> 32) ^ (unsigned)wide ^ ((long long)wide < value));
        fold((unsigned)value << (lap & 31) | (unsigned)value >> (-lap & 31));
    }
    fold(fibonacci(12 + (next() >> 30)));
    report(__LINE__);

    for (int lap = 0; lap < 8; lap++) {
        int sum = 0, most = 0;
        for (int at = 0; at < 64; at++) table[at] = (int)next() >> 12;
        for (int at = 0; at < 64; at++) bytes[at] = (unsigned char)(table[at] * 3), halves[at] = (short)(table[at] / 5);
        for (int at = 0; at < 64; at++) sum += bytes[at] * halves[at] % 9 + table[at] * lap;
        for (int at = 0; at < 64; at++) most = table[at] > most ? table[at] : most;
        things[lap].a = (short)sum, things[lap].b = (signed char)most, things[lap].bits = sum, things[lap].rest[lap] = most;
        things[(lap + 3) & 7] = things[lap];
        fold(things[lap / 2].a + things[lap / 2].b + things[lap / 2].bits + things[lap / 2].rest[1] + sum);
    }
    report(__LINE__);

    for (int lap = 0; lap < 300; lap++) {
        volatile float a = (float)((int)next() >> 14) / 8, b = (float)(next() >> 9) + 1, quotient = a / b;
        volatile double product = (double)a * b, difference = product - 1e6;
        volatile unsigned whole = (unsigned)b;
        volatile long long wide = (long long)difference;
        fold((int)a + (a < b) + (quotient >= 0.01f) * 2 + (a == 0) * 4 + (product != difference) * 8 + whole + (unsigned)(wide >> 7));
        fold(*(volatile unsigned *)&quotient);
        fold((int)(a > quotient ? a : -quotient));
    }
    report(__LINE__);
}
