#include <stdlib.h>
void keep(void *);
void inclusive(void) {
  int counts[4];
  for (int i = 0; i <= 4; i++) counts[i] = i; // warn O0: subscript-range
  keep(counts);
}
void heap(int n) {
  double *a = malloc(n * sizeof *a);
  for (int i = 0; i <= n; i++) a[i] = i; // warn O0: subscript-range
  keep(a);
}
int search(void) {
  int list[4];
  keep(list);
  for (int i = 0; i < 9; i++)
    if (!list[i]) return i;
  return -1;
}
