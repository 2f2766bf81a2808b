$ -- Defines stage(to, from), which starts to copy one float or float4 into shared memory, and
$ -- wait_for_staged(). From sm_80 on, the copies take no registers, so all can be in flight at once.
$ for _, kind in ipairs{{type = "float", bytes = 4, cache = "ca"}, {type = "float4", bytes = 16, cache = "cg"}} do
__device__ __forceinline__ void stage(${kind.type} *to, const ${kind.type} *from) {
$   if target.arch >= 80 then
  asm volatile("cp.async.${kind.cache}.shared.global [%0], [%1], ${kind.bytes};"
               :: "r"((unsigned)__cvta_generic_to_shared(to)), "l"(from) : "memory");
$   else
  *to = __ldg(from);
$   end
}

$ end
__device__ __forceinline__ void wait_for_staged() {
$ if target.arch >= 80 then
  asm volatile("cp.async.wait_all;" ::: "memory");
$ end
  __syncthreads();
}
