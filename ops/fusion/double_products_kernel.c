#include <stddef.h>

/* gcc vectorises a row only if it has not unrolled the whole of it first. */
#if defined(__clang__) && defined(__OPTIMIZE__)
#define OCC_UNROLL_ROWS _Pragma("clang loop unroll(full)")
#define OCC_UNROLL_COLUMNS
#elif defined(__GNUC__) && __GNUC__ >= 8 && defined(__OPTIMIZE__)
#define OCC_UNROLL_ROWS _Pragma("GCC unroll 8")
#define OCC_UNROLL_COLUMNS _Pragma("GCC unroll 4")
#else
#define OCC_UNROLL_ROWS
#define OCC_UNROLL_COLUMNS
#endif

/* A tile's sums fit in the vector registers, and a panel of B in the first-level cache. Because it
 * depends on the target's vectors, the kernel is also built once for each instruction set. */
#if defined(VF_LANES) && defined(VF_REGISTERS)
enum { OCC_TILE_ROWS = VF_LANES * VF_REGISTERS > 64 ? 6 : 3 };
#else
enum { OCC_TILE_ROWS = 6 };
#endif
/* clang is slower with the wider tile. */
#if defined(VF_LANES) && defined(VF_REGISTERS) && !defined(__clang__)
enum { OCC_TILE_COLUMNS = VF_LANES * VF_REGISTERS >= 512 ? 16 : 8 };
#else
enum { OCC_TILE_COLUMNS = 8 };
#endif
enum { OCC_PANEL_DEPTH = 2048 / OCC_TILE_COLUMNS };

/* Adds a product to a tile of Y. Its loops have fixed lengths, so C compilers vectorise them. */
static void occ_double_tile(double *y, ptrdiff_t y_step, const double *a, ptrdiff_t a_step,
                            const double *panel, ptrdiff_t rows, ptrdiff_t depth,
                            ptrdiff_t columns) {
    const double *row[OCC_TILE_ROWS];
    double sums[OCC_TILE_ROWS][OCC_TILE_COLUMNS] = {{0}};
    for (int i = 0; i < OCC_TILE_ROWS; i++)
        row[i] = a + (i < rows ? i * a_step : 0);
    for (ptrdiff_t k = 0; k < depth; k++, panel += OCC_TILE_COLUMNS) {
        OCC_UNROLL_ROWS
        for (int i = 0; i < OCC_TILE_ROWS; i++) {
            OCC_UNROLL_COLUMNS
            for (int j = 0; j < OCC_TILE_COLUMNS; j++) {
                /* As one statement, clang 14 fuses the two and then spills the sums. */
                const double term = row[i][k] * panel[j];
                sums[i][j] += term;
            }
        }
    }
    for (ptrdiff_t i = 0; i < rows && i < OCC_TILE_ROWS; i++)
        for (ptrdiff_t j = 0; j < columns && j < OCC_TILE_COLUMNS; j++)
            y[i * y_step + j] += sums[i][j];
}

/* Y = A B, where Y and A are dense and B has the given strides. */
static void occ_double_product(double *y, const double *a, const double *b, double *panel,
                               ptrdiff_t rows, ptrdiff_t depth, ptrdiff_t columns,
                               ptrdiff_t b_row_step, ptrdiff_t b_column_step) {
    for (ptrdiff_t i = 0; i < rows * columns; i++)
        y[i] = 0;
    for (ptrdiff_t top = 0; top < depth; top += OCC_PANEL_DEPTH) {
        const ptrdiff_t length =
            depth - top < OCC_PANEL_DEPTH ? depth - top : (ptrdiff_t)OCC_PANEL_DEPTH;
        for (ptrdiff_t left = 0; left < columns; left += OCC_TILE_COLUMNS) {
            for (ptrdiff_t k = 0; k < length; k++)
                for (ptrdiff_t j = 0; j < OCC_TILE_COLUMNS; j++)
                    panel[k * OCC_TILE_COLUMNS + j] =
                        left + j < columns ? b[(top + k) * b_row_step + (left + j) * b_column_step]
                                           : 0;
            for (ptrdiff_t i = 0; i < rows; i += OCC_TILE_ROWS)
                occ_double_tile(y + i * columns + left, columns, a + i * depth + top, depth, panel,
                                rows - i, length, columns - left);
        }
    }
}
