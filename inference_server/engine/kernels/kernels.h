#pragma once

#include <ggml.h>
#include <immintrin.h>

/* The first two fields of ggml_compute_params. */
typedef struct {
    int index, count;
} thread;

/* This thread's share of `jobs` starts at share(…, 0) and ends before share(…, 1). */
static inline int64_t share(const thread *me, int64_t jobs, int end) {
    return jobs * (me->index + end) / me->count;
}

static inline int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }

/* While this is false, every call goes on to ggml's own kernel. */
__attribute__((weak)) bool kernels_enabled;
