// Each function has one region, and a twin of the same name in by-hand.cu.
void axpy(double *Y, const double *X, double A, long N) {
#pragma acc parallel loop deviceptr(X, Y)
  for (long I = 0; I < N; ++I)
    Y[I] += A * X[I];
}

void product(float *restrict Out, const float *restrict X,
             const float *restrict Y, int N) {
#pragma acc parallel loop present(Out[0 : N], X[0 : N], Y[0 : N])
  for (int I = 0; I < N; ++I)
    Out[I] = X[I] * Y[I];
}

double squares(const double *X, long N) {
  double Sum = 0;
#pragma acc parallel loop present(X[0 : N]) reduction(+ : Sum)
  for (long I = 0; I < N; ++I)
    Sum += X[I] * X[I];
  return Sum;
}

#define FIVE_POINTS(At, W)                                                     \
  (Old[(At) - (W)] + Old[(At) - 1] + Old[(At) + 1] + Old[(At) + (W)])

void nested(double *New, const double *Old, int W, int H) {
#pragma acc parallel loop present(New[0 : W * H], Old[0 : W * H])
  for (int Y = 1; Y < H - 1; ++Y)
#pragma acc loop
    for (int X = 1; X < W - 1; ++X)
      New[Y * W + X] = FIVE_POINTS(Y * W + X, W) / 4;
}

void collapsed(double *New, const double *Old, int W, int H) {
#pragma acc parallel loop collapse(2) present(New[0 : W * H], Old[0 : W * H])
  for (int Y = 1; Y < H - 1; ++Y)
    for (int X = 1; X < W - 1; ++X)
      New[Y * W + X] = FIVE_POINTS(Y * W + X, W) / 4;
}

void cube(float *New, const float *Old, int N) {
#pragma acc parallel loop collapse(3) deviceptr(New, Old)
  for (int Z = 1; Z < N - 1; ++Z)
    for (int Y = 1; Y < N - 1; ++Y)
      for (int X = 1; X < N - 1; ++X) {
        int At = X + N * (Y + N * Z);
        New[At] = FIVE_POINTS(At, N) + Old[At - N * N] + Old[At + N * N];
      }
}

void matrix(float *restrict C, const float *restrict A, const float *restrict B,
            int N) {
#pragma acc parallel loop collapse(2) deviceptr(A, B, C)
  for (int Row = 0; Row < N; ++Row)
    for (int Column = 0; Column < N; ++Column)
      for (int K = 0; K < N; ++K)
        C[Row * N + Column] += A[Row * N + K] * B[K * N + Column];
}

void rows(double *restrict Y, const double *restrict A,
          const double *restrict X, int N) {
#pragma acc parallel loop gang deviceptr(A, X, Y)
  for (int Row = 0; Row < N; ++Row) {
    double Sum = 0;
#pragma acc loop vector reduction(+ : Sum)
    for (int K = 0; K < N; ++K)
      Sum += A[Row * N + K] * X[K];
    Y[Row] = Sum;
  }
}

void histogram(int *Counts, const int *Bins, int N) {
#pragma acc parallel loop deviceptr(Counts, Bins)
  for (int I = 0; I < N; ++I) {
#pragma acc atomic update
    Counts[Bins[I]] += 1;
  }
}

void leoAxpy(double *Y, double *X, double A, int N) {
#pragma offload target(mic) in(X : length(N))inout(Y : length(N))
#pragma omp parallel for
  for (int I = 0; I < N; ++I)
    Y[I] += A * X[I];
}

double leoSquares(double *X, int N) {
  double Sum = 0;
#pragma offload target(mic) in(X : length(N))
#pragma omp parallel for reduction(+ : Sum)
  for (int I = 0; I < N; ++I)
    Sum += X[I] * X[I];
  return Sum;
}

void leoMatrix(float *C, float *A, float *B, int N) {
#pragma offload target(mic) in(A, B : length(N *N))out(C : length(N *N))
#pragma omp parallel for collapse(2)
  for (int Row = 0; Row < N; ++Row)
    for (int Column = 0; Column < N; ++Column) {
      float Sum = 0;
      for (int K = 0; K < N; ++K)
        Sum += A[Row * N + K] * B[K * N + Column];
      C[Row * N + Column] = Sum;
    }
}
