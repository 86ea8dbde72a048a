/* Names that nothing else in the generated file, or in its headers, has. */
#include <stdio.h>
#include <string.h>

#include "emit/emitter.h"

/* Keywords of C and C++, macros of common headers, and names that the generated code uses. */
static const char reserved[] =
    " alignas alignof and and_eq asm assert auto bitand bitor bool break case catch char class "
    "co_await co_return co_yield compl complex concept const const_cast consteval constexpr "
    "constinit continue decltype default delete do double dynamic_cast else enum errno explicit "
    "export extern false far float for friend goto i386 if imaginary inline int interface linux "
    "long mutable namespace near new noexcept noreturn not not_eq nullptr offsetof operator or "
    "or_eq private protected public register reinterpret_cast requires restrict return short "
    "signed sizeof small static static_assert static_cast stderr stdin stdout struct switch "
    "template this thread_local throw true try typedef typeid typename typeof union unix unsigned "
    "using virtual void volatile while xor xor_eq BIG_ENDIAN BUFSIZ BYTE_ORDER CHAR_BIT "
    "CLOCKS_PER_SEC DECIMAL_DIG DOMAIN EDOM EILSEQ EINVAL ENOMEM EOF ERANGE FD_SETSIZE I IN "
    "INFINITY LITTLE_ENDIAN L_ctermid L_tmpnam MAX_CANON MAX_INPUT NAN NDEBUG NFDBITS NULL OUT "
    "OVERFLOW PDP_ENDIAN PIPE_BUF P_tmpdir SIGABRT SIGFPE SIGILL SIGINT SIGSEGV SIGTERM UNDERFLOW "
    "WCONTINUED WEOF WEXITED WNOHANG WNOWAIT WSTOPPED WUNTRACED fpclassify isfinite isgreater "
    "isinf isless isnan isnormal signbit "
    "math_errhandling memcmp memcpy memset strcmp dims memory status weights workspace operands "
    "tile rows columns epilogue first_row first_column with onnxcc_lap ";

static const char macro_families[] = " DBL EXIT FE FLT FP HUGE LC LDBL M MATH PTHREAD SEEK SIG ";

static const char math_functions[] =
    " acos acosh asin asinh atan atanh ceil copysign cos cosh erf exp expm1 fabs floor fmod log "
    "log1p pow rint sin sinh sqrt tan tanh ";

static bool is_listed(const char *list, const char *name, size_t length) {
    char word[LONGEST_NAME + 8];
    (void)snprintf(word, sizeof word, " %.*s ", (int)length, name);
    return strstr(list, word) != NULL;
}

static bool ends_with(const char *name, const char *ending) {
    return strlen(name) >= strlen(ending) && !strcmp(name + strlen(name) - strlen(ending), ending);
}

static bool is_reserved(const char *name) {
    size_t length = strlen(name);
    return is_listed(reserved, name, length) || is_listed(math_functions, name, length) ||
           (name[length - 1] == 'f' && is_listed(math_functions, name, length - 1)) ||
           ends_with(name, "_t") || ends_with(name, "_MAX") || ends_with(name, "_MIN") ||
           (strchr(name, '_') && is_listed(macro_families, name, strcspn(name, "_")));
}

const char *identifier_from(context *ctx, const char *name, bool keep_case) {
    const char *clean = clean_identifier(ctx, name, keep_case);
    return is_reserved(clean) ? format(ctx, "%s_", clean) : clean;
}

bool is_variable_name(const char *name) {
    return name[0] == 'v' && name[1] && strspn(name + 1, "0123456789") == strlen(name + 1);
}

bool is_loop_index_name(const char *name) {
    return strchr("ijk", name[0]) && strspn(name + 1, "0123456789") == strlen(name + 1);
}

/* Each variant's copies of kernels and steps get names such as gemm_avx2 later, so the model's own
 * "gemm_avx2" becomes gemmavx2. */
static const char *unlike_variants(const emitter *self, const char *name) {
    for (const occ_variant *each = self->owner->target->variants; each && each->name; each++)
        for (const char *found = strchr(name, '_'); found; found = strchr(found + 1, '_'))
            if (!strncmp(found + 1, each->name, strlen(each->name)))
                return unlike_variants(
                    self, format(self->ctx, "%.*s%s", (int)(found - name), name, found + 1));
    return name;
}

static bool is_free(emitter *self, const char *name) {
    return !is_variable_name(name) && !map_get(&self->taken, name) &&
           !prelude_takes(self->helpers, name);
}

const char *numbered_name(emitter *self, const char *stem) {
    int *count = map_get(&self->name_counts, stem);
    if (!count)
        map_put(self->ctx, &self->name_counts, stem, count = NEW(self->ctx, int));
    const char *name;
    do
        name = format(self->ctx, "%s%s%d", stem, ends_with(stem, "_") ? "" : "_", ++*count);
    while (!is_free(self, name));
    map_put(self->ctx, &self->taken, name, name);
    return name;
}

static const char *take(emitter *self, const char *name) {
    if (!is_free(self, name))
        return numbered_name(self, name);
    map_put(self->ctx, &self->taken, name, name);
    return name;
}

const char *claim_identifier(emitter *self, const char *name) {
    return take(self, unlike_variants(self, name));
}

const char *claim_name(emitter *self, const char *wanted) {
    return claim_identifier(self, identifier_from(self->ctx, wanted, false));
}

const char *name_in_variant(emitter *self, const map *names, const void *named) {
    const char *plainest = self->variant ? map_get_pointer(names, named) : NULL;
    return plainest ? take(self, format(self->ctx, "%s_%s", plainest, self->variant)) : NULL;
}
