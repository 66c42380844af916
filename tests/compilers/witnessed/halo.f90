module halo
  implicit none
  type cell
    integer :: id
    real(8) :: mass, speed(3)
  end type
contains
  subroutine smooth(u, v, n, m, w)
    integer :: n, m, i, j
    real(8) :: u(-1:n+2, 0:m+1), v(n, m), w
    do j = 1, m
      do i = 1, n
        v(i, j) = w*(u(i-2, j) + u(i+2, j)) - u(i, j-1)/(1 + abs(u(i, j+1)))
        if (v(i, j) > 3) u(i, j) = sqrt(v(i, j))
      end do
    end do
  end subroutine

  subroutine push(cells, n, dt, order)
    integer :: n, i, k, order(n)
    type(cell) :: cells(n)
    real(8) :: dt
    do i = n, 2, -1
      k = mod(cells(i)%id, 3) + 1
      if (cells(i)%mass < cells(i-1)%mass) cycle
      cells(order(i))%speed(k) = cells(i)%speed(k) + dt/cells(i)%mass
      cells(i)%id = max(0, cells(i)%id - 40)
    end do
  end subroutine
end module

program main
  use halo
  implicit none
  integer :: n, m, i, j, order(60)
  real(8) :: u(-1:13, 0:8), v(11, 7)
  type(cell) :: cells(60)
  n = 11 + command_argument_count()
  m = n - 4
  do j = 0, m+1
    do i = -1, n+2
      u(i, j) = i*i - 3*j
    end do
  end do
  do i = 1, 5*n+5
    cells(i)%id = 7*i
    cells(i)%mass = 1 + mod(i*i, 13)
    cells(i)%speed = i
    order(i) = 61 - i
  end do
  call smooth(u, v, n, m, 0.25d0)
  call push(cells, 5*n+5, v(3, 2), order)
  print *, sum(v), cells(9)%speed
end program
