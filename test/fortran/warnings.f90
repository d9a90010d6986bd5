! A loop that was declared parallel, and cannot be, runs in order and says so.
! RUN: %twins %s %t
! RUN: %offloadfc --lint %s 2>&1 | FileCheck %s --implicit-check-not=warning:
! RUN: not %offloadfc --lint -Werror=offload-sequential-loop %s 2>/dev/null
! RUN: %offloadfc --lint -Wno-offload-sequential-loop -Wno-offload-dialect %s 2>&1 | count 0
program warnings
  implicit none
  integer :: a(100), i, k, total

  a = 1
  ! CHECK: warnings.f90:[[#@LINE+1]]:{{.*}} warning: this loop runs in order, as one iteration writes 'a' where another reads it [-Woffload-sequential-loop]
  !$acc parallel loop
  do i = 2, 100
    a(i) = a(i - 1) + 1
  end do
  k = 0
  ! CHECK: warnings.f90:[[#@LINE+1]]:{{.*}} warning: this loop runs in order, as 'k' carries a value
  !$acc parallel loop
  do i = 1, 100
    k = mod(k*3 + a(i), 17)
    a(i) = k
  end do
  ! CHECK: warnings.f90:[[#@LINE+1]]:{{.*}} warning: this loop runs in order, as its trips cannot be counted
  !$acc parallel loop
  do while (a(1) < 20)
    a(1) = a(1) + 3
  end do
  total = 0
  ! CHECK: warnings.f90:[[#@LINE+1]]:{{.*}} warning: '-' is not a reduction operator
  !$acc parallel loop gang(32) vector(64) reduction(-:total)
  do i = 1, 100
    total = total - a(i)*i
  end do
  print *, total
end program
