! Iterations with their own branches, trips and a reduction run as vector lanes.
! RUN: %offloadfc -O2 -Minfo %s -o %t 2>&1 | FileCheck %s
! RUN: %t
program lanes
  implicit none
  integer, parameter :: n = 203
  real :: got(n), wanted(n), x
  integer :: i, k, total, expected

  expected = 0
  do i = 1, n
    x = i
    do k = 1, 50
      if (x < 1) exit
      x = merge(x / 2, x - 0.75, x > 9)
      expected = expected + k
    end do
    wanted(i) = x
  end do

  total = 0
  ! CHECK: On the CPU device
  ! CHECK-NEXT: [[@LINE+2]], Loop runs {{[0-9]+}} iterations at a time, as vector lanes
  !$acc parallel loop reduction(+:total)
  do i = 1, n
    x = i
    do k = 1, 50
      if (x < 1) exit
      x = merge(x / 2, x - 0.75, x > 9)
      total = total + k
    end do
    got(i) = x
  end do
  if (any(got /= wanted) .or. total /= expected) error stop
  call onlyGang(1 + command_argument_count())
contains
  ! The only gang may use a shared array for each of its iterations in turn.
  subroutine onlyGang(gangs)
    integer, intent(in) :: gangs
    real :: scratch(18)
    integer :: i, k, at, steps

    steps = 9 * gangs
    got = [(i, i = 1, n)]
    !$acc parallel loop gang num_gangs(gangs)
    do i = 1, n
      at = mod(i, 2) * steps
      do k = 1, steps
        scratch(at + k) = got(i) * k
      end do
      do k = 1, steps
        got(i) = got(i) + scratch(at + steps + 1 - k)
      end do
    end do
    if (any(got /= [(46 * i, i = 1, n)])) error stop
  end subroutine
end program
