subroutine calls(a, b, z, n, pivots, s)
  real(8) :: a(n,n), b(n), s, query(1)
  complex(8) :: z(n,n)
  real :: single(4)
  integer :: pivots(n)
  integer(8) :: long, info8, pivots8(4)
  real(8), external :: ddot
  call dgesv(n, 1, a, n, pivots, b, n, info)
  call dgesv(long, 1_8, a, long, pivots8, b, long, info8)
  call dgesv(n, 1, a, n, pivots8, b, n, info)  ! warn: call-interface
  call dgesv(n, 1, a, n, pivots, b, n)  ! warn: call-interface
  call dgesv(n, 1, a, n, b, pivots, n, info)  ! warn: call-interface
  call sgesv(n, 1, a, n, pivots, b, n, info)  ! warn: call-interface
  call dsyev('N', 'U', n, a, n, b, query, -1, info)
  call dscal(2*n, 2d0, z, 1)
  call dscal(4, 2d0, single, 1)  ! warn: call-interface
  call dscal(n, 2, b, 1)  ! warn: call-interface
  call zscal(n, (2d0, 0d0), z, 1)
  call zscal(n, 2d0, z, 1)  ! warn: call-interface
  call zdscal(n, 2d0, z, 1)
  s = ddot(n, b, 1, b, 1)
  s = dnrm2(n, b, 1)  ! warn: call-interface
end
