/* Attention over a 16-bit cache, on AVX2.
 *
 * ggml's exact path takes cells one at a time, with a call and a scalar exponential for each. Here
 * a token's visible cells are listed first and then taken eight at a time. A result depends only on
 * that list, and not on where in the cache its cells lie or on what else is in the batch.
 */

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "kernels.h"

enum {
    HIDDEN = 0xfc00, /* minus infinity as a 16-bit float */
    SLICE = 32       /* floats of a head that are summed together */
};

enum { QUERY, KEYS, VALUES, MASK, SINKS, LISTS }; /* the operation's sources */

typedef void attention(const thread *, struct ggml_tensor *);

attention *stock_ggml_compute_forward_flash_attn_ext;

/* The cells that one token sees. Both lists are padded to a multiple of 8 with hidden cells. */
typedef struct {
    int32_t *cells;
    float *biases;
    int64_t count;
} view;

/* One head's keys or values. */
typedef struct {
    const char *data;
    size_t stride;
    int64_t width;
} head;

static inline __m256 load(const head *h, int32_t cell, int64_t at) {
    return _mm256_cvtph_ps(_mm_loadu_si128((const __m128i *)(h->data + cell * h->stride + 2 * at)));
}

/* The mask has a column for each cell of the cache or, given `listed`, for each cell in that. */
static void look(const uint16_t *mask, const int32_t *listed, int64_t num_columns, view *seen) {
    int64_t count = 0;
    for (int32_t column = 0; column < num_columns; column++) {
        if (mask[column] == HIDDEN) continue;
        seen->cells[count] = listed ? listed[column] : column;
        seen->biases[count++] = _cvtsh_ss(mask[column]);
    }
    for (seen->count = count; count % 8; count++) {
        seen->cells[count] = seen->cells[0];
        seen->biases[count] = -INFINITY;
    }
}

/* Lane i is the sum of v[i]. */
static inline __m256 sums(const __m256 v[8]) {
    __m256 low = _mm256_hadd_ps(_mm256_hadd_ps(v[0], v[1]), _mm256_hadd_ps(v[2], v[3]));
    __m256 high = _mm256_hadd_ps(_mm256_hadd_ps(v[4], v[5]), _mm256_hadd_ps(v[6], v[7]));
    return _mm256_add_ps(_mm256_permute2f128_ps(low, high, 0x20),
                         _mm256_permute2f128_ps(low, high, 0x31));
}

/* e to the x, for x ≤ 0: 2 to a whole power, times the series for the rest. 0 below e to the -80.
 */
static inline __m256 exponential(__m256 x) {
    __m256 matters = _mm256_cmp_ps(x, _mm256_set1_ps(-80), _CMP_NLT_UQ);
    __m256 whole = _mm256_round_ps(_mm256_mul_ps(x, _mm256_set1_ps(M_LOG2E)), _MM_FROUND_NINT);
    __m256 rest = _mm256_fnmadd_ps(whole, _mm256_set1_ps(M_LN2), x);
    static const float terms[] = {1 / 720.f, 1 / 120.f, 1 / 24.f, 1 / 6.f, 1 / 2.f, 1, 1};
    __m256 series = _mm256_set1_ps(1 / 5040.f);
    for (int i = 0; i < 7; i++) series = _mm256_fmadd_ps(series, rest, _mm256_set1_ps(terms[i]));
    __m256i power = _mm256_slli_epi32(_mm256_cvtps_epi32(whole), 23);
    __m256 result = _mm256_castsi256_ps(_mm256_add_epi32(_mm256_castps_si256(series), power));
    return _mm256_and_ps(result, matters);
}

/* Fills in each visible cell's score, and gives the highest. */
static float score(const float *query, const head *keys, const view *seen, float scale,
                   float *scores) {
    __m256 highest = _mm256_set1_ps(-INFINITY);
    for (int64_t start = 0; start < seen->count; start += 8) {
        __m256 dots[8] = {0};
        for (int64_t at = 0; at < keys->width; at += 8) {
            __m256 part = _mm256_loadu_ps(query + at);
            for (int i = 0; i < 8; i++)
                dots[i] = _mm256_fmadd_ps(part, load(keys, seen->cells[start + i], at), dots[i]);
        }
        __m256 eight = _mm256_fmadd_ps(sums(dots), _mm256_set1_ps(scale),
                                       _mm256_loadu_ps(seen->biases + start));
        _mm256_storeu_ps(scores + start, eight);
        highest = _mm256_max_ps(highest, eight);
    }
    float best = highest[0];
    for (int i = 1; i < 8; i++) best = highest[i] > best ? highest[i] : best;
    return best;
}

/* Turns scores into weights, and gives their sum. */
static float weigh(float *scores, int64_t count, float highest) {
    __m256 total[8] = {0};
    for (int64_t start = 0; start < count; start += 8) {
        __m256 below = _mm256_sub_ps(_mm256_loadu_ps(scores + start), _mm256_set1_ps(highest));
        __m256 weights = exponential(below);
        _mm256_storeu_ps(scores + start, weights);
        total[0] = _mm256_add_ps(total[0], weights);
    }
    return sums(total)[0];
}

/* Even and odd cells are summed apart, so that no sum waits for the one before. */
static void mix(const head *values, const view *seen, const float *weights, float total,
                float *out) {
    for (int64_t at = 0; at < values->width; at += SLICE) {
        __m256 mixed[2][SLICE / 8] = {0};
        for (int64_t start = 0; start < seen->count; start += 2) {
            for (int i = 0; i < 2; i++) {
                __m256 weight = _mm256_set1_ps(weights[start + i]);
                for (int j = 0; j < SLICE / 8; j++)
                    mixed[i][j] = _mm256_fmadd_ps(
                        weight, load(values, seen->cells[start + i], at + 8 * j), mixed[i][j]);
            }
        }
        for (int j = 0; j < SLICE / 8; j++) {
            __m256 both = _mm256_add_ps(mixed[0][j], mixed[1][j]);
            _mm256_storeu_ps(out + at + 8 * j, _mm256_div_ps(both, _mm256_set1_ps(total)));
        }
    }
}

static head head_of(const struct ggml_tensor *cache, int64_t query_head, int64_t num_query_heads) {
    int64_t shared = query_head / (num_query_heads / cache->ne[2]);
    return (head){(const char *)cache->data + shared * cache->nb[2], cache->nb[1], cache->ne[0]};
}

/* No sinks, ALiBi or capped scores, and one cache. None of this varies with the batch. */
static bool is_plain(const struct ggml_tensor *out, const float settings[3]) {
    const struct ggml_tensor *keys = out->src[KEYS], *values = out->src[VALUES],
                             *mask = out->src[MASK];
    return !out->src[SINKS] && settings[1] == 0 && settings[2] == 0 && mask &&
           mask->type == GGML_TYPE_F16 && mask->ne[2] == 1 && keys->ne[3] == 1 &&
           out->src[QUERY]->type == GGML_TYPE_F32 && keys->type == GGML_TYPE_F16 &&
           values->type == GGML_TYPE_F16 && keys->ne[0] % 8 == 0 && values->ne[0] % SLICE == 0;
}

static const void *row(const struct ggml_tensor *tensor, int64_t i1, int64_t i2, int64_t i3) {
    return (const char *)tensor->data + i1 * tensor->nb[1] + i2 * tensor->nb[2] +
           i3 * tensor->nb[3];
}

/* A batch's tokens come in equal groups, each of which may have its own list of cells. */
void ggml_compute_forward_flash_attn_ext(const thread *me, struct ggml_tensor *out) {
    float settings[3]; /* scale, ALiBi's largest bias, and the cap on scores */
    memcpy(settings, out->op_params, sizeof settings);
    if (!kernels_enabled || !is_plain(out, settings))
        return stock_ggml_compute_forward_flash_attn_ext(me, out);
    const struct ggml_tensor *query = out->src[QUERY], *mask = out->src[MASK],
                             *lists = out->src[LISTS];
    int64_t num_tokens = query->ne[1], num_heads = query->ne[2];
    int64_t num_columns = (lists ? lists->ne[0] : out->src[KEYS]->ne[1]), room = num_columns + 8;
    int64_t jobs = query->ne[3] * num_tokens * num_heads;
    view seen = {malloc(room * sizeof(int32_t)), malloc(room * sizeof(float)), 0};
    float *weights = malloc(room * sizeof(float));
    if (!seen.cells || !seen.biases || !weights) abort();
    for (int64_t job = share(me, jobs, 0); job < share(me, jobs, 1); job++) {
        int64_t h = job % num_heads, token = job / num_heads % num_tokens;
        int64_t group = job / num_heads / num_tokens;
        if (h == 0 || job == share(me, jobs, 0))
            look(row(mask, token, 0, group % mask->ne[3]), lists ? row(lists, group, 0, 0) : NULL,
                 num_columns, &seen);
        head keys = head_of(out->src[KEYS], h, num_heads);
        head values = head_of(out->src[VALUES], h, num_heads);
        float highest = score(row(query, token, h, group), &keys, &seen, settings[0], weights);
        float total = seen.count ? weigh(weights, seen.count, highest) : 1;
        mix(&values, &seen, weights, total, (float *)row(out, job, 0, 0));
    }
    free(weights);
    free(seen.biases);
    free(seen.cells);
}
