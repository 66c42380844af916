function triple(x, y)
  real :: triple(3)
  real(8) :: y
  triple = x*y
end
