#include <ISO_Fortran_binding.h>
void from_c(CFI_cdesc_t *x, int *n) {
  CFI_index_t lower[] = {1}, upper[] = {*n = 2};
  CFI_allocate(x, lower, upper, 0);
}
