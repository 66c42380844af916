module bound
  use iso_c_binding
  type, bind(c) :: range
    integer(c_int) :: high, low
  end type
  real(c_double), bind(c) :: step
  integer(c_int), bind(c) :: counts(4)
  integer(c_int), bind(c) :: level
  type(range), bind(c) :: limits
end module
