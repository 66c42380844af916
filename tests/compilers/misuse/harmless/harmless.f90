! Every routine here is correct.
module harmless
  type list
    integer :: n = 0
    logical :: ready = .false.
    real, allocatable :: items(:)
  end type
  type link
    type(link), pointer :: next => null()
    real, allocatable :: x(:)
  end type
  type owner
    integer :: id
  contains
    final :: cleanup
  end type
  real, allocatable :: cache(:)
contains
  subroutine cleanup(o)
    type(owner) :: o
    deallocate(cache)
  end subroutine
  subroutine finalised(o)
    type(owner), allocatable :: o
    allocate(cache(2))
    deallocate(o)
    allocate(cache(3))
  end subroutine
  subroutine empty(l)
    type(list) :: l
    if (allocated(l%items)) deallocate(l%items)
    l%n = 0
    l%ready = .false.
  end subroutine
  subroutine flags(l, s)
    type(list) :: l
    call empty(l)
    do i = 1, l%n
      s = s + l%items(i)
    end do
    if (l%ready) s = l%items(1)
    if (allocated(l%items) .and. s > 0) s = l%items(1)
    if (is_there(l)) s = l%items(1)
  end subroutine
  logical function is_there(l)
    type(list) :: l
    is_there = allocated(l%items)
  end function
  subroutine both_sides(a, n)
    real, allocatable :: a(:)
    if (allocated(a) .and. size(a) /= n) deallocate(a)
    if (.not. allocated(a)) allocate(a(n))
  end subroutine
  subroutine grows(n)
    real, allocatable :: a(:), t(:)
    call both_sides(a, n)
    do i = 1, 3
      allocate(t(2*size(a)))
      t(:size(a)) = a
      call move_alloc(t, a)
    end do
    print *, a
  end subroutine
  subroutine settles_for_less(a, n)
    real, allocatable :: a(:), t(:)
    allocate(t(n), stat=k)
    if (k /= 0) allocate(t(1))
    deallocate(t)
    allocate(t(n), stat=k)
    call move_alloc(t, a)
    if (k /= 0) allocate(a(1))
  end subroutine
  subroutine switched_off(m)
    integer, parameter :: kept = 0
    real :: worst(kept, 2), best(2)
    do i = 1, min(kept, m)
      worst(i,1) = best(i+2)
    end do
  end subroutine
  subroutine appends(ls)
    type(list), allocatable :: ls(:), old(:)
    n = size(ls)
    call move_alloc(ls, old)
    allocate(ls(n+1))
    ls(1:n) = old
  end subroutine
  subroutine walks(head)
    type(link), pointer :: head, old
    do while (associated(head))
      old => head
      head => head%next
      deallocate(old%x)
      if (associated(head)) head%x(1) = 0
      deallocate(old)
    end do
  end subroutine
  subroutine two_names(s)
    type(link), target :: a
    type(link), pointer :: p
    p => a
    allocate(p%x(2))
    a%x(1) = s
    deallocate(a%x)
    allocate(p%x(3))
  end subroutine
  subroutine associated_name(l)
    type(list) :: l
    call empty(l)
    associate (m => l)
      allocate(m%items(2))
    end associate
    l%items(1) = 0
  end subroutine
  subroutine each(ls, i, j)
    type(list) :: ls(3)
    deallocate(ls(1)%items)
    allocate(ls(i)%items(2))
    ls(1)%items(1) = ls(j)%items(1)
  end subroutine
  recursive subroutine nests(a, n)
    real, allocatable :: a(:)
    if (n == 0) then
      allocate(a(1))
    else
      deallocate(a)
      call nests(a, 0)
      a(1) = n
    end if
  end subroutine
  subroutine copied(l)
    type(list) :: l, m
    m = l
    m%items(1) = 0
    call empty(l)
    l = list(1, .true., [2.0])
    print *, l%items(1), m%items(1)
  end subroutine
  subroutine edges(a, b, n, m)
    real :: a(n), b(0:n,m)
    do i = 1, n + 1
      if (i <= n) a(i) = 0
    end do
    do i = 0, n
      b(max(i-1, 0), 1) = b(min(i+1, n), 1)
      do j = i + 1, n
        a(i+1) = a(j)
      end do
    end do
    do i = 1, n + 1
      if (i > n) exit
      a(i) = 0
    end do
    do i = 1, n
      a(i) = merge(a(i+1), 0.0, i < n)
    end do
    k = n + 1
    if (k <= n) a(k) = 0
    a(1:2) = [(b(i, 1), i = 1, 2)]
    forall (i = 1:n-1) a(i) = b(i, 1)
    call keep(a(n+1))
  end subroutine
  subroutine old_style(x, y, n)
    real :: x(1), y(3,*)
    do i = 1, 10
      x(i) = y(1,i)
    end do
  end subroutine
  subroutine only_if_alike(a, b, n)
    real :: a(n), b(n+1)
    if (size(a) == size(b)) a = b
  end subroutine
  subroutine private_copies(n)
    real, allocatable :: w(:)
    !$omp parallel private(w)
    allocate(w(n))
    w(1) = 0
    deallocate(w)
    !$omp end parallel
    !$omp parallel
    !$omp single
    allocate(w(n))
    !$omp end single
    !$omp end parallel
    w(1) = 0
  end subroutine
  subroutine defaults(x, by)
    real, optional :: by
    f = 1
    if (present(by)) f = by
    x = x*f
  end subroutine
  subroutine by_value(n)
    integer, value :: n
    n = n - 1
    print *, n
  end subroutine
  subroutine own_copies(word, n)
    character(*), value :: word
    integer, optional, value :: n
    word(1:1) = '*'
    if (present(n)) n = n + 1
    print *, word
  end subroutine
  subroutine fill(a)
    real, allocatable, optional :: a(:)
    if (present(a)) allocate(a(2))
  end subroutine
  subroutine relay(a)
    real, allocatable, optional :: a(:)
    call fill(a)
  end subroutine
  subroutine in_region(a)
    real, allocatable :: a(:)
    !$omp parallel
    !$omp single
    allocate(a(2))
    !$omp end single
    !$omp end parallel
  end subroutine
  subroutine by_host(a)
    real, allocatable :: a(:)
    call run(inner)
  contains
    subroutine inner()
      allocate(a(2))
    end subroutine
  end subroutine
  subroutine gets_them(s)
    real, allocatable :: a(:), b(:), c(:), d(:)
    interface
      subroutine from_c(x, n) bind(c)
        real, allocatable :: x(:)
      end subroutine
    end interface
    call relay(a)
    call in_region(b)
    call by_host(c)
    call from_c(d, n)
    s = a(1) + b(1) + c(1) + d(1)
  end subroutine
  subroutine callers(x)
    call own_copies('word', 3)
    call in_range(5, 0)
    call defaults(x)
    call by_value(3)
  end subroutine
end module
