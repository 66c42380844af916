program main
  use state
  real, allocatable :: own(:)
  read *, n
  call step(s)  ! warn: descriptor-unallocated
  call init()
  call step(s)
  call forgotten(s, n)
  call weighted(s)
  call feature(s)
  call on_request(s, .false.)
  own(1) = s  ! warn O0: descriptor-unallocated
  allocate(own(2))
  call init()  ! warn: descriptor-allocated
  print *, s
end
