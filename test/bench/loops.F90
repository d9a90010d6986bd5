! Triad, Jacobi and matrix product, built with -DACC or -DOMP. The argument
! chooses one. Like bench.h, it prints its best time in seconds and a checksum.
module kernels
  implicit none
contains
  subroutine triad(a, b, c)
    real(8) :: a(:), b(:), c(:)
    contiguous :: a, b, c
    integer :: i
#if ACC
    !$acc parallel loop present(a, b, c)
#else
    !$omp parallel do simd
#endif
    do i = 1, size(a)
      a(i) = b(i) + 3*c(i)
    end do
  end subroutine

  ! One sweep of a Laplace solver. Adds the squared changes to change.
  subroutine sweep(to, from, n, change)
    integer :: n, i, j
    real(8) :: to(n, n), from(n, n), change, mean
#if ACC
    !$acc parallel loop collapse(2) present(to, from) reduction(+:change)
#else
    !$omp parallel do private(mean) reduction(+:change)
#endif
    do j = 2, n - 1
#if OMP
      !$omp simd private(mean) reduction(+:change)
#endif
      do i = 2, n - 1
        mean = 0.25d0*(from(i, j - 1) + from(i, j + 1) + from(i - 1, j) + from(i + 1, j))
        change = change + (mean - from(i, j))**2
        to(i, j) = mean
      end do
    end do
  end subroutine

  subroutine multiply(c, a, b, n)
    integer :: n, i, j, k
    real(8) :: c(n, n), a(n, n), b(n, n)
#if ACC
    !$acc parallel loop present(a, b, c)
#else
    !$omp parallel do
#endif
    do j = 1, n
#if ACC
      !$acc loop seq
#endif
      do k = 1, n
#if ACC
        !$acc loop
#else
        !$omp simd
#endif
        do i = 1, n
          c(i, j) = c(i, j) + a(i, k)*b(k, j)
        end do
      end do
    end do
  end subroutine
end module

program loops
  use kernels
  implicit none
  real(8), allocatable :: a(:), b(:), c(:)
  real(8) :: best = huge(1d0), change = 0
  integer(8) :: started, ended, rate
  integer :: n, sample, i
  character(8) :: name

  call get_command_argument(1, name)
  n = merge(2000, 320, name == 'jacobi')
  a = numbers(merge(2**23, n*n, name == 'triad'), 1)
  b = numbers(size(a), 2)
  c = numbers(size(a), 3)
#if ACC
  !$acc data copy(a) copyin(b, c)
#endif
  do sample = 1, 30
    call system_clock(started, rate)
    select case (name)
    case ('triad')
      call triad(a, b, c)
    case ('jacobi')
      call sweep(b, a, n, change)
      call sweep(a, b, n, change)
    case ('matrix')
      call multiply(a, b, c, n)
    case default
      error stop 'the argument is triad, jacobi or matrix'
    end select
    call system_clock(ended)
    best = min(best, real(ended - started, 8)/rate)
  end do
#if ACC
  !$acc end data
#endif
  do i = 1, size(a)
    change = change + a(i)*(mod(i, 7) + 1)
  end do
  print '(es13.6,es20.12)', best, change
contains
  ! Multiples of 1/16 below 1, so that most sums are exact in any order.
  function numbers(count, seed)
    integer :: count, seed, at
    real(8), allocatable :: numbers(:)
    integer(8) :: state
    allocate (numbers(count))
    state = seed
    do at = 1, count
      state = mod(state*1664525 + 1013904223, 2_8**32)
      numbers(at) = (state/2**28)/16d0
    end do
  end function
end program
