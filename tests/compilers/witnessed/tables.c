#include <math.h>
#include <stdlib.h>
#define KEPT __attribute__((noinline))

struct entry { struct entry *next; unsigned hash; short uses; unsigned char kind : 3, age : 5; double weight; };
struct table { struct entry **slots; size_t size, count; };
struct row { int id; double w; };
struct rows { size_t n, room; struct row *at; };

static unsigned hash_of(const char *text, int length) {
  unsigned h = 2166136261u;
  for (int i = 0; i < length; i++) h = (h ^ (unsigned char)text[i]) * 16777619u;
  return h;
}
static void link_in(struct entry **head, struct entry *e) { e->next = *head; *head = e; }

KEPT void grow(struct table *t) {
  struct entry **old = t->slots;
  size_t before = t->size;
  t->size *= 2;
  t->slots = calloc(t->size, sizeof *t->slots);
  for (size_t i = 0; i < before; i++)
    for (struct entry *e = old[i], *next; e; e = next) {
      next = e->next;
      link_in(&t->slots[e->hash % t->size], e);
    }
  free(old);
}

KEPT struct entry *insert(struct table *t, const char *text, int length) {
  unsigned h = hash_of(text, length);
  for (struct entry *e = t->slots[h % t->size]; e; e = e->next)
    if (e->hash == h) { e->uses++; e->age = e->uses; return e; }
  if (++t->count > t->size) grow(t);
  struct entry *e = calloc(1, sizeof *e);
  e->hash = h;
  e->kind = text[0] >= 'a' && text[0] <= 'm' ? 1 : 5;
  e->weight = sqrt(length) / 3 - text[0];
  link_in(&t->slots[h % t->size], e);
  return e;
}

KEPT void append(struct rows *r, int id, double w) {
  if (r->n == r->room) r->at = realloc(r->at, (r->room = 2 * r->room + 1) * sizeof *r->at);
  r->at[r->n].id = id;
  r->at[r->n++].w = w;
}

KEPT void sort(struct row *a, int n) {
  for (int i = 1; i < n; i++)
    for (int j = i; j > 0 && a[j - 1].w > a[j].w; j--) {
      double w = a[j].w;
      a[j].w = a[j - 1].w;
      a[j - 1].w = w;
      a[j].id = -a[j - 1].id;
    }
}

KEPT void signs(const signed char *bytes, int *out, const int *table, unsigned n) {
  for (unsigned i = 0; i < n; i++) {
    if ((unsigned)bytes[i] < 100u) out[i] = bytes[i] >> 1;
    else out[i] = table[(unsigned char)bytes[i]] + (int)((unsigned)bytes[i] >> 28);
    *(out + n - i) ^= (short)(bytes[i] * 999) / 7;
  }
}

int main(int argc, char **argv) {
  struct table t = {calloc(2, sizeof(struct entry *)), 2, 0};
  struct rows r = {0, 0, 0};
  signed char bytes[70];
  int out[72] = {0}, table[256];
  for (int i = 0; i < 256; i++) table[i] = i * i - argc;
  for (int i = 0; i < 70; i++) bytes[i] = 37 * i * argc;
  for (int i = 0; i < 60; i++) append(&r, i, insert(&t, (char *)bytes + i % 41, 1 + i % 7)->weight);
  sort(r.at, r.n);
  signs(bytes, out, table, 69 + argc);
  return out[3] == r.at[0].id;
}
