/* Prints the size and the call stack of each allocation that is made while counting is on. */
#include <execinfo.h>
#include <stdio.h>
#include <stdlib.h>

void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t);

static __thread int is_on;

static void note(size_t size) {
  if (!is_on) return;
  is_on = 0; /* both backtrace and printf allocate */
  void *frames[32];
  int count = backtrace(frames, 32);
  printf("allocated %zu", size);
  for (int i = 1; i < count; i++) printf(" %p", (char *)frames[i] - 1);
  printf("\n");
  is_on = 1;
}

void counting(int on) { is_on = on; }
void *malloc(size_t size) { return note(size), __libc_malloc(size); }
void *calloc(size_t count, size_t size) { return note(count * size), __libc_calloc(count, size); }
void *realloc(void *old, size_t size) { return note(size), __libc_realloc(old, size); }

/* What the optimiser cannot see through. */
void sink(void *data) {}
void legacy_(void *data) {}
void note_(char *text, size_t length) {}
int opaque(int value) { return value; }
