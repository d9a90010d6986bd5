! Reductions, private data and atomics give what a plain loop gives.
! RUN: %twins %s %t
! RUN: %offloadfc --lint -Werror %s
module sums
  implicit none
  real(8) :: module_total
contains
  subroutine histogram(bins, values, maybe)
    integer :: bins(0:), values(:), i
    integer, optional :: maybe
    !$acc parallel loop reduction(+:bins, maybe)
    do i = 1, size(values)
      bins(mod(values(i), size(bins))) = bins(mod(values(i), size(bins))) + 1
      if (present(maybe)) maybe = maybe + 1
    end do
  end subroutine

  subroutine count_in(counter, step)
    !$acc routine seq
    integer :: counter, step
    !$acc atomic
    counter = counter + step
  end subroutine

  subroutine smooth(a, n, m)
    integer :: n, m, i, j
    real(8) :: a(n, m), work(0:n + 1), s
    real(8), allocatable :: sized(:), unsized(:)
    allocate (sized(-1:n))
    !$acc parallel loop gang private(work, sized, unsized)
    do j = 1, m
      work = 0
      s = 0
      !$acc loop vector reduction(+:s)
      do i = 1, n
        work(i) = a(i, j)
        sized(i) = i
        s = s + a(i, j)
      end do
      unsized = work(1:min(j, n))
      !$acc loop vector
      do i = 1, n
        a(i, j) = work(i - 1) + work(i + 1) + s + sized(i) + size(unsized) + lbound(sized, 1)
      end do
    end do
  end subroutine
end module

program reductions
  use sums
  implicit none
  integer, parameter :: n = 5000
  integer :: v(n), i, j, total, product_, all_bits, any_bits, odd_bits, bins(0:6), part(6)
  integer :: counter, slots(n), table(700), swapped, seen
  integer(1) :: tiny
  integer(8) :: wide
  real :: low
  real(8) :: high, a(30, 50), rows(50), weight
  complex(8) :: z
  logical :: every, some, same, differ

  v = [(mod(i*37, 101), i=1, n)]
  total = 1; product_ = 2; all_bits = -1; any_bits = 0; odd_bits = 5
  tiny = 0; wide = 0; low = 50; high = -1; z = (1, 1); module_total = 2
  every = .true.; some = .false.; same = .true.; differ = .false.
  !$acc parallel loop reduction(+:total, wide, z, module_total) reduction(*:product_) &
  !$acc   reduction(iand:all_bits) reduction(ior:any_bits) reduction(ieor:odd_bits) &
  !$acc   reduction(max:high, tiny) reduction(min:low) reduction(.and.:every) &
  !$acc   reduction(.or.:some) reduction(.eqv.:same) reduction(.neqv.:differ)
  do i = 1, n
    total = total - v(i)
    wide = wide + int(v(i), 8)**5
    z = z + cmplx(v(i), i, 8)
    module_total = module_total + v(i)
    if (mod(i, 1000) == 0) product_ = product_*3
    all_bits = iand(all_bits, ior(v(i), 256))
    any_bits = ior(any_bits, v(i))
    odd_bits = ieor(odd_bits, v(i))
    high = max(high, real(v(i), 8), 7d0)
    tiny = max(tiny, int(v(i), 1))
    low = min(real(v(i)) + 1, low)
    every = every .and. v(i) < 100
    some = some .or. v(i) == 100
    same = same .eqv. v(i) > 3
    differ = differ .neqv. v(i) > 4
  end do
  print *, total, wide, z, module_total, product_, all_bits, any_bits, odd_bits
  print *, high, tiny, low, every, some, same, differ

  bins = 1
  part = 1
  call histogram(bins, v)
  call histogram(bins(2:4), v(::3), total)
  !$acc parallel loop reduction(+:part(2:4)) reduction(max:bins(6))
  do i = 1, n
    part(mod(i, 3) + 2) = part(mod(i, 3) + 2) + v(i)
    bins(6) = max(bins(6), i)
  end do
  print *, bins, total, part

  a = reshape([(mod(i, 13), i=1, 1500)], shape(a))
  call smooth(a, 30, 50)
  rows = 1
  weight = 0
  ! Only the inner loops have the clauses.
  !$acc parallel loop
  do j = 1, 50
    !$acc loop reduction(+:rows(j), weight)
    do i = 1, 30
      rows(j) = rows(j) + a(i, j)
      weight = weight + i
    end do
  end do
  print *, sum(rows*[(i, i=1, 50)]), weight

  total = 3
  !$acc parallel reduction(+:total)
  !$acc loop
  do i = 1, n
    total = total + v(i)
  end do
  !$acc loop
  do i = 1, n
    total = total + 1
  end do
  !$acc end parallel
  ! No clause lists this sum.
  !$acc parallel loop
  do i = 1, n
    total = total + 2
  end do
  !$acc data copy(total)
  !$acc parallel loop reduction(+:total) async(1)
  do i = 1, n
    total = total + 3
  end do
  !$acc serial loop reduction(+:total) async(1)
  do i = 1, 10
    total = total + i
  end do
  !$acc wait(1)
  !$acc end data
  print *, total

  table = [(i, i=1, 700)]
  !$acc parallel loop firstprivate(table)
  do i = 1, n
    slots(i) = table(v(i) + 1)
  end do
  print *, sum(slots)
  !$acc parallel private(table)
  do j = 1, 700
    table(j) = -j
  end do
  !$acc loop gang
  do i = 1, n
    slots(i) = table(v(i) + 2)
  end do
  !$acc end parallel
  print *, sum(slots)

  counter = 0; bins = 0; high = 0; slots = 0; z = 0; swapped = 0; some = .false.
  !$acc parallel loop private(j, seen)
  do i = 1, n
    !$acc atomic capture
    counter = counter + 1
    j = counter
    !$acc end atomic
    slots(j) = 1
    !$acc atomic
    bins(mod(v(i), 7)) = max(i, bins(mod(v(i), 7)))
    !$acc atomic update
    high = high + v(i)
    !$acc atomic
    some = some .or. v(i) == 5
    !$acc atomic write
    swapped = 7
    !$acc atomic read
    seen = swapped
  end do
  !$acc parallel loop copy(counter)
  do i = 1, swapped
    call count_in(counter, swapped)
  end do
  print *, counter, sum(slots), bins, high, some, swapped
end program
