! Every kind of variable reaches a region with its bounds and its strides.
! RUN: %twins %s %t
! RUN: %offloadfc --lint -Werror %s
module kinds_of_data
  implicit none
  type point
    real(8) :: x, y
    integer :: tag(-1:1)
  end type
  type field
    integer :: n
    real(8), allocatable :: v(:, :)
    real(8), pointer :: alias(:) => null()
    real(8) :: fixed(0:3), total
  contains
    procedure :: scale
  end type
  type, extends(field) :: named_field
    character(4) :: name
  end type
  real(8), parameter :: weights(3) = [1, 2, 4]
  real(8), allocatable :: shared(:)
  integer :: offset = 3
contains
  subroutine scale(self, by)
    class(field), intent(inout) :: self
    real(8), value :: by
    integer :: i, j
    !$acc parallel loop collapse(2)
    do j = lbound(self%v, 2), ubound(self%v, 2)
      do i = 1, self%n
        self%v(i, j) = self%v(i, j)*by + self%fixed(mod(i, 4)) + j
      end do
    end do
  end subroutine

  subroutine assumed_shape(a, b, extra, factor)
    real(8), intent(inout) :: a(0:, :)
    real(8), intent(in) :: b(:)
    real(8), intent(in), optional :: extra(:), factor
    integer :: i, j
    !$acc parallel loop copyin(extra)
    do j = 1, size(a, 2)
      do i = 0, size(a, 1) - 1
        a(i, j) = a(i, j) + b(i + 1)*weights(mod(j, 3) + 1)
        if (present(extra)) a(i, j) = a(i, j) + extra(j)
        if (present(factor)) a(i, j) = a(i, j)*factor
      end do
    end do
  end subroutine

  subroutine explicit_shape(a, low, high, maybe, grown)
    integer, intent(in) :: low, high
    real(8), intent(inout) :: a(low:high, 2)
    real(8), optional :: maybe(low:high)
    real(8), allocatable, optional :: grown(:)
    real(8) :: work(low:high)
    integer :: i
    !$acc kernels
    work = a(:, 1)
    do i = low, high
      a(i, 2) = work(high + low - i) + i
      if (present(maybe)) maybe(i) = i
      if (present(grown)) grown(i - low + 1) = lbound(grown, 1)
    end do
    !$acc end kernels
  end subroutine

  subroutine assumed_size(a, n)
    integer :: n, i
    real(8) :: a(2, *)
    !$acc parallel loop copy(a(:, 1:n))
    do i = 1, n
      a(2, i) = a(1, i) + 1
    end do
  end subroutine

  ! It is in no `routine`, and uses module variables that are in no `declare`.
  pure real(8) function lookup(i)
    integer, intent(in) :: i
    lookup = shared(i) + offset
  end function

  subroutine reverse(v)
    !$acc routine seq
    real(8), intent(inout) :: v(:)
    real(8) :: copy(size(v))
    copy = v
    v = copy(size(v):1:-1)
  end subroutine

  subroutine add_one(v, n)
    !$acc routine vector
    integer, value :: n
    real(8) :: v(n), t
    integer :: i
    !$acc loop vector private(t)
    do i = 1, n
      t = v(i)
      v(i) = t + 1
    end do
  end subroutine

  subroutine fill(v, n)
    !$acc routine gang
    integer, value :: n
    real(8) :: v(n)
    integer :: i
    !$acc loop gang
    do i = 1, n
      v(i) = v(i) + i
    end do
  end subroutine

  subroutine with_internal(a, n)
    integer :: n, i, bias
    real(8) :: a(:), t
    bias = 4
    !$acc parallel loop private(t)
    do i = 1, n
      call compute()
      a(i) = t
    end do
  contains
    subroutine compute()
      t = a(i)*2 + shifted()
    end subroutine
    integer function shifted()
      shifted = bias + i
    end function
  end subroutine
end module

program arguments
  use kinds_of_data
  implicit none
  real(8), target :: a(20, 30), b(40)
  real(8) :: c(6), d(12)
  real(8), allocatable :: grown(:), one
  real(8), pointer :: p(:), column(:)
  type(point), target :: points(25)
  type(named_field) :: f
  character(5) :: words(8), word
  complex(8) :: z(9), turn
  integer :: i, j, left(4), right(4), both(8)
  common /sides/ left, right
  equivalence (c(1), d(7))

  a = reshape([(i, i=1, 600)], shape(a))
  b = [(i, i=1, 40)]
  call assumed_shape(a, b)
  call assumed_shape(a(2:20:3, 30:1:-4), b(40:1:-2), b(3:), 2d0)
  call assumed_shape(a(5:4, :), b, factor=3d0)
  call show()

  allocate (grown(-2:30), source=0d0)
  call explicit_shape(a, -3, 6)
  call explicit_shape(a(1, 5), 2, 9, b, grown)
  call assumed_size(a, 50)
  call show()
  print *, sum(grown)

  points = [(point(i, -i, [1, 2, 3]), i=1, 25)]
  p => points%y
  !$acc parallel loop
  do i = 1, 25
    p(i) = p(i)*2
  end do
  !$acc parallel loop
  do i = 1, 25
    points(i) = point(points(i)%y, points(i)%x, points(i)%tag + i)
  end do
  print *, sum(points%x), sum(points%y), sum(points%tag(-1))

  f%n = 5
  f%fixed = [1, 2, 3, 4]
  allocate (f%v(5, -1:40), source=1d0)
  f%alias => b(1:40:4)
  call f%scale(2d0)
  f%total = 1
  !$acc parallel loop reduction(+:f%total)
  do i = 1, 10
    f%total = f%total + f%alias(i)*f%v(2, i)
  end do
  associate (v => f%v, part => a(3, :), count => f%n + 2)
    !$acc kernels
    do i = 1, count
      v(1, i) = part(i) + f%v(1, i - 1)
    end do
    !$acc end kernels
  end associate
  print *, sum(f%v), f%total

  shared = b
  offset = 10
  !$acc parallel loop
  do j = 1, 30
    column => a(:, j)
    column(1) = lookup(j)
    call reverse(a(1:19:2, j))
    call add_one(a(:, j), 20)
  end do
  !$acc parallel
  call fill(a, 600)
  !$acc end parallel
  !$acc parallel num_gangs(4)
  call fill(b, 40)
  !$acc end parallel
  call with_internal(b(2:), 30)
  call show()

  words = 'abc'
  word = 'vwxyz'
  z = (1, 2)
  turn = (0, 1)
  allocate (one, source=1d0)
  left = 1
  right = 2
  d = 1
  !$acc parallel loop copy(/sides/)
  do i = 1, 8
    words(i)(4:5) = word(mod(i, 4) + 1:mod(i, 4) + 2)
    z(i) = z(i)*turn + one
    z(i)%im = i
    both(i) = left(mod(i, 4) + 1) + right(1)
  end do
  !$acc kernels
  do i = 1, 5
    c(i + 1) = d(i + 6) + 1
  end do
  one = 5
  !$acc end kernels
  print *, words, sum(z), both, d, one
contains
  subroutine show()
    integer :: k
    print *, sum(a*reshape([(mod(k, 11), k=1, 600)], shape(a))), sum(b*[(k, k=1, 40)])
  end subroutine
end program
