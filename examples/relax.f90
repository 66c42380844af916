! build O2: flang-22 -O2 -g
subroutine relax(u, flux, dt)
  real(8), pointer :: u(:, :), flux(:, :)
  real(8) :: dt
  do j = 1, size(u, 2)
    u(:, j) = u(:, j) + dt*flux(:, j)
  end do
end subroutine
