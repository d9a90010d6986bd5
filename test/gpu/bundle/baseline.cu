// The benchmarks in hand-written CUDA. Each function does one repetition and
// waits for it, as its twin in benchmarks.c does. Not yet run on hardware.
#include <cstdio>
#include <cstdlib>
#include <initializer_list>

static const int Threads = 256;
static double *A, *B, *C, *Sum, *Pinned;
static long Count;
static int Side, Multiprocessors;

static void check(cudaError_t Status) {
  if (Status == cudaSuccess)
    return;
  std::fprintf(stderr, "baseline: %s\n", cudaGetErrorString(Status));
  std::exit(1);
}

static void finish() {
  check(cudaGetLastError());
  check(cudaDeviceSynchronize());
}

__global__ void triad(double *A, const double *B, const double *C, long Count) {
  long I = blockIdx.x * long(blockDim.x) + threadIdx.x;
  if (I < Count)
    A[I] = B[I] + 3 * C[I];
}

__global__ void dot(const double *B, const double *C, long Count, double *Sum) {
  __shared__ double Parts[Threads];
  double Mine = 0;
  for (long I = blockIdx.x * long(blockDim.x) + threadIdx.x; I < Count;
       I += gridDim.x * long(blockDim.x))
    Mine += B[I] * C[I];
  Parts[threadIdx.x] = Mine;
  for (unsigned Gap = Threads / 2; Gap; Gap /= 2) {
    __syncthreads();
    if (threadIdx.x < Gap)
      Parts[threadIdx.x] += Parts[threadIdx.x + Gap];
  }
  if (threadIdx.x == 0)
    atomicAdd(Sum, Parts[0]);
}

__global__ void jacobi(double *New, const double *Old, int Side) {
  int X = blockIdx.x * blockDim.x + threadIdx.x + 1;
  int Y = blockIdx.y * blockDim.y + threadIdx.y + 1;
  int At = Y * Side + X;
  if (X < Side - 1 && Y < Side - 1)
    New[At] =
        0.25 * (Old[At - 1] + Old[At + 1] + Old[At - Side] + Old[At + Side]);
}

__global__ void touch(double *A) { A[threadIdx.x] = 1; }

extern "C" {

void setUp(const double *Values, long NewCount, int NewSide) {
  Count = NewCount;
  Side = NewSide;
  size_t Bytes = Count * sizeof(double);
  check(cudaDeviceGetAttribute(&Multiprocessors, cudaDevAttrMultiProcessorCount,
                               0));
  check(cudaMallocHost(&Pinned, Bytes));
  check(cudaMalloc(&Sum, sizeof(double)));
  for (double **Array : {&A, &B, &C}) {
    check(cudaMalloc(Array, Bytes));
    check(cudaMemcpy(*Array, Values, Bytes, cudaMemcpyHostToDevice));
  }
}

void runTriad() {
  triad<<<(Count + Threads - 1) / Threads, Threads>>>(A, B, C, Count);
  finish();
}

void runDot() {
  double Result;
  check(cudaMemsetAsync(Sum, 0, sizeof(double)));
  dot<<<Multiprocessors * 8, Threads>>>(B, C, Count, Sum);
  check(cudaMemcpy(&Result, Sum, sizeof Result, cudaMemcpyDeviceToHost));
}

void runJacobi() {
  jacobi<<<dim3((Side + 31) / 32, (Side + 7) / 8), dim3(32, 8)>>>(A, B, Side);
  finish();
}

void runUpload() {
  check(cudaMemcpy(A, Pinned, Count * sizeof(double), cudaMemcpyHostToDevice));
}

void runDownload() {
  check(cudaMemcpy(Pinned, A, Count * sizeof(double), cudaMemcpyDeviceToHost));
}

void runStreamed() {
  runUpload();
  triad<<<(Count + Threads - 1) / Threads, Threads>>>(C, A, A, Count);
  check(cudaMemcpy(Pinned, C, Count * sizeof(double), cudaMemcpyDeviceToHost));
}

void runLaunch() {
  touch<<<1, 32>>>(A);
  finish();
}

} // extern "C"
