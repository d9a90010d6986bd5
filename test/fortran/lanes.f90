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
end program
