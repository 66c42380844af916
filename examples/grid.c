// build O0: clang-22 -O0 -g
// build O2: clang-22 -O2 -g -fsave-optimization-record -foptimization-record-passes=loop-vectorize
#include <stdlib.h>

typedef struct cell {
  int id;
  float charge[2];
  double mass;
} cell_t;

struct grid {
  long nx, ny;
  cell_t *cells;
};

struct grid *grid_new(long nx, long ny) {
  struct grid *g = malloc(sizeof *g);
  g->nx = nx;
  g->ny = ny;
  g->cells = calloc(nx * ny, sizeof *g->cells);
  return g;
}

static double weight(const cell_t *c) { return 9.81 * c->mass; }

double total_weight(const struct grid *g) {
  double total = 0;
  for (long i = 0; i < g->nx * g->ny; i++)
    total += weight(&g->cells[i]);
  return total;
}

void axpy(long n, double a, const double *x, double *y) {
  for (long i = 0; i < n; i++)
    y[i] += a * x[i];
}
