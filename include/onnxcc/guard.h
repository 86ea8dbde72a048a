/* Lets a refusal leave a C++ plugin as an exception, so that destructors run, and turns the
 * plugin's own exceptions into refusals. OCC_MODULE sets this up; a plugin never uses it by name.
 */
#ifndef ONNXCC_GUARD_H
#define ONNXCC_GUARD_H

#include <onnxcc/node.h>

#ifdef __cpp_exceptions
extern "C++" {
#include <exception>
}

/* A `catch (...)` must throw this on. */
struct occ_refusal {};

static inline void occ_unwind() {
    throw occ_refusal();
}

/* False if `call` was left by an exception. */
static inline bool occ_guard(occ_node *node, void (*call)(void *), void *argument) try {
    try {
        call(argument);
        return true;
    } catch (const occ_refusal &) {
        return false;
    } catch (const std::exception &thrown) {
        occ_refuse(node, "its plugin threw an exception: %s", thrown.what());
    } catch (...) {
        occ_refuse(node, "its plugin threw an exception");
    }
} catch (const occ_refusal &) {
    return false;
}

#define OCC_GUARD occ_guard
#define OCC_UNWIND occ_unwind
#else
#define OCC_GUARD NULL
#define OCC_UNWIND NULL
#endif

#endif
