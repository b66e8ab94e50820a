/* Q8_0 weights times Q8_0 activations, on AVX2.
 *
 * ggml multiplies bytes, which takes two sign corrections and a conversion for each 32 products.
 * Here both sides are widened to 16 bits once, and a lane sums a whole block as an exact integer.
 * Each output then takes one fused multiply-add a block, in the order of the blocks, so it does not
 * depend on the other tokens or on the number of threads.
 */

#include <stdlib.h>

#include "kernels.h"

enum {
    PAIRS = 16,  /* of values in a block */
    ROWS = 16,   /* of weights in a tile: two vectors */
    TOKENS = 4,  /* in a tile */
    STRETCH = 24 /* blocks of a tile's weights that fit the first-level cache */
};

typedef struct {
    uint16_t scale;
    int8_t values[2 * PAIRS];
} block;

/* A block of each of 8 rows, a row to a lane. */
typedef struct {
    __m256i pairs[PAIRS];
    __m256 scale;
} wide_weights;

typedef struct {
    int32_t pairs[PAIRS];
    float scale;
} wide_token;

typedef bool sgemm(const thread *, int64_t, int64_t, int64_t, const void *, int64_t, const void *,
                   int64_t, void *, int64_t, int, int, int);

sgemm *stock_llamafile_sgemm;

static inline __m256i even_bytes(__m256i v) {
    return _mm256_srai_epi16(_mm256_slli_epi16(v, 8), 8);
}

static inline __m256i odd_bytes(__m256i v) { return _mm256_srai_epi16(v, 8); }

static inline void transpose(__m256i rows[8]) {
    __m256i twos[8], fours[8];
    for (int i = 0; i < 8; i += 2) {
        twos[i] = _mm256_unpacklo_epi32(rows[i], rows[i + 1]);
        twos[i + 1] = _mm256_unpackhi_epi32(rows[i], rows[i + 1]);
    }
    for (int i = 0; i < 8; i += 4) {
        for (int j = 0; j < 2; j++) {
            fours[i + 2 * j] = _mm256_unpacklo_epi64(twos[i + j], twos[i + j + 2]);
            fours[i + 2 * j + 1] = _mm256_unpackhi_epi64(twos[i + j], twos[i + j + 2]);
        }
    }
    for (int i = 0; i < 4; i++) {
        rows[i] = _mm256_permute2x128_si256(fours[i], fours[i + 4], 0x20);
        rows[i + 4] = _mm256_permute2x128_si256(fours[i], fours[i + 4], 0x31);
    }
}

static inline void widen_weights(const block *first, int64_t stride, wide_weights *wide) {
    __m256i rows[8];
    uint16_t scales[8];
    for (int i = 0; i < 8; i++) {
        rows[i] = _mm256_loadu_si256((const __m256i *)first[i * stride].values);
        scales[i] = first[i * stride].scale;
        __builtin_prefetch(first + (i + ROWS) * stride, 0, 2);
    }
    transpose(rows);
    for (int i = 0; i < 8; i++) {
        wide->pairs[2 * i] = even_bytes(rows[i]);
        wide->pairs[2 * i + 1] = odd_bytes(rows[i]);
    }
    wide->scale = _mm256_cvtph_ps(_mm_loadu_si128((const __m128i *)scales));
}

/* Pairs its values up as widen_weights does. */
static inline void widen_token(const block *narrow, wide_token *wide) {
    __m256i values = _mm256_loadu_si256((const __m256i *)narrow->values);
    __m256i low = _mm256_unpacklo_epi32(even_bytes(values), odd_bytes(values));
    __m256i high = _mm256_unpackhi_epi32(even_bytes(values), odd_bytes(values));
    _mm256_storeu_si256((__m256i *)wide->pairs, _mm256_permute2x128_si256(low, high, 0x20));
    _mm256_storeu_si256((__m256i *)wide->pairs + 1, _mm256_permute2x128_si256(low, high, 0x31));
    wide->scale = _cvtsh_ss(narrow->scale);
}

/* A stretch of 16 rows against all tokens. */
typedef struct {
    wide_weights weights[STRETCH][2];
    int64_t length;
    bool is_first;
    const wide_token *tokens;
    int64_t token_stride;
    float *out;
    int64_t out_stride;
} stretch;

static inline __attribute__((always_inline)) void add_tile(const stretch *s, int64_t first,
                                                           const int count) {
    const wide_token *tokens = s->tokens + first * s->token_stride;
    float *out = s->out + first * s->out_stride;
    __m256 totals[TOKENS][2] = {0};
    for (int t = 0; t < count && !s->is_first; t++)
        for (int half = 0; half < 2; half++)
            totals[t][half] = _mm256_loadu_ps(out + t * s->out_stride + 8 * half);
    for (int64_t b = 0; b < s->length; b++) {
        const wide_weights *weights = s->weights[b];
        __m256i sums[TOKENS][2] = {0};
#pragma GCC unroll 4
        for (int p = 0; p < PAIRS; p++) {
            for (int t = 0; t < count; t++) {
                __m256i pair = _mm256_set1_epi32(tokens[t * s->token_stride + b].pairs[p]);
                for (int half = 0; half < 2; half++) {
                    __m256i products = _mm256_madd_epi16(weights[half].pairs[p], pair);
                    sums[t][half] = _mm256_add_epi32(sums[t][half], products);
                    __asm__("" : "+x"(sums[t][half])); /* or GCC regroups the sum, and spills */
                }
            }
        }
        for (int t = 0; t < count; t++) {
            __m256 scale = _mm256_set1_ps(tokens[t * s->token_stride + b].scale);
            for (int half = 0; half < 2; half++)
                totals[t][half] =
                    _mm256_fmadd_ps(_mm256_mul_ps(scale, weights[half].scale),
                                    _mm256_cvtepi32_ps(sums[t][half]), totals[t][half]);
        }
    }
    for (int t = 0; t < count; t++)
        for (int half = 0; half < 2; half++)
            _mm256_storeu_ps(out + t * s->out_stride + 8 * half, totals[t][half]);
}

static void add_stretch(const stretch *s, int64_t num_tokens) {
    int64_t t = 0;
    for (; t + TOKENS <= num_tokens; t += TOKENS) add_tile(s, t, TOKENS);
    for (; t < num_tokens; t++) add_tile(s, t, 1);
}

/* Strides count blocks, or floats for `out`. Every thread calls it, and does its own rows. */
bool llamafile_sgemm(const thread *me, int64_t num_rows, int64_t num_tokens, int64_t num_blocks,
                     const void *weights, int64_t weight_stride, const void *tokens,
                     int64_t token_stride, void *out, int64_t out_stride, int weight_type,
                     int token_type, int out_type) {
    if (!kernels_enabled || weight_type != GGML_TYPE_Q8_0 || token_type != GGML_TYPE_Q8_0 ||
        out_type != GGML_TYPE_F32 || num_rows % ROWS || !num_tokens || !num_blocks)
        return stock_llamafile_sgemm(me, num_rows, num_tokens, num_blocks, weights, weight_stride,
                                     tokens, token_stride, out, out_stride, weight_type, token_type,
                                     out_type);
    wide_token *wide = malloc(num_tokens * num_blocks * sizeof *wide);
    if (!wide) abort();
    for (int64_t t = 0; t < num_tokens; t++)
        for (int64_t b = 0; b < num_blocks; b++)
            widen_token((const block *)tokens + t * token_stride + b, wide + t * num_blocks + b);
    stretch s;
    s.token_stride = num_blocks;
    s.out_stride = out_stride;
    for (int64_t tile = share(me, num_rows / ROWS, 0); tile < share(me, num_rows / ROWS, 1);
         tile++) {
        for (int64_t start = 0; start < num_blocks; start += STRETCH) {
            const block *corner = (const block *)weights + tile * ROWS * weight_stride + start;
            s.length = least(STRETCH, num_blocks - start);
            s.is_first = start == 0;
            s.tokens = wide + start;
            s.out = (float *)out + tile * ROWS;
            for (int64_t b = 0; b < s.length; b++)
                for (int half = 0; half < 2; half++)
                    widen_weights(corner + 8 * half * weight_stride + b, weight_stride,
                                  &s.weights[b][half]);
            add_stretch(&s, num_tokens);
        }
    }
    free(wide);
    return true;
}
