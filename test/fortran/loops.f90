! Each form of loop gives what it gives with no directives.
! RUN: %twins %s %t
! RUN: %offloadfc --lint -Werror %s
program loops
  implicit none
  integer, parameter :: n = 37, m = 23
  integer :: a(n, m), b(0:n + 1), c(n, m, 19), i, j, k, t, step, total
  integer(8) :: wide
  integer(2) :: narrow

  a = 0
  b = 0
  c = 0
  step = -3
  !$acc parallel loop collapse(2)
  do j = m, 1, step
    do i = 2, n, 5
      a(i, j) = i*100 + j
    end do
  end do
  call show('strides')

  !$acc parallel loop gang
  do j = 1, m
    t = j*j
    !$acc loop vector
    do i = j, n
      a(i, j) = a(i, j) + t
    end do
  end do
  call show('triangle')

  !$acc parallel loop collapse(3)
  do k = 1, 19
    do j = 1, m - step
      do i = 1, n + 4*step
        if (j > m) cycle
        c(i, j, k) = i + 7*j + 31*k
      end do
    end do
  end do
  call show('three deep')

  !$acc parallel loop collapse(2)
  do j = 1, m
    t = j
    do i = 1, n
      a(i, j) = a(i, j) + t
    end do
  end do
  call show('code between')

  !$acc parallel loop collapse(2)
  do j = 1, step
    do i = 1, n/(step + 3)
      a(i, j) = -1
    end do
  end do
  call show('no trips')

  !$acc parallel loop
  do wide = 1, n
    b(wide) = int(wide)*2
  end do
  !$acc parallel loop tile(4, *)
  do narrow = 1, m
    do i = 1, n
      a(i, narrow) = a(i, narrow) + narrow
    end do
  end do
  call show('kinds')

  !$acc parallel loop
  outer: do j = 1, m
    do i = 1, n
      if (a(i, j) > 500) cycle outer
      if (i > 30) exit
      select case (mod(i, 3))
      case (0)
        a(i, j) = a(i, j) + 1
      case default
        a(i, j) = a(i, j) + 2
      end select
    end do
    t = 0
    do while (t < j)
      t = t + 4
    end do
    if (t > 12) go to 10
    a(1, j) = t
10  continue
  end do outer
  call show('branches')

  !$acc parallel loop
  do 20 j = 1, m
    !$acc loop
    do 20 i = 1, n
20    a(i, j) = a(i, j) - i
  !$acc end parallel loop
  call show('labels')

  ! Each loop sees all that the one before has written.
  !$acc parallel
  !$acc loop
  do i = 1, n
    b(i) = i*i
  end do
  t = b(n)
  !$acc loop
  do i = 1, n
    a(i, 1) = b(n + 1 - i) + t
  end do
  !$acc loop seq
  do j = 2, m
    !$acc loop
    do i = 1, n
      a(i, j) = a(n + 1 - i, j - 1) + j
    end do
  end do
  !$acc end parallel
  call show('in turn')

  ! The outer index keeps its value, though the inner loop lists it.
  !$acc kernels
  !$acc loop independent
  do j = 1, m
    !$acc loop independent private(i, j)
    do i = 1, n
      a(i, j) = i - j
    end do
  end do
  !$acc end kernels
  call show('listed index')

  total = 0
  !$acc kernels
  do concurrent (i = 1:n, j = 1:m, i /= j) local(t) local_init(step) reduce(+:total)
    t = i*j
    step = step + 1
    a(i, j) = t + step
    total = total + t
  end do
  !$acc end kernels
  print *, total, step
  call show('concurrent')

  !$acc parallel loop
  do concurrent (j = 1:m, i = 1:n)
    select case (i)
    case (1:5)
      a(i, j) = 1
    case default
      a(i, j) = j
    end select
  end do
  call show('concurrent with branches')

  !$acc parallel loop
  do j = 1, m
    block
      integer :: row(n), last
      row = a(:, j)
      last = row(n)
      a(:, j) = row(n:1:-1) + last
    end block
  end do
  call show('block')

  !$acc kernels
  do concurrent (j = 1:m) local(b)
    b(1:n) = a(:, j)
    a(:, j) = b(n:1:-1)
  end do
  !$acc end kernels
  call show('local array')

  ! Only the user knows that each iteration sets k.
  !$acc parallel loop
  do j = 1, m
    t = -huge(t)
    do i = 1, n
      if (a(i, j) > t) then
        t = a(i, j)
        k = i
      end if
    end do
    b(j) = k
  end do
  call show('place of the maximum')

  !$acc serial
  i = 1
  do while (a(i, 1) < 3 .and. i < n)
    i = i + 1
  end do
  b(0) = i
  !$acc end serial
  call show('serial')

  !$acc parallel num_gangs(3, 2)
  !$acc loop gang(dim:2)
  do j = 1, m
    !$acc loop gang(dim:1)
    do i = 1, n
      a(i, j) = a(i, j) + 5
    end do
  end do
  !$acc end parallel
  call show('dimensions')
contains
  subroutine show(label)
    character(*), intent(in) :: label
    integer :: x
    print *, label, sum(int(a, 8)*reshape([(x, x=1, n*m)], [n, m])), &
      sum(b*[(x, x=0, n + 1)]), sum(int(c, 8)*reshape([(x, x=1, size(c))], shape(c)))
  end subroutine
end program
