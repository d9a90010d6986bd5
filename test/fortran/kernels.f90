! `kernels` runs in parallel only what it can prove, and says which that is.
! RUN: %twins %s %t
! RUN: %offloadfc -Minfo -fsyntax-only %s 2>&1 | FileCheck %s
program kernels
  implicit none
  integer, parameter :: n = 300
  type grid
    integer :: steps
    integer, allocatable :: cells(:)
  end type
  type(grid) :: g
  integer, target :: a(n), b(n), m(n, 40)
  integer, pointer :: p(:), q(:)
  integer :: order(n), i, j, t, total, top, last, found, count_
  integer, allocatable :: x(:), y(:)
  logical :: any_big

  a = [(mod(i*7, 31), i=1, n)]
  b = 1
  m = 2
  order = [(mod(i*7, 10) + 1, i=1, n)]
  total = 5
  top = -1
  found = -1
  count_ = 0
  ! CHECK: [[#@LINE+1]], Generating implicit copyin(order)
  !$acc kernels
  ! CHECK: [[#@LINE+1]], Loop is parallel
  do i = 1, n
    t = a(i)*2
    b(i) = t + 1
  end do
  ! CHECK: [[#@LINE+1]], Loop runs sequentially: one iteration writes 'b' where another reads it
  do i = 2, n
    b(i) = b(i - 1) + a(i)
  end do
  ! CHECK-DAG: [[#@LINE+3]], Generating reduction(+:total)
  ! CHECK-DAG: [[#@LINE+2]], Generating reduction(max:top)
  ! CHECK-DAG: [[#@LINE+1]], Loop is parallel
  do i = 1, n
    total = total + b(i)
    if (a(i) > top) top = a(i)
    last = a(i) + i
    if (a(i) == 3) found = i
  end do
  ! CHECK: [[#@LINE+1]], Loop runs sequentially: one iteration writes 'b' where another may
  do i = 1, n
    b(order(i)) = b(order(i))*3 + total
    b(order(i)) = mod(b(order(i)), 1000)
  end do
  ! CHECK: [[#@LINE+1]], Loop runs sequentially: 'count_' may carry a value
  do i = 1, n
    if (a(i) > 20) then
      count_ = count_ + 1
      m(count_, 1) = i
    end if
  end do
  ! CHECK: [[#@LINE+1]], Loop is parallel
  do i = 1, n/2
    a(2*i) = a(2*i - 1) + last
  end do
  !$acc end kernels
  print *, total, top, last, found, count_, t
  call show()

  p => a(2:n)
  q => a(1:n - 1)
  !$acc kernels
  ! CHECK: [[#@LINE+1]], Loop runs sequentially: 'p' may overlap 'q'
  do i = 1, n - 1
    p(i) = mod(q(i) + p(i), 97)
  end do
  p = q
  !$acc end kernels
  call show()

  ! The host runs the time loop, with the device's count.
  g%steps = 6
  allocate (g%cells(n), source=1)
  !$acc kernels
  ! CHECK: [[#@LINE+1]], Loop runs sequentially
  do j = 1, g%steps
    total = 0
    ! CHECK: [[#@LINE+1]], Loop is parallel
    do i = 2, n - 1
      b(i) = mod(g%cells(i - 1) + g%cells(i + 1) + i, 50)
      total = total + b(i)
    end do
    if (mod(total, 2) == 0) then
      ! CHECK: [[#@LINE+1]], Loop is parallel
      g%cells = b + j
    else
      g%cells(:) = b - j
    end if
  end do
  !$acc end kernels
  print *, total, sum(g%cells)

  allocate (x(n), y(n))
  !$acc kernels
  ! CHECK: [[#@LINE+1]], Loop is parallel
  x = a + 2*b
  y = 3
  x(2:n) = x(1:n - 1)
  x = x(n:1:-1)
  x(:) = x(:)/(abs(x(1)) + 1)
  m(:, 2:40:2) = m(:, 1:39:2) + 1
  ! CHECK: [[#@LINE+2]], Loop is parallel
  where (a > 40)
    y = a
  elsewhere (a > 10)
    y = -a
    where (y < -20 .and. x > 0) b = y + x
  elsewhere
    x = y*2
  end where
  ! CHECK: [[#@LINE+1]], Loop is parallel
  where (x > 3) x = x - 1
  where (y > 0) y = y(n:1:-1)
  where (y > 4) y = y - y(2)
  where (b > 0) b = b + sum(b)
  forall (i=1:n, a(i) > 5) b(i) = b(n + 1 - i)
  ! CHECK: [[#@LINE+1]], Loop is parallel
  total = sum(x*y) + dot_product(a, b) - maxval(abs(y)) + minval(m) + count(a > b)
  any_big = any(y > 90) .and. .not. all(y > 0)
  y = y - total/n
  m(1:40, 3) = sum(m(1:20, :), dim=1)
  t = maxloc(a, 1)
  !$acc end kernels
  print *, sum(x*order), sum(y*order), total, any_big, t
  call show()

  ! A scalar may be an element under another name.
  associate (third => b(3))
    !$acc kernels
    do i = 1, n
      third = i
      a(i) = b(mod(i, 5) + 1)
    end do
    associate (part => a(3:8), twice => third*2)
      do i = 1, 6
        part(i) = twice + a(i)
      end do
    end associate
    !$acc end kernels
  end associate
  call show()

  ! With an EXIT, the index is a result.
  !$acc kernels
  do i = 1, n
    if (a(i) > 50) exit
  end do
  !$acc end kernels
  print *, i
contains
  subroutine show()
    integer :: k
    print *, sum(a*[(k, k=1, n)]), sum(b*[(mod(k, 7), k=1, n)]), sum(m), sum(m(:, 1)*order)
  end subroutine
end program
