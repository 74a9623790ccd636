/* What gcc expects of a C library, for the 68000: Debian's own libgcc is built for the 68020.
 * Link with --gc-sections, and only what a game uses costs bytes. Each can be replaced by a game's own. */

/* Or gcc would turn the loops of memcpy and memset into calls of themselves. */
#pragma GCC optimize("no-tree-loop-distribute-patterns")

#include "runtime.h"

#define ROUTINE __attribute__((weak))

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned long u32;
typedef unsigned long long u64;
/* A long word that may be part of any object. */
typedef u32 __attribute__((may_alias)) any_long;

/* Memory. Long words move four times as fast as bytes, but only at even addresses. */

ROUTINE void *memcpy(void *to, const void *from, size_t size)
{
    u8 *next = to;
    const u8 *source = from;
    if (!(((u32)to | (u32)from) & 1))
        for (; size >= 4; size -= 4, next += 4, source += 4)
            *(any_long *)next = *(const any_long *)source;
    while (size--)
        *next++ = *source++;
    return to;
}

ROUTINE void *memmove(void *to, const void *from, size_t size)
{
    u8 *target = to;
    const u8 *source = from;
    if (target < source)
        while (size--)
            *target++ = *source++;
    else
        while (size--)
            target[size] = source[size];
    return to;
}

ROUTINE void *memset(void *to, int value, size_t size)
{
    u8 *next = to;
    u16 word = (u8)value << 8 | (u8)value;
    if (!((u32)to & 1))
        for (; size >= 4; size -= 4, next += 4)
            *(any_long *)next = (u32)word << 16 | word;
    while (size--)
        *next++ = value;
    return to;
}

ROUTINE int memcmp(const void *left, const void *right, size_t size)
{
    for (const u8 *a = left, *b = right; size--; a++, b++)
        if (*a != *b)
            return *a - *b;
    return 0;
}

ROUTINE size_t strlen(const char *string)
{
    size_t length = 0;
    while (string[length])
        length++;
    return length;
}

/* 32 bits. The 68000 multiplies 16 bits by 16, and divides 32 by 16 if the quotient fits in 16. */

static inline u32 multiply_words(u32 left, u16 right)
{
    __asm__("mulu.w %1,%0" : "+d"(left) : "d"(right));
    return left;
}

/* The remainder in the upper word and the quotient in the lower. */
static inline u32 divide_by_word(u32 dividend, u16 divisor)
{
    __asm__ volatile("divu.w %1,%0" : "+d"(dividend) : "d"(divisor));
    return dividend;
}

ROUTINE u32 __mulsi3(u32 left, u32 right)
{
    u32 middle = multiply_words(left >> 16, right) + multiply_words(left, right >> 16);
    return (middle << 16) + multiply_words(left, right);
}

/* Dividing by zero takes the 68000's exception. */
ROUTINE u32 __udivsi3(u32 dividend, u32 divisor)
{
    if (divisor <= 0xFFFF) {
        u32 high = divide_by_word(dividend >> 16, divisor);
        u32 low = divide_by_word((high & 0xFFFF0000) | (u16)dividend, divisor);
        return high << 16 | (u16)low;
    }
    /* The quotient has 16 bits, which take the place of the dividend's as they are shifted out. */
    u32 remainder = dividend >> 16;
    u16 bits = dividend;
    for (short left = 16; left--;) {
        remainder += remainder + ((short)bits < 0);
        bits += bits;
        if (remainder >= divisor) {
            remainder -= divisor;
            bits++;
        }
    }
    return bits;
}

ROUTINE u32 __umodsi3(u32 dividend, u32 divisor)
{
    return dividend - __udivsi3(dividend, divisor) * divisor;
}

ROUTINE long __divsi3(long dividend, long divisor)
{
    u32 quotient = __udivsi3(dividend < 0 ? -(u32)dividend : (u32)dividend, divisor < 0 ? -(u32)divisor : (u32)divisor);
    return (dividend ^ divisor) < 0 ? -quotient : quotient;
}

ROUTINE long __modsi3(long dividend, long divisor)
{
    return dividend - (u32)__divsi3(dividend, divisor) * divisor;
}

/* 64 bits, a bit at a time: small, and slow. */

ROUTINE u64 __ashldi3(u64 value, int bits)
{
    while (bits--)
        value += value;
    return value;
}

ROUTINE u64 __lshrdi3(u64 value, int bits)
{
    while (bits--)
        value >>= 1;
    return value;
}

ROUTINE long long __ashrdi3(long long value, int bits)
{
    while (bits--)
        value >>= 1;
    return value;
}

ROUTINE u64 __muldi3(u64 left, u64 right)
{
    u64 product = 0;
    for (; right; right >>= 1, left += left)
        if (right & 1)
            product += left;
    return product;
}

ROUTINE u64 __udivdi3(u64 dividend, u64 divisor)
{
    u64 remainder = 0;
    if (!divisor)
        divide_by_word(0, 0);
    for (short left = 64; left--;) {
        remainder += remainder + ((long long)dividend < 0);
        dividend += dividend;
        if (remainder >= divisor) {
            remainder -= divisor;
            dividend++;
        }
    }
    return dividend;
}

ROUTINE u64 __umoddi3(u64 dividend, u64 divisor)
{
    return dividend - __udivdi3(dividend, divisor) * divisor;
}

ROUTINE long long __divdi3(long long dividend, long long divisor)
{
    u64 quotient = __udivdi3(dividend < 0 ? -(u64)dividend : (u64)dividend, divisor < 0 ? -(u64)divisor : (u64)divisor);
    return (dividend ^ divisor) < 0 ? -quotient : quotient;
}

ROUTINE long long __moddi3(long long dividend, long long divisor)
{
    return dividend - (u64)__divdi3(dividend, divisor) * divisor;
}
