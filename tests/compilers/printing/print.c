// Prints the fields of each descriptor that it is given, as one line of JSON.
#include <ISO_Fortran_binding.h>
#include <stdio.h>

void show(const CFI_cdesc_t *d) {
  printf("{\"rank\": %d, \"elem_len\": %zu, \"type\": %d, \"attribute\": %d, \"dims\": [", d->rank, d->elem_len, d->type,
         d->attribute);
  for (int i = 0; i < d->rank; i++)
    printf("%s[%td, %td, %td]", i ? ", " : "", d->dim[i].lower_bound, d->dim[i].extent, d->dim[i].sm);
  puts("]}");
}

void show_allocatable(const CFI_cdesc_t *d) { show(d); }
void show_pointer(const CFI_cdesc_t *d) { show(d); }
