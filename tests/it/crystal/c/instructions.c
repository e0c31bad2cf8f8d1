/* Instructions on random operands, each folded into a hash that is posted with its line. The test runs
   this on the processor and in the interpreter. Flags that an instruction leaves undefined are masked. */
#include "module.h"

enum { C = 1, P = 4, Z = 0x40, S = 0x80, O = 0x800, ALL = C | P | Z | S | O, SHIFT = C | P | Z | S };

#define EACH(...) do { for (int lap = 0; lap < 200; lap++) { __VA_ARGS__ } report(__LINE__); } while (0)

/* With eax, ebx, ecx, edx and the flags at random, and edi and esi in two buffers. */
#define INTEGER(mask, text) EACH( \
    unsigned a = number(), b = number(), c = number(), d = number(), flags = number() & ALL; \
    unsigned *from = words + 8, *to = words + 24; \
    for (int at = 0; at < 32; at++) words[at] = number(); \
    state = flags; \
    __asm__ volatile("pushl %6; popfl;" text "; pushfl; popl %6" \
        : "+a"(a), "+b"(b), "+c"(c), "+d"(d), "+S"(from), "+D"(to), "+m"(state) : : "memory", "cc"); \
    fold(a); fold(b); fold(c); fold(d); fold(state & (mask)); fold((char *)from - (char *)words); fold((char *)to - (char *)words); \
    for (int at = 0; at < 32; at++) fold(words[at]);)

/* With two doubles at (esi) and 8(esi), two floats at 16(esi) and 20(esi), and a result at (edi). */
#define FLOAT(text) EACH( \
    unsigned a = 0; \
    floats(); \
    __asm__ volatile(text : "+a"(a) : "S"(words), "D"(words + 16) : "memory", "cc", "ecx"); \
    fold(a); for (int at = 16; at < 20; at++) fold(words[at]);)
#define X87(text) FLOAT("fldl 8(%%esi); fldl (%%esi);" text "; fstpl (%%edi); fstpl 8(%%edi)")
#define X87_POP(text) FLOAT("fldl 8(%%esi); fldl (%%esi);" text "; fstpl (%%edi)")
#define CODES "; fnstsw %%ax; andl $0x4500, %%eax"
#define FLAGS "; lahf; andl $0x4500, %%eax"
#define VECTOR(offset, text) FLOAT("movups " offset "(%%esi), %%xmm0; movups 16+" offset "(%%esi), %%xmm1;" text "; movups %%xmm0, (%%edi)")
#define DOUBLES(op) FLOAT("movups (%%esi), %%xmm0; movhps (%%esi), %%xmm1; movlps 8(%%esi), %%xmm1;" op " %%xmm1, %%xmm0; movups %%xmm0, (%%edi)")
#define SINGLES(op) FLOAT("movups 16(%%esi), %%xmm0; pshufd $0x1b, %%xmm0, %%xmm1;" op " %%xmm1, %%xmm0; movups %%xmm0, (%%edi)")
#define PACKED(op) VECTOR("32", op " %%xmm1, %%xmm0")

#define SIZES(mask, op) INTEGER(mask, op "l %%ebx, %%eax"); INTEGER(mask, op "w %%bx, (%%edi)"); INTEGER(mask, op "b %%bh, %%al"); \
    INTEGER(mask, op "l $-3, (%%edi)"); INTEGER(mask, op "b $0x81, %%ah"); INTEGER(mask, op "w $-2, %%ax")
#define UNARY(mask, op) INTEGER(mask, op "l %%ebx"); INTEGER(mask, op "w (%%edi)"); INTEGER(mask, op "b %%bh")
#define SHIFTS(op) INTEGER(SHIFT, op "l %%cl, %%eax"); INTEGER(ALL, op "l $1, (%%edi)"); INTEGER(SHIFT, op "b $3, %%ah"); INTEGER(SHIFT, op "w $9, %%bx")
#define CONDITION(code) INTEGER(ALL, "set" code " %%al; cmov" code " %%ecx, %%ebx; j" code " 1f; not %%edx; 1:")

static unsigned words[32] = {1}, state = 1;

/* Bounds are where the flags differ. */
static unsigned number(void)
{
    static const unsigned bounds[] = {0, 1, 0x7F, 0x80, 0xFF, 0x7FFF, 0x8000, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF, 0xFFFF, 32};
    unsigned own = next();
    return own >> 30 ? own * 2654435761u : bounds[(own >> 8) % 12];
}

static void floats(void)
{
    static const double bounds[] = {0, 1, -1, 0.5, 2.5, -3.5, 3e9, -7};
    volatile double *doubles = (double *)words;
    volatile float *singles = (float *)(words + 4);
    for (int at = 0; at < 6; at++) {
        int own = (int)next();
        double value = own & 0x300 ? (own >> 12) / 64.0 : bounds[own >> 12 & 7];
        if (at < 2) doubles[at] = value; else singles[at - 2] = (float)value;
    }
    for (int at = 8; at < 20; at++) words[at] = number();
}

static void integers(void)
{
    SIZES(ALL, "add");
    SIZES(ALL, "adc");
    SIZES(ALL, "sub");
    SIZES(ALL, "sbb");
    SIZES(ALL, "cmp");
    SIZES(ALL, "and");
    SIZES(ALL, "or");
    SIZES(ALL, "xor");
    SIZES(ALL, "test");
    SIZES(ALL, "mov");
    UNARY(ALL, "inc");
    UNARY(ALL, "dec");
    UNARY(ALL, "neg");
    UNARY(ALL, "not");
    UNARY(C | O, "mul");
    UNARY(C | O, "imul");
    INTEGER(C | O, "imull %%ebx, %%ecx; imulw $-77, (%%esi), %%dx; imull $100000, %%ebx, %%eax");
    INTEGER(0, "orl $2, %%ebx; andl $1, %%edx; divl %%ebx");
    INTEGER(0, "sarl $1, %%eax; orl $1, %%ebx; cltd; idivl %%ebx");
    INTEGER(0, "sarw $1, %%ax; orl $1, %%ebx; cwtd; idivw %%bx");
    INTEGER(0, "sarb $1, %%al; orl $1, %%ebx; cbtw; idivb %%bl; cwtl");
    INTEGER(0, "orl $2, %%ebx; andb $1, %%ah; divb %%bl");
    SHIFTS("shl");
    SHIFTS("shr");
    SHIFTS("sar");
    SHIFTS("rol");
    SHIFTS("ror");
    SHIFTS("rcl");
    SHIFTS("rcr");
    INTEGER(SHIFT, "shldl %%cl, %%ebx, %%eax; shrdl $7, %%ebx, %%edx");
    INTEGER(SHIFT, "shrdl %%cl, %%ebx, (%%edi)");
    INTEGER(ALL, "movsbl %%ah, %%ebx; movswl (%%esi), %%ecx; movzbw %%al, %%dx; movzwl 3(%%esi), %%eax");
    INTEGER(ALL, "leal -5(%%eax,%%ebx,8), %%ecx; leaw 3(,%%edx,2), %%ax; bswap %%edx; xchgb %%bl, %%bh; xchgl %%ecx, (%%edi)");
    INTEGER(ALL, "xaddl %%eax, (%%edi)");
    INTEGER(C, "btl %%ecx, %%eax; adcl $0, %%edx; btsl $5, %%ebx; btrl %%edx, %%eax; btcw %%ax, %%cx");
    INTEGER(C, "sarl $24, %%ecx; btcl %%ecx, (%%edi)");
    INTEGER(Z, "orl $64, %%eax; bsfl %%eax, %%ebx; bsrl %%eax, %%ecx; popcnt %%edx, %%edx");
    INTEGER(C | Z, "tzcnt %%eax, %%ebx; lzcnt %%edx, %%ecx");
    CONDITION("e"); CONDITION("ne"); CONDITION("l"); CONDITION("ge"); CONDITION("le"); CONDITION("g"); CONDITION("b"); CONDITION("ae");
    CONDITION("be"); CONDITION("a"); CONDITION("s"); CONDITION("ns"); CONDITION("o"); CONDITION("no"); CONDITION("p"); CONDITION("np");
    INTEGER(ALL, "sahf; cmc; lahf; movzbl %%ah, %%eax; andl $0xC5, %%eax");
    INTEGER(ALL, "andl $7, %%ecx; jecxz 2f; 1: addl %%ecx, %%eax; loop 1b; 2: stc");
    INTEGER(ALL, "pushal; xorl %%eax, %%eax; popal; enter $8, $0; leave; pushl %%ebx; call 1f; jmp 2f; 1: ret $4; 2: clc");
    INTEGER(ALL, "andl $7, %%ecx; rep movsl");
    INTEGER(ALL, "andl $7, %%ecx; std; rep stosw; movsb; lodsw; cld");
    INTEGER(ALL, "andl $15, %%ecx; repe cmpsb");
    INTEGER(ALL, "andl $15, %%ecx; repne scasb");
}

static void x87(void)
{
    X87("fadds 16(%%esi); fsubl 8(%%esi); fmul %%st(1), %%st; fsubr %%st, %%st(1)");
    X87("fsubrs 16(%%esi); fsub %%st, %%st(1); fsub %%st(1), %%st; fadd %%st, %%st(1)");
    X87("fabs; fld1; faddp; fdivr %%st, %%st(1); fdivrs 16(%%esi); fchs");
    X87("fabs; fld1; faddp; fxch; fdiv %%st(1), %%st; fxch; fsqrt");
    X87("fiaddl 32(%%esi); fisubs 36(%%esi); fimuls 38(%%esi); fisubrl 40(%%esi)");
    X87_POP("fsubp");
    X87_POP("fsubrp");
    X87_POP("fmulp");
    X87_POP("fabs; fldpi; faddp; frndint; fdivrp");
    X87_POP("fxch; fabs; fld1; faddp; fxch; fdivp");
    X87("fcom %%st(1)" CODES);
    X87("fcoms 16(%%esi)" CODES);
    X87("ftst" CODES);
    X87("fxam" CODES);
    X87_POP("fcompl 8(%%esi)" CODES);
    X87_POP("ficompl 32(%%esi)" CODES);
    X87("fldz; fldz; fdivp; fld %%st(1); fucompp" CODES);
    X87("fucomi %%st(1), %%st" FLAGS);
    X87_POP("fcomip %%st(1), %%st" FLAGS);
    X87("fcomi %%st(1), %%st; fcmovb %%st(1), %%st; fchs; fcmovnbe %%st(1), %%st; fcmove %%st(1), %%st");
    FLOAT("fldl (%%esi); fistl (%%edi); fists 4(%%edi); fistpll 8(%%edi)");
    FLOAT("fldl (%%esi); fsts (%%edi); fisttpl 4(%%edi); fildl 32(%%esi); fstps 8(%%edi); filds 36(%%esi); fstps 12(%%edi)");
    FLOAT("fnstcw 12(%%edi); movl 32(%%esi), %%ecx; andl $0xC00, %%ecx; orw 12(%%edi), %%cx; movl %%ecx, 8(%%edi); fldcw 8(%%edi); fldl (%%esi); fistpl (%%edi); fldcw 12(%%edi)");
    FLOAT("fldl (%%esi); fstpt (%%edi); fldt (%%edi); fstps 12(%%edi)");
    X87("fst %%st(1); fld %%st(0); fstp %%st(2); fldz; ffreep %%st(0)");
}

static void sse(void)
{
    DOUBLES("addsd"); DOUBLES("subpd"); DOUBLES("mulsd"); DOUBLES("minsd"); DOUBLES("maxpd"); DOUBLES("cmpltsd"); DOUBLES("cmpneqpd");
    DOUBLES("cvtsd2ss"); DOUBLES("cvtpd2ps"); DOUBLES("cvttpd2dq"); DOUBLES("unpcklpd"); DOUBLES("unpckhpd"); DOUBLES("shufpd $1,"); DOUBLES("movsd");
    SINGLES("addss"); SINGLES("subps"); SINGLES("mulps"); SINGLES("maxss"); SINGLES("cmpleps"); SINGLES("cmpeqss"); SINGLES("cvtss2sd"); SINGLES("cvtps2pd");
    SINGLES("cvtps2dq"); SINGLES("cvttps2dq"); SINGLES("movss"); SINGLES("movhlps"); SINGLES("movlhps"); SINGLES("shufps $0x9c,"); SINGLES("unpckhps");
    FLOAT("movss 16(%%esi), %%xmm0; comiss 20(%%esi), %%xmm0" FLAGS);
    FLOAT("movsd (%%esi), %%xmm0; ucomisd 8(%%esi), %%xmm0" FLAGS);
    FLOAT("cvttsd2si (%%esi), %%eax; cvtss2si 16(%%esi), %%ecx; movl %%ecx, (%%edi)");
    VECTOR("32", "cvtsi2ssl 32(%%esi), %%xmm0; cvtdq2ps %%xmm1, %%xmm1; movhps %%xmm1, 8(%%esi); movhps 8(%%esi), %%xmm0; movmskps %%xmm1, %%eax");
    VECTOR("32", "cvtdq2pd %%xmm1, %%xmm0; mulsd %%xmm0, %%xmm0; sqrtsd %%xmm0, %%xmm0; pextrw $3, %%xmm1, %%eax; pinsrw $6, %%eax, %%xmm0");
    VECTOR("32", "movd %%xmm1, %%eax; movq %%xmm1, %%xmm0; pmovmskb %%xmm1, %%ecx; addl %%ecx, %%eax");
    PACKED("paddb"); PACKED("paddd"); PACKED("paddq"); PACKED("psubw"); PACKED("pcmpeqb"); PACKED("pcmpgtd"); PACKED("pmullw"); PACKED("pmulhw");
    PACKED("pmulhuw"); PACKED("pmuludq"); PACKED("pmaddwd"); PACKED("pminsw"); PACKED("pandn"); PACKED("por"); PACKED("xorps");
    PACKED("punpcklbw"); PACKED("punpckhwd"); PACKED("punpckldq"); PACKED("punpckhqdq"); PACKED("packsswb"); PACKED("packuswb"); PACKED("packssdw");
    PACKED("pshuflw $0x1e,"); PACKED("pshufhw $0x93,"); PACKED("psrld"); PACKED("psraw");
    VECTOR("32", "pslld $3, %%xmm0; psrlq $7, %%xmm0; psrad $2, %%xmm0; psllw $1, %%xmm0; psrldq $3, %%xmm0; pslldq $1, %%xmm0");
}

static void run(void)
{
    integers();
    x87();
    sse();
}
