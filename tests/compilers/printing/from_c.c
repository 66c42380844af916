#include <ISO_Fortran_binding.h>

#define AS_DESCRIPTOR(storage) ((CFI_cdesc_t *)&(storage))

void show(const CFI_cdesc_t *d);

void in_c(int n, int m) {
  static struct { double mass; float charge; } particles[6];
  static float grid[200];
  CFI_CDESC_T(2) whole, made;
  CFI_CDESC_T(1) row, all, charges, pointer;

  CFI_establish(AS_DESCRIPTOR(whole), grid, CFI_attribute_other, CFI_type_float, 0, 2, (CFI_index_t[]){10, 20});
  CFI_establish(AS_DESCRIPTOR(row), 0, CFI_attribute_other, CFI_type_float, 0, 1, 0);
  CFI_section(AS_DESCRIPTOR(row), AS_DESCRIPTOR(whole), (CFI_index_t[]){3, 5}, (CFI_index_t[]){3, 19},
              (CFI_index_t[]){0, 2});
  show(AS_DESCRIPTOR(row));
  CFI_establish(AS_DESCRIPTOR(made), 0, CFI_attribute_other, CFI_type_float, 0, 2, 0);
  CFI_section(AS_DESCRIPTOR(made), AS_DESCRIPTOR(whole), 0, 0, (CFI_index_t[]){3, 1});
  show(AS_DESCRIPTOR(made));

  CFI_establish(AS_DESCRIPTOR(made), 0, CFI_attribute_allocatable, CFI_type_double, 0, 2, 0);
  CFI_allocate(AS_DESCRIPTOR(made), (CFI_index_t[]){0, 2}, (CFI_index_t[]){n, m}, 0);
  show(AS_DESCRIPTOR(made));

  CFI_establish(AS_DESCRIPTOR(all), particles, CFI_attribute_other, CFI_type_struct, sizeof *particles, 1,
                (CFI_index_t[]){6});
  CFI_establish(AS_DESCRIPTOR(charges), 0, CFI_attribute_other, CFI_type_float, 0, 1, 0);
  CFI_establish(AS_DESCRIPTOR(pointer), 0, CFI_attribute_pointer, CFI_type_float, 0, 1, 0);
  CFI_select_part(AS_DESCRIPTOR(charges), AS_DESCRIPTOR(all), 8, 0);
  CFI_setpointer(AS_DESCRIPTOR(pointer), AS_DESCRIPTOR(charges), (CFI_index_t[]){-2});
  show(AS_DESCRIPTOR(pointer));
}
