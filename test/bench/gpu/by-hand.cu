// The kernels of kernels.c as a CUDA programmer writes them.
#define KERNEL extern "C" __global__ void
#define PLACE(Type, Axis)                                                      \
  (Type(blockIdx.Axis) * Type(blockDim.Axis) + Type(threadIdx.Axis))
#define FIVE_POINTS(At, W)                                                     \
  (Old[(At) - (W)] + Old[(At) - 1] + Old[(At) + 1] + Old[(At) + (W)])

static __device__ double sumOfWarp(double Mine) {
  for (int Gap = 16; Gap > 0; Gap >>= 1)
    Mine += __shfl_xor_sync(0xffffffff, Mine, Gap);
  return Mine;
}

template <class Index>
static __device__ void addScaled(double *Y, const double *X, double A,
                                 Index N) {
  if (Index I = PLACE(Index, x); I < N)
    Y[I] += A * X[I];
}

template <class Index>
static __device__ void addSquares(double *Total, const double *X, Index N) {
  double Sum = 0;
  for (Index I = PLACE(Index, x); I < N; I += Index(gridDim.x) * blockDim.x)
    Sum += X[I] * X[I];
  Sum = sumOfWarp(Sum);
  if (threadIdx.x % 32 == 0)
    atomicAdd(Total, Sum);
}

static __device__ void relax(double *New, const double *Old, int W, int H) {
  int X = 1 + PLACE(int, x), Y = 1 + PLACE(int, y);
  if (X < W - 1 && Y < H - 1)
    New[Y * W + X] = FIVE_POINTS(Y * W + X, W) / 4;
}

KERNEL axpy(double *Y, const double *X, double A, long N) {
  addScaled(Y, X, A, N);
}

KERNEL product(float *__restrict__ Out, const float *__restrict__ X,
               const float *__restrict__ Y, int N) {
  if (int I = PLACE(int, x); I < N)
    Out[I] = X[I] * Y[I];
}

KERNEL squares(double *Total, const double *X, long N) {
  addSquares(Total, X, N);
}

KERNEL nested(double *New, const double *Old, int W, int H) {
  relax(New, Old, W, H);
}

KERNEL collapsed(double *New, const double *Old, int W, int H) {
  relax(New, Old, W, H);
}

KERNEL cube(float *New, const float *Old, int N) {
  int X = 1 + PLACE(int, x), Y = 1 + PLACE(int, y), Z = 1 + blockIdx.z;
  int At = X + N * (Y + N * Z);
  if (X < N - 1 && Y < N - 1)
    New[At] = FIVE_POINTS(At, N) + Old[At - N * N] + Old[At + N * N];
}

KERNEL matrix(float *__restrict__ C, const float *__restrict__ A,
              const float *__restrict__ B, int N) {
  int Column = PLACE(int, x), Row = PLACE(int, y);
  if (Column < N && Row < N)
    for (int K = 0; K < N; ++K)
      C[Row * N + Column] += A[Row * N + K] * B[K * N + Column];
}

KERNEL rows(double *__restrict__ Y, const double *__restrict__ A,
            const double *__restrict__ X, int N) {
  int Row = blockIdx.x;
  double Sum = 0;
  for (int K = threadIdx.x; K < N; K += 32)
    Sum += A[Row * N + K] * X[K];
  Sum = sumOfWarp(Sum);
  if (threadIdx.x == 0)
    Y[Row] = Sum;
}

KERNEL histogram(int *Counts, const int *Bins, int N) {
  if (int I = PLACE(int, x); I < N)
    atomicAdd(&Counts[Bins[I]], 1);
}

KERNEL leoAxpy(double *Y, const double *X, double A, int N) {
  addScaled(Y, X, A, N);
}

KERNEL leoSquares(double *Total, const double *X, int N) {
  addSquares(Total, X, N);
}

KERNEL leoMatrix(float *C, const float *A, const float *B, int N) {
  int Column = PLACE(int, x), Row = PLACE(int, y);
  if (Column >= N || Row >= N)
    return;
  float Sum = 0;
  for (int K = 0; K < N; ++K)
    Sum += A[Row * N + K] * B[K * N + Column];
  C[Row * N + Column] = Sum;
}
