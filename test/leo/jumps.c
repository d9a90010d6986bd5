// RUN: %offloadcc --lint -Xclang -verify -Xclang -verify-ignore-unexpected=note %s

int jumps(int n) {
  for (; n; --n)
#pragma offload target(mic)
    if (n == 2)
      break; // expected-error {{cannot jump out of 'offload'}}
#pragma offload target(mic)
  for (; n; --n)
    if (n == 2)
      break;
#pragma offload target(mic)
  return n; // expected-error {{cannot jump out of 'offload'}}
}
