/* The functions of runtime.c that a game may call by name. */
#ifndef X4K_RUNTIME_H
#define X4K_RUNTIME_H

#include <stddef.h>

void *memcpy(void *to, const void *from, size_t size);
void *memmove(void *to, const void *from, size_t size);
void *memset(void *to, int value, size_t size);
int memcmp(const void *left, const void *right, size_t size);
size_t strlen(const char *string);

#endif
